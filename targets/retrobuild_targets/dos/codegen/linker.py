"""Lays out the code and data segments, sizes the stack, and refuses what does not fit."""

from collections import Counter
from typing import Final

from retrobuild.compiler.diagnostics import CompileError, Problem
from retrobuild_targets.dos.assembler.instructions import Chunk, Label, Space
from retrobuild_targets.dos.assembler.layout import Section
from retrobuild_targets.dos.codegen.startup import arrange, empty_heap, first_contents, start_code
from retrobuild_targets.dos.codegen.storage import CONSTANT_TEXT, even
from retrobuild_targets.dos.codegen.unit import LOCALS, TRANSFER, Unit
from retrobuild_targets.dos.exe import SEGMENT_BYTES, Executable, Sizes, executable_file

SPARE_STACK: Final = 512
"""For assembly routines, DOS, the BIOS and hardware interrupts."""
RECURSION_DEPTH: Final = 1000
"""As in CPython; less if the data leaves no room for it."""
_LEAST_HEAP: Final = 512
_HEAP_ROOT: Final = "heap_root"
_LARGEST_SHOWN: Final = 5


class TooLarge(CompileError):
    def __init__(self, problem: Problem, segment: str, has_checks: bool) -> None:
        super().__init__([problem])
        self.segment = segment
        self.has_checks = has_checks


def link(unit: Unit) -> Executable:
    functions = [unit.compiled[name].chunk for name in unit.program.functions]
    code = [*functions, *unit.stops.code(functions)]
    filling = first_contents(unit)
    start = start_code(unit, filling)
    own_data = _own_data(unit, [start, *code])
    routines = unit.routines.needed_by([start, *code, *own_data])
    own_data += _used(unit.stops.data(), code + routines)
    code += [chunk for chunk in routines if chunk.segment == "code"]
    data = arrange([*own_data, *(chunk for chunk in routines if chunk.segment == "data")])
    data.stored.sort(key=lambda chunk: chunk.name != _HEAP_ROOT)
    has_heap = any(chunk.name == _HEAP_ROOT for chunk in routines)
    code.insert(0, start_code(unit, [*data.setup, *empty_heap() * has_heap, *filling]))

    code_section = Section([item for chunk in code for item in chunk.items])
    code_sizes = _sizes(code, code_section)
    _check_fits(unit, "code", code_section.end, code_sizes)

    stored, unstored = _aligned(data.stored), _aligned(data.zeroed + data.reserved)
    stored_section = Section([item for chunk in stored for item in chunk.items])
    rest = Section([item for chunk in unstored for item in chunk.items], even(stored_section.end))
    data_sizes = _sizes(stored, stored_section) + _sizes(unstored, rest)
    guard, least, wanted = _stack_needs(unit)
    needs = +Counter(stack=least, heap=_LEAST_HEAP * has_heap)
    _check_fits(unit, "data", rest.end + needs.total(), data_sizes + needs)
    # Recursion may have half of what is left, and strings get the rest.
    left = SEGMENT_BYTES - rest.end - needs.total()
    heap = has_heap * (_LEAST_HEAP + left - min(wanted - least, even(left // 2)))
    top = min(rest.end + heap + wanted, SEGMENT_BYTES)

    symbols = code_section.labels | stored_section.labels | rest.labels
    symbols |= {"heap_start": rest.end, "heap_bytes": heap, "seed": unit.options.seed or 0}
    symbols |= {"stack_limit": rest.end + heap + guard, "stack_top": top}
    return Executable(
        unit.program,
        executable_file(code_section.resolve(symbols), stored_section.resolve(symbols), top),
        code_section,
        data_bytes=rest.end,
        heap_bytes=heap,
        stack_bytes=top - rest.end - heap,
        has_far_lists=any(not it.is_near for it in unit.storage.growing.values()),
        code_sizes=tuple(code_sizes.most_common()),
        data_sizes=tuple(data_sizes.most_common()),
    )


def _own_data(unit: Unit, code: list[Chunk]) -> list[Chunk]:
    locals_end = max(function.locals_end for function in unit.compiled.values())
    chunks = [
        *unit.storage.chunks,
        Chunk("local variables", "data", [Label(LOCALS), Space(locals_end)]),
        Chunk("local variables", "data", [Label(TRANSFER), Space(unit.transfer_bytes)]),
    ]
    return _used(chunks, code)


def _used(chunks: list[Chunk], code: list[Chunk]) -> list[Chunk]:
    used = {symbol for chunk in code + chunks for symbol in chunk.references()}
    return [chunk for chunk in chunks if chunk.labels()[0] in used]


def _aligned(chunks: list[Chunk]) -> list[Chunk]:
    """An 8086 is slower over a word at an odd address. Stored strings go last, unpadded."""
    padded, texts = [], []
    for chunk in chunks:
        if chunk.name == CONSTANT_TEXT and isinstance(chunk.items[-1], bytes):
            texts.append(chunk)
        else:
            padding = Space(Section(chunk.items).end % 2)
            padded.append(Chunk(chunk.name, "data", [*chunk.items, padding]))
    return padded + texts


def _sizes(chunks: list[Chunk], section: Section) -> Counter[str]:
    sizes: Counter[str] = Counter()
    position = 0
    for chunk in chunks:
        start, position = position, position + len(chunk.items)
        sizes[chunk.name] += section.addresses[position] - section.addresses[start]
    return +sizes


def _stack_needs(unit: Unit) -> tuple[int, int, int]:
    """What a recursive call must find free, what the program must have, and what it would like."""
    deepest = max(function.stack for function in unit.compiled.values())
    least = even(SPARE_STACK + deepest + unit.compiled[unit.program.finish].stack)
    per_level = max((f.own_stack for f in unit.compiled.values() if f.is_recursive), default=0)
    if not per_level:
        return least, least, least
    guard = least + per_level
    return guard, guard + deepest, guard + deepest + RECURSION_DEPTH * per_level


def _check_fits(unit: Unit, segment: str, size: int, parts: Counter[str]) -> None:
    if size <= SEGMENT_BYTES:
        return
    largest: Sizes = tuple(parts.most_common(_LARGEST_SHOWN))
    problem = Problem(
        unit.program.functions[unit.program.entry].span,
        f"the program's {segment} is {size - SEGMENT_BYTES:,} bytes too large for DOS:"
        f" {size:,} of at most {SEGMENT_BYTES:,}",
        "the largest parts are " + ", ".join(f"{name} ({size:,})" for name, size in largest),
    )
    raise TooLarge(problem, segment, bool(unit.stops.has_lines and unit.stops.stubs))
