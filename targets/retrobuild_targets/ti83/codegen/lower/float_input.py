"""Reading floats. `expr(` would work out any formula, so it is given only what Python would take.

Text becomes a literal: a minus of either key turns into `⁻`, and an exponent's letter into `ᴇ`.
"""

from collections.abc import Sequence
from os.path import commonprefix

from retrobuild.compiler import ir
from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.algebra import EMPTY, ONE, ZERO, add, apply, compare, scale
from retrobuild_targets.ti83.codegen.lower import console, strings
from retrobuild_targets.ti83.codegen.lower.builder import Builder, Helper, Signature
from retrobuild_targets.ti83.codegen.tree import Expression, Number, String, Variable, real
from retrobuild_targets.ti83.codegen.writer import spell

_DIGITS = "0123456789"


def _tokens(text: str) -> String:
    return String((*spell(text),))


def _call(builder: Builder, helper: Helper, text: Expression, *results: Variable) -> None:
    builder.helpers.setdefault(helper, builder.span)
    builder.emit(tree.Call(helper.name, (text,), results, span=builder.span))


# Any text

# For each state, the next after a space, a sign, a point, an E and a digit. The last four may end.
_STATES = {
    "start": ("start", "sign", "point", None, "whole"),
    "sign": (None, None, "point", None, "whole"),
    "point": (None, None, None, None, "fraction"),
    "E": (None, "E sign", None, None, "exponent"),
    "E sign": (None, None, None, None, "exponent"),
    "whole": ("end", None, "fraction", "E", "whole"),
    "fraction": ("end", None, None, "E", "fraction"),
    "exponent": ("end", None, None, None, "exponent"),
    "end": ("end", None, None, None, None),
}
_LAST_UNFINISHED = 5
_KINDS = 5


def try_parse(
    builder: Builder, text: ir.Expression, number: ir.Variable, is_number: ir.Variable
) -> None:
    _call(builder, _PARSE, strings.text(builder, text), *map(builder.place, (number, is_number)))


def parse(builder: Builder, text: ir.Expression, number: ir.Variable) -> None:
    is_number = ir.Variable("is a number", ir.BOOL)
    try_parse(builder, text, number, is_number)
    with builder.when(algebra.negate(builder.place(is_number))):
        builder.emit(tree.Stop("ValueError: NOT A NUMBER", span=builder.span))


def _parse_routine(builder: Builder) -> Signature:
    text, at = builder.variables.new("text", "string"), builder.variables.new("place")
    state, literal = builder.temporary(ONE), builder.temporary(_tokens("("))
    numbers = [None, *_STATES]
    table = "".join(str(numbers.index(it)) for row in _STATES.values() for it in row)
    with builder.capture() as body:
        # Each kind of character takes three places, but for the digits.
        known = builder.charset.literal(f"   ++-...Eeᴇ{_DIGITS}")
        found = builder.temporary(apply("inString(", known, apply("sub(", text, at, ONE)))
        with builder.when(compare(">", found, Number(5))):
            token = apply("sub(", _tokens(f"⁻...ᴇᴇᴇ{_DIGITS}"), add(found, -5), ONE)
            builder.store(literal, apply("+", literal, token))
        kind = apply("min(", Number(_KINDS), apply("int(", apply("/", add(found, 2), Number(3))))
        entry = algebra.multiply(add(scale(state, _KINDS), kind), algebra.boolean(found))
        following = apply("sub(", _tokens("0" * (_KINDS + 1) + table), add(entry, 1), ONE)
        builder.store(state, apply("expr(", following))
    builder.emit(tree.For(at, ONE, apply("length(", text), ONE, (*body,), span=builder.span))
    number = builder.variables.new("number")
    builder.emit(tree.Forget(number, span=builder.span))
    is_number = builder.temporary(compare(">", state, Number(_LAST_UNFINISHED)))
    with builder.when(is_number):
        builder.store(number, apply("expr(", literal))
    return (text,), (number, is_number)


# A typed line that is used for nothing else


def ask(builder: Builder, prompt: ir.Expression, number: ir.Variable) -> None:
    _ask(builder, console.shown(builder, prompt), builder.place(number))


def ask_after_held(builder: Builder, number: ir.Variable) -> None:
    _ask(builder, builder.call_helper(console.PROMPT), builder.place(number))


