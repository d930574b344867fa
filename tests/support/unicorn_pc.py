"""A whole PC around unicorn, for what DOSBox cannot do: DOS 2, no mouse, Ctrl-C and disk errors."""

import io
import itertools
import struct
from collections import deque
from pathlib import PureWindowsPath

import unicorn
from unicorn.x86_const import UC_X86_INS_IN, UC_X86_INS_OUT

from support.unicorn_dos import PSP, VIDEO, Dos

_ENVIRONMENT, _BIOS = 0x0800, 0xF000
_RETURN, _CLOCK = 0x0100, 0x46C
_SAVED = ("ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es", "cs", "ip", "eflags")
_CALLERS = ("ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es", "ip", "cs", "eflags")
_IGNORE, _FAIL = 0, 3
_WRITING = (0x3C, 0x3E, 0x40, 0x41, 0x56)
_USING_THE_DISK = (*_WRITING, 0x3B, 0x3D, 0x3F, 0x47, 0x4B, 0x4E, 0x4F)
# For each card: the BIOS's code for it, if it has one, and its colour modes.
_CARDS = {
    "vga": (8, (1, 3, 6, 0x10, 0x12, 0x13)),
    "vga on a grey monitor": (7, (1, 3, 6, 0x10, 0x12, 0x13)),
    "mcga": (0x0C, (1, 3, 6, 0x13)),
    "cga": (None, (1, 3, 6)),
    "mda": (None, ()),
}
OUT_OF_KEYS = -1


