"""Lines that `Disp` cannot take as they come, and `Input`.

The *buffer* holds the unfinished line, after one token that keeps the string from being empty.
`POUR` adds text to it and shows each line that is then finished, wrapped if that was asked for.
"""

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild_targets.ti83.characters import LINE_END
from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.algebra import (
    EMPTY,
    ONE,
    ZERO,
    add,
    apply,
    compare,
    subtract,
)
from retrobuild_targets.ti83.codegen.lower import helpers, strings
from retrobuild_targets.ti83.codegen.lower.builder import Builder, Helper, Signature
from retrobuild_targets.ti83.codegen.lower.strings import Figures, Piece
from retrobuild_targets.ti83.codegen.tree import Expression, Number, String, Variable
from retrobuild_targets.ti83.tokens import code

_START = Number(2)  # of the text in the buffer
_LINE_END = String((code(LINE_END),))
_SPACE = String((code(" "),))


def _buffer(builder: Builder) -> Variable:
    return builder.state("unfinished line", _SPACE)


def _unread(builder: Builder) -> Variable:
    """How many rows have been shown since the player last pressed a key."""
    return builder.state("unread rows", ZERO)


def _is_asking(builder: Builder) -> Expression:
    """Whether the line being wrapped is a prompt, whose last row is left in `_row`."""
    has_prompts = builder.intrinsics & {"read_after_held", "ask_float_after_held"}
    return builder.state("asking", ZERO) if has_prompts else ZERO


def _row(builder: Builder) -> Variable:
    return builder.state("row", EMPTY)


def _is_unfinished(builder: Builder) -> Expression:
    return compare(">", apply("length(", _buffer(builder)), ONE)


# Intrinsics


def hold(builder: Builder, text: ir.Expression) -> None:
    strings.append(builder, _buffer(builder), strings.shown_pieces(builder, text))


def pour(builder: Builder, text: ir.Expression) -> None:
    _pour(builder, strings.shown_pieces(builder, text, keeping="\n"))


def _pour(builder: Builder, pieces: list[Piece]) -> None:
    text = strings.join(builder, pieces)
    with builder.when(None if any(map(strings.is_sure, pieces)) else apply("length(", text)):
        builder.call_helper(POUR, text)


def finish_line(builder: Builder) -> None:
    with builder.when(_is_unfinished(builder)):
        _pour(builder, [strings.literal(_LINE_END)])


def finish_with_number(builder: Builder, number: ir.Expression) -> None:
    value = builder.share(builder.number(number))
    with builder.capture() as continuing:
        _pour(builder, [Figures(value, make.bounds(number)), strings.literal(_LINE_END)])
    alone = tree.Command("Disp ", (value,), span=builder.span)
    builder.branch(_is_unfinished(builder), continuing, [alone])


def is_mid_line(builder: Builder, answer: ir.Variable) -> None:
    builder.store(builder.place(answer), _is_unfinished(builder))


def disp_float(builder: Builder, number: ir.Expression) -> None:
    value = builder.number(number)
    _show_row(builder, builder.share(value) if builder.wraps else value)


def _show_row(builder: Builder, row: Expression) -> None:
    if builder.wraps:
        make_room(builder)
    builder.command("Disp ", row)
    if builder.wraps:
        builder.store(_unread(builder), add(_unread(builder), 1))


def mark_read(builder: Builder) -> None:
    builder.store(_unread(builder), ZERO)


def make_room(builder: Builder) -> None:
    """Wait for ENTER if one more row would scroll an unread one away."""
    with builder.when(compare("=", _unread(builder), Number(builder.model.rows - 1))):
        builder.command("Pause ")
        mark_read(builder)


def shown(builder: Builder, text: ir.Expression) -> Expression:
    return strings.join(builder, strings.shown_pieces(builder, text))


def read_line(builder: Builder, prompt: ir.Expression, result: ir.Variable) -> None:
    text = shown(builder, prompt)
    _read(builder, text if isinstance(text, String | Variable) else builder.temporary(text), result)


def read_after_held(builder: Builder, result: ir.Variable) -> None:
    prompt = builder.call_helper(PROMPT)
    _read(builder, prompt, result)


