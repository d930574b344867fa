"""Turns expressions and simple statements into tokens, as few as will do.

Brackets go only where precedence needs them, `*` only where juxtaposition would be misread, and
operands are ordered so that as many closing brackets as possible fall at the end, to be dropped.
"""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from retrobuild_targets.ti83.codegen import algebra, tree
from retrobuild_targets.ti83.codegen.tree import Expression, Number, Operation, Real, Sum, Variable
from retrobuild_targets.ti83.tokens import code

Tokens = list[int]


def spell(characters: Iterable[str]) -> Tokens:
    return [code(character) for character in characters]


# A closer that the end of a line makes needless is kept as its negated code until then.
_CLOSE, _CLOSE_LIST, _CLOSE_STRING = (-token for token in spell(')}"'))
_OPEN, _COMMA, _LIST, _TIMES, _NEGATIVE = spell("(,ʟ*⁻")
_NAME_END = 0  # takes no room; a factor after it would be read as an index, or as more name
_NUMERIC = frozenset(spell("0123456789.ᴇ⁻"))
_STAND_INS = {"number": spell("A"), "string": [code("Str1")], "list": spell("θA")}
_TESTING = ("If ", "While ", "Repeat ", " and ", " or ", "not(")
_RECIPROCALS = (2, 4, 5, 10, 20, 100)  # multiplying is quicker than dividing, and here as exact


class _Level(IntEnum):
    OR, AND, COMPARISON, SUM, PRODUCT, NEGATION, POWER, SQUARE, ATOM = range(9)


class _Written(NamedTuple):
    tokens: Tokens
    level: _Level

    def at(self, level: int) -> Tokens:
        return self.tokens if self.level >= level else [_OPEN, *self.tokens, _CLOSE]


def _closers(tokens: Tokens) -> int:
    count = 0
    while count < len(tokens) and tokens[-1 - count] < 0:
        count += 1
    return count


def _finished(tokens: Tokens) -> Tokens:
    return [abs(token) for token in tokens[: len(tokens) - _closers(tokens)] if token]


def _separated(separator: int, pieces: Iterable[Tokens]) -> Tokens:
    return [token for piece in pieces for token in (separator, *piece)][1:]


def _number(value: int) -> _Written:
    if value < 0:
        return _Written([_NEGATIVE, *_number(-value).tokens], _Level.NEGATION)
    plain = str(value)
    significant = plain.rstrip("0") or plain
    scientific = f"{'' if significant == '1' else significant}ᴇ{len(plain) - len(significant)}"
    return _Written(spell(scientific if len(scientific) < len(plain) else plain), _Level.ATOM)


def _real(value: Decimal) -> _Written:
    if value < 0:
        return _Written([_NEGATIVE, *_real(-value).tokens], _Level.NEGATION)
    digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
    if not digits:
        return _number(0)
    power, plain = value.adjusted(), f"{value.normalize():f}".lstrip("0")
    forms = [(digits, power + 1 - len(digits)), (f"{digits[0]}.{digits[1:]}", power)]
    scientific = (f"{'' if it == '1' else it}ᴇ{by}" for it, by in forms if abs(by) < 100)
    return _Written(spell(min(plain, *scientific, key=len).replace("-", "⁻")), _Level.ATOM)


def _shortest(*choices: Tokens) -> Tokens:
    return min(choices, key=lambda tokens: (size(filter(None, tokens)), -_closers(tokens)))


def _juxtapose(factors: Sequence[Tokens]) -> Tokens:
    product = list(factors[0])
    for factor in factors[1:]:
        if product[-1] in (_NAME_END, _CLOSE_LIST) or factor[0] in _NUMERIC:
            product.append(_TIMES)
        product += factor
    return product


def size(tokens: Iterable[int]) -> int:
    return sum(2 if token > 0xFF else 1 for token in tokens)