def ask_each(builder: Builder, *arguments: ir.TextConstant | ir.Variable) -> None:
    """So many prompts, and as many results. One loop is shorter than a call for each."""
    prompts = [
        builder.charset.shown(it.value) for it in arguments if not isinstance(it, ir.Variable)
    ]
    numbers = [builder.place(it) for it in arguments if isinstance(it, ir.Variable)]
    turn = builder.variables.new("question")
    builder.emit(*(tree.Forget(each, span=builder.span) for each in numbers))
    with builder.capture() as body:
        for earlier, later in zip(numbers, numbers[1:]):
            builder.store(earlier, later)
        _note_prompts(builder, *prompts)
        _call(builder, _ASK, _one_of(builder, prompts, turn), numbers[-1])
    builder.emit(tree.For(turn, ONE, Number(len(prompts)), ONE, (*body,), span=builder.span))


def _one_of(builder: Builder, texts: Sequence[String], turn: Variable) -> Expression:
    """Texts of one length are cut from a table of the parts in which they differ."""
    rows = [text.tokens for text in texts]
    if len(set(map(len, rows))) > 1 or len(set(rows)) == 1:
        chosen = builder.temporary(texts[0])
        for count, text in enumerate(texts[1:], 2):
            with builder.when(compare("=", turn, Number(count)) if text != texts[0] else ZERO):
                builder.store(chosen, text)
        return chosen
    start = len(commonprefix(rows))
    stop = len(rows[0]) - len(commonprefix([row[::-1] for row in rows]))
    table = String(tuple(token for row in rows for token in row[start:stop]))
    middle = apply("sub(", table, add(scale(add(turn, -1), stop - start), 1), Number(stop - start))
    parts = String(rows[0][:start]), middle, String(rows[0][stop:])
    return strings.concatenate(*(part for part in parts if part != EMPTY))


def _ask(builder: Builder, prompt: Expression, number: Variable) -> None:
    _note_prompts(builder, prompt)
    _call(builder, _ASK, prompt, number)


def _note_prompts(builder: Builder, *prompts: Expression) -> None:
    numeral = set(spell(f"-⁻Eeᴇ.{_DIGITS}"))
    for prompt in prompts:
        texts = [
            it.tokens for it in getattr(prompt, "operands", [prompt]) if isinstance(it, String)
        ]
        is_joined = isinstance(prompt, String) or getattr(prompt, "symbol", "") == "+"
        has_word = is_joined and not all(map(numeral.issuperset, texts))
        builder.prompt_may_be_number |= not has_word and prompt != EMPTY


def _ask_routine(builder: Builder) -> Signature:
    """Anything but a number is an error of the calculator's, which saves a third of the bytes."""
    span, at = builder.span, builder.variables.new("place")
    prompt = typed = builder.variables.new("typed", "string", pinned=True)
    if builder.prompt_may_be_number:  # and an empty entry might leave it there
        prompt = builder.variables.new("prompt", "string")
        builder.store(typed, EMPTY)
    builder.command("Input ", prompt, changed=typed)
    literal = builder.temporary(_tokens("⁻"))
    # 0 where an E may come next, 1 where a minus may, and more where neither may.
    no_digit = apply("inString(", _tokens("⁻?⁻⁻."), literal)
    past_exponent = algebra.subtract(
        add(at, 1), apply("inString(", apply("+", literal, _tokens("ᴇ")), _tokens("ᴇ"))
    )
    # The search passes over what may not come. A minus that is found too soon becomes a `?`.
    start = apply("min(", Number(8), add(scale(add(no_digit, past_exponent), 5), 1))
    small = "e" if builder.model.level else "E"
    keys, meant = _tokens(f"-⁻E{small}ᴇ-⁻.{_DIGITS}"), _tokens(f"??ᴇᴇᴇ⁻⁻.{_DIGITS}")
    found = apply("inString(", keys, apply("sub(", typed, at, ONE), start)
    step = tree.Store(literal, apply("+", literal, apply("sub(", meant, found, ONE)), span=span)
    builder.emit(tree.For(at, ONE, apply("length(", typed), ONE, (step,), span=span))
    has_digit = algebra.negate(apply("inString(", _tokens("⁻⁻."), literal))
    number = builder.temporary(real("/", real("⁻", apply("expr(", literal)), has_digit))
    return (prompt,), (number,)


_PARSE = Helper("float from a text", _parse_routine)
_ASK = Helper("typed float", _ask_routine)
