"""Child processes that start others. The time limit is pytest's, in pyproject.toml."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress


@contextmanager
def started(command, **options):
    """However the block is left, the process is gone, and so is every one that it started."""
    with subprocess.Popen(command, process_group=0, **options) as process:
        try:
            yield process
        finally:
            # A gentle end first, so that Xvfb takes its socket away.
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def finished(command, **options):
    """As `subprocess.run`, with no input and the output captured as text."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(command, encoding="utf-8", **streams, **options) as process:
        output, messages = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, output, messages)