class Writer:
    """With no `names`, variables get stand-ins of the right size."""

    def __init__(self, names: Mapping[Variable, Tokens] | None = None) -> None:
        self._names = names

    def line(self, command: str, *operands: Expression, closed: bool = False) -> Tokens:
        if command in _TESTING:
            operands = (*map(_as_test, operands),)
        tokens = [code(command), *self._arguments(operands)] if command else []
        tokens = tokens or self._arguments(operands)
        if command.endswith("("):
            tokens.append(-_CLOSE if closed else _CLOSE)
        return _finished(tokens)

    def simple(self, statement: tree.Store | tree.Evaluate | tree.Command) -> Tokens:
        match statement:
            case tree.Store(target, value):
                is_named_list = (
                    isinstance(target, Variable | tree.SaveList) and target.kind == "list"
                )
                written = self.line("", target)[is_named_list:]
                return [*self.line("", value), code("→"), *written]
            case tree.Evaluate(value):
                return self.line("", value)
            case tree.Command("SetUpEditor ", operands):
                return [token for token in self.line(statement.name, *operands) if token != _LIST]
        changed = () if statement.changed is None else (statement.changed,)
        return self.line(statement.name, *statement.operands, *changed)

    def _arguments(self, operands: Iterable[Expression]) -> Tokens:
        return _separated(_COMMA, (self._write(operand).tokens for operand in operands))

    def _write(self, expression: Expression) -> _Written:
        match expression:
            case Variable():
                return _Written(self._variable(expression), _Level.ATOM)
            case Number(value):
                return _number(value)
            case Real(fraction):
                return _real(fraction)
            case Operation():
                return self._operation(expression)
            case Sum():
                return self._sum(expression)
            case tree.String(tokens):
                return _Written([-_CLOSE_STRING, *tokens, _CLOSE_STRING], _Level.ATOM)
        return _Written([_LIST, *spell(expression.name), _NAME_END], _Level.ATOM)

    def _variable(self, variable: Variable) -> Tokens:
        if not variable.index:
            return [code("Ans"), _NAME_END] if variable.kind == "list" else [code("Ans")]
        name = _STAND_INS[variable.kind] if self._names is None else self._names[variable]
        return [_LIST, *name, _NAME_END] if variable.kind == "list" else name

    def _sum(self, total: Sum) -> _Written:
        match total.terms:
            case ((1, Operation("min(" | "max(" as symbol, (Sum() as inner, Number() as limit))),):
                if inner.constant:  # `1+max(A-2,0` is `max(A-1,1`
                    moved = (algebra.add(each, total.constant) for each in (inner, limit))
                    return self._write(Operation(symbol, (*moved,)))
        terms = [(factor < 0, self._term(abs(factor), term)) for factor, term in total.terms]
        if total.constant:
            terms.append((total.constant < 0, _number(abs(total.constant)).tokens))
        terms.sort(key=lambda term: _closers(term[1]))
        first = next((term for term in terms if not term[0]), terms[0])
        terms.remove(first)
        tokens = [_NEGATIVE, *first[1]] if first[0] else list(first[1])
        for is_negative, term in terms:
            tokens += [code("-" if is_negative else "+"), *term]
        return _Written(tokens, _Level.SUM if terms else _Level.PRODUCT)

    def _term(self, factor: int, term: Expression) -> Tokens:
        tokens = self._write(term).at(_Level.PRODUCT)
        return tokens if factor == 1 else _juxtapose([_number(factor).tokens, tokens])

    def _operation(self, operation: Operation) -> _Written:
        symbol = operation.symbol
        if symbol.startswith(tree.REAL):
            return self._real_operation(symbol.removeprefix(tree.REAL), operation.operands)
        given = map(_as_test, operation.operands) if symbol in _TESTING else operation.operands
        operands = [self._write(operand) for operand in given]
        match symbol:
            case "rand":
                tokens = [code(symbol), _NAME_END]
            case "item":
                tokens = [*operands[0].tokens[:-1], _OPEN, *operands[1].tokens, _CLOSE]
            case "{":
                items = _separated(_COMMA, (operand.tokens for operand in operands))
                tokens = [code("{"), *items, _CLOSE_LIST]
            case "*":
                factors = [operand.at(_Level.NEGATION) for operand in operands]
                factors.sort(key=lambda f: (f[0] not in _NUMERIC, _closers(f), f[-1] == _NAME_END))
                return _Written(_juxtapose(factors), _Level.PRODUCT)
            case "/":
                return _quotient(operation, *operands)
            case "²":
                return _Written([*operands[0].at(_Level.SQUARE), code("²")], _Level.SQUARE)
            case "^":
                powers = (operand.at(_Level.SQUARE) for operand in operands)
                return _Written(_separated(code("^"), powers), _Level.POWER)
            case "+":
                pieces = (operand.tokens for operand in operands)
                return _Written(_separated(code("+"), pieces), _Level.SUM)
            case " and " | " or ":
                level = _Level.AND if symbol == " and " else _Level.OR
                tests = sorted((operand.at(level) for operand in operands), key=_closers)
                return _Written(_separated(code(symbol), tests), level)
            case _ if symbol in tree.COMPARISONS:
                left, right = (operand.at(_Level.SUM) for operand in operands)
                if _closers(left) > _closers(right):
                    left, symbol, right = right, algebra.MIRRORED[symbol], left
                return _Written([*left, code(symbol), *right], _Level.COMPARISON)
            case _:
                arguments = [operand.tokens for operand in operands]
                if symbol in ("min(", "max("):
                    arguments.sort(key=_closers)
                tokens = [code(symbol), *_separated(_COMMA, arguments)]
                tokens += [_CLOSE] if arguments else []
        return _Written(tokens, _Level.ATOM)

    def _real_operation(self, symbol: str, given: Sequence[Expression]) -> _Written:
        """The two sides of `+` or `*` may change places, but nothing is grouped anew."""
        match symbol, given:
            case "=", (other, Real(value)) | (Real(value), other) if not value:
                return self._write(Operation("not(", (other,)))
            case "+" | "-" | "*" | "/", _:
                return _real_arithmetic(symbol, given[1], *map(self._write, given))
            case "", (whole,):
                return self._write(whole)
            case "⁻", (operand,):
                written = self._write(operand)
                level = _Level.NEGATION if written.level > _Level.PRODUCT else _Level.PRODUCT
                return _Written([_NEGATIVE, *written.at(_Level.PRODUCT)], level)
            case "⁻¹", (operand,):
                written = self._write(operand)
                return _Written([*written.at(_Level.SQUARE), code(symbol)], _Level.SQUARE)
        return self._operation(Operation(symbol, (*given,)))


