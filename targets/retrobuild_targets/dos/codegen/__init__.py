"""The 8086 code generator: flat IR in, a DOS executable out.

Functions are compiled one at a time, callees first (`functions`): `lower` makes basic blocks of
16-bit operations, `passes` improves them, and `machine` chooses instructions and registers.
`linker` adds the start-up code and the routines that are used, and lays out the two segments.

At run time DS and SS are both the data segment, the direction flag is clear, and ES is scratch.
Only recursive functions keep anything but return addresses and saved registers on the stack.
"""

from retrobuild.compiler import ir
from retrobuild.compiler.analysis.calls import groups, without_unreachable
from retrobuild.compiler.expand import expand
from retrobuild.compiler.target import Options
from retrobuild_targets.dos.codegen import planes
from retrobuild_targets.dos.codegen.functions import compile_group
from retrobuild_targets.dos.codegen.linker import TooLarge, link
from retrobuild_targets.dos.codegen.unit import Unit
from retrobuild_targets.dos.codepage import CodePage, code_page
from retrobuild_targets.dos.exe import SEGMENT_BYTES, Executable


def generate(program: ir.Program, options: Options, page: CodePage | None = None) -> Executable:
    """Raises `CompileError` if the program does not suit the machine."""
    program, page = expand(without_unreachable(program)), page or code_page(program)
    wide = planes.wide_lists(program)
    long = list(filter(planes.outgrows_a_segment, wide))
    fixed = [place for place in wide if not place.grows]
    saving = 2 * sum(place.capacity for place in fixed)
    try:
        executable = _linked(Unit(planes.split(program, long), options, page))
        # Strings and recursion take what is left, and would have a use for twice as much.
        left = executable.heap_bytes + executable.stack_bytes
        if executable.data_bytes + left < SEGMENT_BYTES or saving < left:
            return executable
    except TooLarge as refusal:
        if refusal.segment != "data" or not fixed:
            raise
    return _linked(Unit(planes.split(program, long + fixed), options, page))


def _linked(unit: Unit) -> Executable:
    for group in groups(unit.program):
        compile_group(unit, group)
    return link(unit)