def _read(builder: Builder, prompt: Expression, line: ir.Variable) -> None:
    longest = make.lengths(make.read(line)).longest
    typed = builder.variables.new("typed", "string", pinned=True)
    builder.store(typed, EMPTY)  # in case an empty entry stores nothing
    builder.command("Input ", prompt, changed=typed)
    with builder.when(compare(">", apply("length(", typed), Number(longest))):
        builder.emit(tree.Stop("TEXT TOO LONG", span=builder.span))
    builder.store(builder.place(line), builder.call_helper(helpers.TYPED_TEXT, typed))


# Routines


def _pour_routine(builder: Builder) -> Signature:
    buffer, span = _buffer(builder), builder.span
    text = builder.variables.new("text", "string")
    builder.store(buffer, apply("+", buffer, text))
    # The blank keeps the search's start inside the string.
    found = apply("inString(", apply("+", buffer, _SPACE), _LINE_END, _START)
    with builder.capture() as body:
        end = builder.temporary(found)
        if builder.wraps:
            _wrap(builder, end)
        else:
            line = builder.variables.new("line", "string")
            _cut(builder, line, _START, subtract(end, _START))
            builder.command("Disp ", line)
        rest = add(subtract(apply("length(", buffer), end), 1)
        builder.store(buffer, apply("sub(", buffer, end, rest))
    builder.emit(tree.While(found, (*body,), span=span))
    return (text,), ()


def _cut(builder: Builder, piece: Variable, start: Expression, count: Expression) -> None:
    count = builder.share(count)
    builder.store(piece, EMPTY)
    with builder.when(count):
        builder.store(piece, apply("sub(", _buffer(builder), start, count))


def _wrap(builder: Builder, end: Variable) -> None:
    """Show the buffer up to a line end. A line that does not fit loses the spaces at its breaks."""
    buffer, width, span = _buffer(builder), builder.model.columns, builder.span
    start, row = builder.temporary(_START), _row(builder)
    with builder.capture() as body:
        with builder.when(compare(">", end, add(_START, width))):
            step = tree.Store(start, add(start, 1), span=span)
            is_blank = compare("=", _SPACE, apply("sub(", buffer, start, ONE))
            builder.emit(tree.While(is_blank, (step,), span=span))
        stop = builder.temporary(end)
        with builder.when(compare(">", end, add(start, width))):
            _find_break(builder, start, stop)
        # A prompt ends with a stand-in for the cursor.
        is_prompt = builder.share(algebra.multiply(_is_asking(builder), compare("=", stop, end)))
        _cut(builder, row, start, subtract(subtract(stop, start), is_prompt))
        is_row = algebra.logic(" or ", compare(">", stop, start), compare("=", end, _START))
        with builder.when(algebra.logic(" and ", is_row, algebra.negate(is_prompt))):
            _show_row(builder, row)
        builder.store(start, stop)
    builder.emit(tree.Repeat(compare("=", start, end), (*body,), span=span))


def _find_break(builder: Builder, start: Variable, stop: Variable) -> None:
    """The last space that a row can reach, or else the row's end."""
    reach = add(start, builder.model.columns)
    builder.store(stop, reach)
    padded = apply("+", _buffer(builder), _SPACE)
    gap = builder.temporary(apply("inString(", padded, _SPACE, start))
    with builder.capture() as body:
        builder.store(stop, gap)
        builder.store(gap, apply("inString(", padded, _SPACE, add(gap, 1)))
    builder.emit(tree.While(compare("≤", gap, reach), (*body,), span=builder.span))


def _prompt_routine(builder: Builder) -> Signature:
    """Empty the buffer, and give the row on which the player is to type."""
    if builder.wraps:
        builder.store(_is_asking(builder), ONE)
        _pour(builder, [strings.literal(String((code("?"), *_LINE_END.tokens)))])
        builder.store(_is_asking(builder), ZERO)
        mark_read(builder)
        return (), (_row(builder),)
    prompt, buffer = builder.variables.new("prompt", "string"), _buffer(builder)
    _cut(
        builder,
        prompt,
        _START,
        apply("min(", Number(builder.model.columns), add(apply("length(", buffer), -1)),
    )
    builder.store(buffer, _SPACE)
    return (), (prompt,)


POUR = Helper("lines of a text", _pour_routine, has_result=False)
PROMPT = Helper("prompt from a text", _prompt_routine)
