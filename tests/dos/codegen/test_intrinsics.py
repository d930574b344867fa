"""Each intrinsic, called from the `start` of a runtime made for the test."""

from dataclasses import replace
from textwrap import dedent, indent

import pytest
import unicorn
from unicorn import x86_const

from retrobuild.compiler.pipeline import compile_game
from retrobuild.compiler.target import Options
from retrobuild_targets.dos import intrinsics
from retrobuild_targets.dos.build import TARGET, finish_build
from support.strict_8086 import check_executable
from support.unicorn_dos import PSP, Dos

RUNTIME = """
from retrobuild import i16, i32, u8, u16
from retrobuild_targets.dos.intrinsics import {names}

VIDEO = 0xB800
small: list[u8] = [1, 2, 3, 4]
words: list[i16] = [1, 2, 3, 4]

def print_text(text: str) -> None:
    line = text + text_at(table_address(b"\\r\\n"), 2)
    interrupt(0x21, ax=0x4000, bx=1, cx=len(line), dx=text_address(line))

def print_number(number: i32) -> None:
    print_text(str(number))

def finish() -> None:
    pass

def start() -> None:
"""


class Probe(Dos):
    def __init__(self, exe):
        super().__init__(exe)
        self.seen = []
        self.uc.hook_add(unicorn.UC_HOOK_INSN, self._out, None, 1, 0, x86_const.UC_X86_INS_OUT)
        self.uc.hook_add(unicorn.UC_HOOK_INSN, self._in, None, 1, 0, x86_const.UC_X86_INS_IN)

    def _out(self, uc, port, size, value, _):
        self.seen.append((port, size, value))

    def _in(self, uc, port, size, _):
        return port & 0xFF

    def int_60(self):
        self.seen.append((self.ax, self.bx, self.cx, self.dx, self.si, self.di, self.es, self.ds))
        self.carry, self.zero = self.ax == 1, self.ax != 1
        self.ax, self.bx, self.cx, self.dx, self.si, self.di, self.bp, self.es = range(65528, 65536)


@pytest.fixture(params=[True, False], ids=["optimised", "plain"])
def run(request, tmp_path, monkeypatch):
    def run_body(body):
        module = f"runtime_{tmp_path.name}"
        names = ", ".join(name for name in vars(intrinsics) if name.islower() and name[0] != "_")
        source = RUNTIME.format(names=names) + indent(dedent(body), "    ")
        (tmp_path / f"{module}.py").write_text(source)
        (tmp_path / "game.py").write_text("def main() -> None:\n    pass\n")
        monkeypatch.syspath_prepend(tmp_path)
        target = replace(TARGET, runtime=(module,))
        options = Options(optimise=request.param)
        executable = finish_build(compile_game(tmp_path / "game.py", target, options), options)
        check_executable(executable)
        dos = Probe(executable.exe)
        dos.lines = dos.run().lines
        return dos

    return run_body


def test_an_interrupt_takes_and_gives_every_register(run):
    dos = run("""
        for n in range(1, 3):
            r = interrupt(0x60, ax=n, bx=-1, cx=3, dx=40000, si=5, di=n + 5, es=7, ds=8)
            print(r.ax, r.bx, r.cx, r.dx, r.si, r.di, r.bp, r.es, int(r.carry), int(r.zero), n)
    """)
    assert dos.seen == [(1, 65535, 3, 40000, 5, 6, 7, 8), (2, 65535, 3, 40000, 5, 7, 7, 8)]
    registers = " ".join(map(str, range(65528, 65536)))
    assert dos.lines == [f"{registers} 1 0 1", f"{registers} 0 1 2"]


def test_ports(run):
    dos = run("port_out(0x3C8, port_in(0x3DA) + 256)\nport_out_word(0x3CE, 0xFF08)")
    assert dos.seen == [(0x3C8, 1, 0xDA), (0x3CE, 2, 0xFF08)]


def test_far_memory(run):
    dos = run("""
        fill_words(VIDEO, 0, 0x0102, 8)
        fill_words(VIDEO, 1, 0x0909, 1)
        fill_words(VIDEO, 0, 77, 0)
        for n in range(2):
            poke(VIDEO, 4 + n, peek(VIDEO, n) + 1)
            poke_word(VIDEO + 1, 2 * n, -2 - n)
        copy_words(VIDEO, 6, data_segment(), table_address(b"ab"), 1)
        copy_words(VIDEO, 8, VIDEO + 1, 0, 2)
        print(peek_word(VIDEO, 8), signed(peek_word(VIDEO, 10)), unsigned(-1))
    """)
    assert dos.read(0xB800, 0, 14) == b"\2\x09\x09\1\3\x0aab\xfe\xff\xfd\xff\2\1"
    assert dos.lines == ["65534 -3 65535"]


def test_a_list_sees_what_is_written_at_its_address(run):
    dos = run("""
        for n in range(2):
            before = small[1] + words[1]
            poke(data_segment(), address(small) + 1, 65 + n)
            fill_words(data_segment(), address(words) + 2, -1 - n, 1)
            print(before, small[1], words[1], text_at(address(small) + 1, 1))
    """)
    assert dos.lines == ["4 65 -1 A", "64 66 -2 B"]


def test_two_built_strings_keep_their_addresses(run):
    dos = run("""
        one = text_address(str(port_in(11)) + "a")
        other = text_address(str(port_in(22)) + "b")
        print(text_at(one, 3) + text_at(other, 3), len(text_at(0, 200)))
    """)
    assert dos.lines == ["11a22b 128"]


def test_wide_unsigned_division(run):
    dos = run("""
        quotient, remainder = divide_wide(65000 + port_in(1), 535, 65521)
        print(quotient, remainder)
    """)
    assert dos.lines == [" ".join(map(str, divmod(65001 * 65536 + 535, 65521)))]


def test_leaving_early(run):
    dos = run("print(psp_segment())\nexit_program(3)\nprint(0)")
    assert (dos.lines, dos.status) == ([str(PSP)], 3)