class Pc(Dos):
    """`faults` maps a DOS function to "disk", "break", "full" or "denied", or to a list of them.

    `mouse` is "null" or "iret" for the vector of a machine without a driver, or a list of
    (button, x, y, ticks later), all made before the first key. `keys` are keystrokes.

    The disk is out of its drive for the uses whose numbers, from 0, are in `outage`. With `late`,
    a call that changes the directory gets that far before it meets the error.
    """

    def __init__(
        self,
        exe,
        keys=(),
        *,
        arguments="",
        files=None,
        faults=None,
        version=2,
        mouse="null",
        free_kb=200,
        comspec="A:\\COMMAND.COM",
        console=False,
        keyboard=False,
        standard_input=b"",
        outage=(),
        late=False,
        card="vga",
        mode=3,
        program="B:\\GAMES\\GAME.EXE",
    ):
        super().__init__(exe, arguments, free_kb)
        self.keys, self.files, self.faults = deque(keys), dict(files or {}), dict(faults or {})
        self.version, self._devices = version, {0: keyboard, 1: console}
        self.standard_input = io.BytesIO(standard_input)
        self.clicks = deque(mouse) if isinstance(mouse, list) else None
        self.mode, self.modes, self.cursor, self.typed = mode, [], 0x0500, bytearray()
        self.pointer, self.drawn_under_pointer, self.mouse_events = -1, 0, 0
        self.ports, self.disk_errors, self.launched, self.folders = [], [], [], []
        self.outage, self.late, self.disk_uses = outage, late, 0
        self._dirty_buffers, self._in_error_mode = 0, False
        self.handles, self.ticks = {}, 1000
        self.uc.mem_map(16 * _ENVIRONMENT, 0x1000)
        variables = "PATH=\0" + (f"COMSPEC={comspec}\0" if comspec else "") + "\0"
        # Before DOS 3.0 this is only what an earlier program might have left in memory.
        variables += f"\1\0{program}\0"
        self.write(_ENVIRONMENT, 0, variables.encode())
        self.write(PSP, 0x2C, struct.pack("<H", _ENVIRONMENT))
        self.write(0x40, 0, bytes(0x100))
        self.write(0x40, 0x10, [0x31 if mode == 7 else 0x21])
        self.write(0x40, 0x65, [0x29])
        self._display_code, self._color_modes = _CARDS[card]
        self.write(_BIOS, _RETURN, b"\xcd\xf1")
        self.write(_BIOS, 0x1234, b"\xcf" if mouse == "iret" else b"\x90")
        if mouse == "null":
            self.write(0, 4 * 0x33, bytes(4))
        # A read hook for the clock would slow down every read of memory.
        self._first_page = bytearray(self.read(0, 0, 0x1000))
        self.uc.mem_unmap(0, 0x1000)
        self.uc.mmio_map(0, 0x1000, self._read_first_page, None, self._write_first_page, None)
        if self.clicks is not None:
            self.uc.hook_add(unicorn.UC_HOOK_MEM_WRITE, self._draw, begin=VIDEO, end=0xBFFFF)
        for hook, instruction in (self._in, UC_X86_INS_IN), (self._out, UC_X86_INS_OUT):
            self.uc.hook_add(unicorn.UC_HOOK_INSN, hook, None, 1, 0, instruction)
        self._retrace = itertools.cycle((0, 8))

    def _read_first_page(self, uc, address, size, _):
        if address == _CLOCK:
            self._advance_clock(0.25)
        return int.from_bytes(self._first_page[address : address + size], "little")

    def _write_first_page(self, uc, address, size, value, _):
        self._first_page[address : address + size] = value.to_bytes(8, "little")[:size]

    def _advance_clock(self, ticks):
        self.ticks += ticks
        struct.pack_into("<I", self._first_page, _CLOCK, int(self.ticks) % 0x1800B0)

    def _draw(self, *_):
        self.drawn_under_pointer += self.pointer == 0

    def _in(self, uc, port, size, _):
        return next(self._retrace) if port == 0x3DA else 0

    def _out(self, uc, port, size, value, _):
        self.ports.append((port, value))

    def call_handler(self, number, then):
        """Run the program's handler, and then `then`, given its AL, in the caller's state."""
        self.suspend(then)
        self.enter_handler(number)

    def suspend(self, then):
        self._resume = {name: getattr(self, name) for name in _SAVED}, then
        self.cs, self.ip = _BIOS, _RETURN

    def int_f1(self):
        answer, (registers, then) = self.al, self._resume
        for name, value in registers.items():
            setattr(self, name, value)
        then(answer)

    # The BIOS

    def int_10_00(self):
        assert self.pointer < 0, "the mode was changed under the mouse pointer"
        is_monochrome = self.read(0x40, 0x10, 1)[0] & 0x30 == 0x30
        self.mode, self.cursor = 7 if is_monochrome else self.al, 0
        assert is_monochrome or self.mode in self._color_modes, "the card has no such mode"
        self.modes.append(self.mode)
        self.write(0xB000 if is_monochrome else 0xB800, 0, b" \x07" * 2000)

    def int_10_02(self):
        self.cursor = self.dx

    def int_10_03(self):
        self.cx, self.dx = 0x0607, self.cursor

    def int_10_0e(self):
        self.typed.append(self.al)

    def int_10_0f(self):
        self.al, self.ah, self.bh = self.mode, 80, 0

    def int_10_12(self):
        if self._display_code in (7, 8):
            self.bx, self.cx = 3, 9

    def int_10_1a(self):
        if self._display_code:
            self.al, self.bx = 0x1A, self._display_code

    def int_10(self):
        assert self.ah in (0x01, 0x10), f"INT 10h with AX={self.ax:04X}h"

    def int_11(self):
        self.ax = self.read(0x40, 0x10, 1)[0]

    def int_16_00(self):
        if self.keys:
            self.ax = self.keys.popleft()
        else:
            self.stop(OUT_OF_KEYS)

    def int_16_01(self):
        if self.clicks:
            self._report_click()
        else:
            self.zero = not self.keys

    def _report_click(self):
        button, x, y, later = self.clicks.popleft()
        self._advance_clock(later + 0.25)
        self.suspend(lambda _: self._report_click() if self.clicks else setattr(self, "zero", True))
        self.sp -= 4
        self.write(self.ss, self.sp, struct.pack("<HH", _RETURN, _BIOS))
        self.ax, self.cx, self.dx = (2 << 2 * button) & self.mouse_events, x, y
        self.cs, self.ip = self._mouse_handler

    def int_28(self):
        if not self.keys and not self.clicks:
            self.stop(OUT_OF_KEYS)

    def int_33(self):
        assert self.clicks is not None, "called a mouse driver that is not there"
        if self.ax == 0:
            self.ax, self.pointer, self.mouse_events = 0xFFFF, -1, 0
        elif self.ax in (1, 2):
            self.pointer = min(self.pointer + (1 if self.ax == 1 else -1), 0)
        elif self.ax == 12:
            self.mouse_events, self._mouse_handler = self.cx, (self.es, self.dx)

    # DOS

    def int_21_30(self):
        self.al, self.ah, self.bx, self.cx = self.version, 10, 0, 0

    def int_21_40(self):
        self.int_21()

    int_21_48 = int_21_40

    def int_21_4c(self):
        self._check_dos_is_sound()
        super().int_21_4c()

    def int_21_44(self):
        self.dx, self.carry = 0x83 if self._devices.get(self.bx) else 0, False

    def int_21(self):
        name = f"_dos_{self.ah:02x}"
        assert hasattr(self, name), f"DOS 2.1 function {self.ah:02X}h is not provided"
        fault = self.faults.get(self.ah)
        if isinstance(fault, list):
            fault = fault.pop(0) if fault else None
        self._in_error_mode = False
        if self._misses_the_disk() or fault == "disk":
            self._disk_error(getattr(self, name))
        elif fault == "break":
            self.call_handler(0x23, lambda _: self._answer(getattr(self, name)()))
        elif fault == "full":
            self._answer(self.cx // 2)
        else:
            self._answer(-5 if fault else getattr(self, name)())

    def _answer(self, result):
        self.ax, self.carry = abs(result or 0), (result or 0) < 0

    # Disk errors, as the source of MS-DOS 2.0 handles them (CTRLC.ASM and BUF.ASM)

    def _misses_the_disk(self):
        if self.ah == 0x0D:
            uses_it = self._dirty_buffers > 0
        else:
            uses_it = self.ah in _USING_THE_DISK and (self.ah, self.bx) != (0x40, 1)
        self.disk_uses += uses_it
        return uses_it and self.disk_uses - 1 in self.outage

    def _disk_error(self, carry_out):
        """The handler runs on the caller's stack, above a copy of the caller's registers."""
        self.disk_errors.append(self.ah)
        if self.ah == 0x3E or (self.late and self.ah in (0x41, 0x56)):
            carry_out()
        if self.version < 3:
            # A buffer that cannot be written is dropped, but others may be waiting their turn.
            self._dirty_buffers += -1 if self.ah == 0x0D else 2 * (self.ah in _WRITING)
            self._in_error_mode = True
        frame = struct.pack("<12H", *(getattr(self, name) & 0xFFFF for name in _CALLERS))
        self.suspend(self._after_disk_error)
        self.sp -= len(frame)
        self.write(self.ss, self.sp, frame)
        self.ax = self.bx = self.cx = self.dx = self.si = self.di = self.bp = 0x5A5A
        self.ds = self.es = 0x5A5A
        self.enter_handler(0x24)

    def _after_disk_error(self, answer):
        self.sp += 2 * len(_CALLERS)
        self._in_error_mode = False
        if answer == _FAIL and self.version >= 3:
            self._answer(-5)
            return
        assert answer == _IGNORE, "DOS would retry or abort"
        # DOS takes whatever its buffer held for the directory, and later writes that back.
        self.files.clear()
        self._dirty_buffers = 0
        self._answer(-2)

    def _check_dos_is_sound(self):
        assert not self._in_error_mode, "DOS would ignore the next error without asking"
        assert not self._dirty_buffers, "DOS would write its buffers to whichever disk comes next"

    def _name(self, segment, offset):
        return self.read(segment, offset, 128).partition(b"\0")[0].decode().upper()

    def _open(self, name):
        handle = min(set(range(5, 20)) - set(self.handles))
        self.handles[handle] = [name, 0]
        return handle

    def _dos_0d(self):
        self._dirty_buffers = 0

    def _dos_0e(self):
        self.folders.append(self.dl)

    def _dos_19(self):
        return 1

    def _dos_1a(self):
        self._area = self.ds, self.dx

    def _dos_3b(self):
        self.folders.append(self._name(self.ds, self.dx))

    def _dos_3c(self):
        self.files[self._name(self.ds, self.dx)] = b""
        return self._dos_3d()

    def _dos_3d(self):
        name = self._name(self.ds, self.dx)
        return self._open(name) if name in self.files else -2

    def _dos_3e(self):
        del self.handles[self.bx]

    def _dos_3f(self):
        if self.bx == 0:
            self.write(self.ds, self.dx, data := self.standard_input.read(self.cx))
            return len(data)
        name, position = self.handles[self.bx]
        data = self.files[name][position : position + self.cx]
        self.write(self.ds, self.dx, data)
        self.handles[self.bx][1] += len(data)
        return len(data)

    def _dos_40(self):
        data = self.read(self.ds, self.dx, self.cx)
        if self.bx == 1:
            self.output += data
        elif self.bx == 2:
            self.typed += data
        else:
            self.files[self.handles[self.bx][0]] += data
        return len(data)

    def _dos_41(self):
        return -2 if self.files.pop(self._name(self.ds, self.dx), None) is None else 0

    def _dos_42(self):
        self.handles[self.bx][1] = self.cx << 16 | self.dx

    def _dos_47(self):
        self.write(self.ds, self.si, b"GAMES\0")

    def _dos_48(self):
        return self.allocate(self.bx)

    def _dos_4b(self):
        """As DOS 2 does, come back with the registers changed."""
        self._check_dos_is_sound()
        if self.free_kb < 32:
            return -8
        self.launched.append(self._name(self.ds, self.dx))
        self.bx = self.cx = self.dx = self.si = self.di = self.bp = self.sp = 0x5A5A
        self.ds = self.es = self.ss = 0x5A5A
        return 0

    def _dos_4e(self):
        pattern = PureWindowsPath(self._name(self.ds, self.dx))
        self._found = deque(
            path.name
            for path in map(PureWindowsPath, self.files)
            if path.parent == pattern.parent and path.match(pattern.name)
        )
        return self._dos_4f()

    def _dos_4f(self):
        if not self._found:
            return -18
        self.write(self._area[0], self._area[1] + 30, self._found.popleft().encode() + b"\0")
        return 0

    def _dos_56(self):
        old, new = self._name(self.ds, self.dx), self._name(self.es, self.di)
        if new in self.files or old not in self.files:
            return -5
        self.files[new] = self.files.pop(old)
        return 0