def _as_test(test: Expression) -> Expression:
    """Where any number but zero is true, a float need not be compared with zero."""
    match test:
        case Operation(symbol, (other, Real(value)) | (Real(value), other)) if not value:
            return other if symbol == tree.REAL + "≠" else test
    return test


def _real_arithmetic(symbol: str, by: Expression, left: _Written, right: _Written) -> _Written:
    def product(one: _Written, other: _Written) -> Tokens:
        return _juxtapose([one.at(_Level.PRODUCT), other.at(_Level.NEGATION)])

    def total(one: _Written, other: _Written) -> Tokens:
        return [*one.at(_Level.SUM), code(symbol), *other.at(_Level.PRODUCT)]

    if symbol in "+-":
        orders = [total(left, right), *[total(right, left)] * (symbol == "+")]
        return _Written(_shortest(*orders), _Level.SUM)
    orders = [product(left, right), product(right, left)]
    if symbol == "/":
        orders = [[*left.at(_Level.PRODUCT), code("/"), *right.at(_Level.NEGATION)]]
        if isinstance(by, Real) and by.value in _RECIPROCALS:
            orders.insert(0, product(_real(1 / by.value), left))
    return _Written(_shortest(*orders), _Level.PRODUCT)


def _quotient(operation: Operation, dividend: _Written, divisor: _Written) -> _Written:
    tokens = dividend.at(_Level.PRODUCT)
    match operation.operands:
        case _, Number(by) if by in _RECIPROCALS and tokens[0] not in _NUMERIC:
            return _Written([*spell(str(Decimal(1) / by)[1:]), *tokens], _Level.PRODUCT)
    return _Written([*tokens, code("/"), *divisor.at(_Level.NEGATION)], _Level.PRODUCT)


def length(expression: Expression) -> int:
    """The bytes that an expression takes at the end of a line."""
    return size(Writer().line("", expression))
