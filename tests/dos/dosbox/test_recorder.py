import struct

import pytest

from retrobuild_targets.dos.dosbox import recorder
from retrobuild_targets.dos.dosbox.snapshot import Snapshot


def test_ctrl_c_in_the_middle_of_a_record_loses_no_key(tmp_path, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    (tmp_path / "00000001").write_bytes(struct.pack("<c?HHH", b"K", False, 3, 0, 0x011B))
    taking = recorder.Recorder(print, keeps_keys=True, last=Snapshot(3, bytes(4000), b""))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recorder, "read_frame", interrupted)
        taking.collect(tmp_path, "vga", running=False)
    taking.collect(tmp_path, "vga", running=False)
    assert [stroke[:2] for stroke in taking.strokes] == [(3, 0x011B)]
