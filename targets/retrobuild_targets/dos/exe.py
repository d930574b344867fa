"""A built DOS program, and the MZ file that holds it."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Final

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Problem
from retrobuild_targets.dos.assembler.instructions import Instruction, Label
from retrobuild_targets.dos.assembler.layout import Section

SEGMENT_BYTES: Final = 0x10000
"""The most code that a program may have, and the most data and stack."""
_PARAGRAPH: Final = 16
_PAGE: Final = 512
_PSP_BYTES: Final = 256
_HEADER: Final = struct.Struct("<2s13H4x")

Sizes = tuple[tuple[str, int], ...]
"""Names and bytes, largest first."""


def _paragraphs(size: int) -> int:
    return -(-size // _PARAGRAPH)


def executable_file(code: bytes, data: bytes, stack_top: int) -> bytes:
    """Execution starts at the first byte of code, with SS at the data segment.

    The program asks for no more memory than it needs, so that it can load a shell.
    """
    data_segment = _paragraphs(len(code))
    image = code.ljust(data_segment * _PARAGRAPH, b"\0") + data
    size = _HEADER.size + len(image)
    # With no extra memory at all, DOS would load the program at the top of memory.
    extra = max(1, _paragraphs(stack_top) - len(data) // _PARAGRAPH)
    fields = {
        "bytes in the last page": size % _PAGE,
        "pages": -(-size // _PAGE),
        "relocations": 0,
        "header paragraphs": _HEADER.size // _PARAGRAPH,
        "least extra paragraphs": extra,
        "most extra paragraphs": extra,
        "ss": data_segment,
        "sp": stack_top % SEGMENT_BYTES,
        "checksum": 0,
        "ip": 0,
        "cs": 0,
        "relocation table": 0x1C,
        "overlay": 0,
    }
    return _HEADER.pack(b"MZ", *fields.values()) + image


@dataclass(frozen=True)
class Executable:
    program: ir.Program
    exe: bytes
    code: Section
    data_bytes: int
    """Stored in the file or not."""
    heap_bytes: int
    """What its strings can grow into."""
    stack_bytes: int
    has_far_lists: bool
    """Whether it asks DOS for more memory as its lists grow."""
    code_sizes: Sizes
    data_sizes: Sizes
    warnings: Sequence[Problem] = ()

    @property
    def name(self) -> str:
        return self.program.name

    @property
    def file(self) -> bytes:
        return self.exe

    @property
    def code_bytes(self) -> int:
        return self.code.end

    @property
    def memory_bytes(self) -> int:
        """All that DOS must find for it to start."""
        data = self.data_bytes + self.heap_bytes + self.stack_bytes
        return _PSP_BYTES + _PARAGRAPH * (_paragraphs(self.code_bytes) + _paragraphs(data))

    def with_seed(self, seed: int) -> "Executable":
        """What a build with this seed gives, from one that was built with another."""
        exe = bytearray(self.exe)
        operand = _HEADER.size + self.code.labels["fixed_seed"] + 1  # of `mov ax, seed`
        struct.pack_into("<H", exe, operand, seed)
        return replace(self, exe=bytes(exe))

    def listing(self) -> str:
        """The code segment as assembly, with the Python line that each stretch came from."""
        return "".join(line + "\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        source = None
        for item, address in zip(self.code.items, self.code.addresses):
            if isinstance(item, Label):
                yield f"{item.name}:" if "." in item.name else f"\n{item.name}:"
            elif isinstance(item, Instruction):
                if item.span and source != (item.span.file, item.span.line):
                    source = item.span.file, item.span.line
                    place = f"{PurePath(item.span.file).name}:{item.span.line}"
                    yield f"        ; {place}  {item.span.source_line().strip()}"
                yield f"  {address:04X}  {item}"
