"""A program as text, for people: `--emit ir`, tests and debugging."""

from collections import Counter
from collections.abc import Iterable, Iterator

from retrobuild.compiler import ir
from retrobuild.compiler.diagnostics import Span
from retrobuild.compiler.ir import walk

_Named = ir.Variable | ir.ListVariable | ir.Site | ir.Label
_INDENT = "    "
_SOURCE_COLUMN = 60


def format_program(program: ir.Program, source: bool = False) -> str:
    """With `source`, each Python line stands beside the first statement that came from it."""
    printer = _Printer(source)
    functions = ["\n".join(printer.function(function)) for function in program.functions.values()]
    heading = [f"program {program.name}: runs {program.entry}, then {program.finish}"]
    return "\n\n".join(["\n".join([*heading, *printer.declarations()]), *functions]) + "\n"


def format_expression(expression: ir.Expression) -> str:
    return _Printer(source=False).text(expression)


def format_type(type: ir.Type) -> str:
    match type:
        case ir.Int(low, high):
            names = {ir.BOOL: "bool", ir.I16: "i16", ir.U16: "u16", ir.I32: "i32"}
            return names.get(type, f"{low}..{high}")
        case ir.Text(shortest, longest):
            return f"str[{shortest}..{longest}]"
    return "float" if type == ir.REAL else "ref"


class _Printer:
    def __init__(self, source: bool) -> None:
        self._source = source
        self._last_line = ("", 0)
        self._names: dict[_Named, str] = {}
        self._namesakes: Counter[str] = Counter()
        self._declared: set[ir.Variable] = set()

    def name(self, thing: _Named) -> str:
        if thing not in self._names:
            self._namesakes[thing.name] += 1
            number = self._namesakes[thing.name]
            self._names[thing] = thing.name if number == 1 else f"{thing.name}'{number}"
        return self._names[thing]

    def declarations(self) -> Iterator[str]:
        """The globals, lists and sites named so far, and those that their contents name."""
        done = 0
        while fresh := list(self._names)[done:]:
            done += len(fresh)
            for thing in fresh:
                yield from self._declaration(thing)

    def _declaration(self, thing: _Named) -> Iterator[str]:
        name = self.name(thing)
        match thing:
            case ir.Variable(is_global=True):
                yield f"global {name}: {format_type(thing.type)} = {self._data(thing.initial)}"
            case ir.ListVariable():
                size = f"{'' if thing.fixed else 'up to '}{thing.capacity}"
                size = f"growing {size}" if thing.grows else size
                initial = "" if thing.initial is None else f" = {self._data(thing.initial)}"
                yield f"list {name}: {size} of {format_type(thing.element)}{initial}"
            case ir.Site():
                initial = "" if thing.initial is None else f" = {self._data(thing.initial)}"
                yield f"site {name}: {', '.join(map(format_type, thing.columns))}{initial}"

    def _data(self, value: object) -> str:
        if isinstance(value, ir.Site):
            return f"&{self.name(value)}"
        if not isinstance(value, tuple):
            return repr(value)
        if len(value) > 3 and len(set(value)) == 1:
            return f"[{self._data(value[0])}] * {len(value)}"
        return f"[{', '.join(map(self._data, value))}]"

    def function(self, function: ir.Function) -> Iterator[str]:
        results = ", ".join(map(format_type, function.results))
        heading = f"def {function.name}({self._targets(function.parameters)})"
        yield self._line(f"{heading} -> {results}:" if results else f"{heading}:", function.span)
        yield from self.body(function.body, _INDENT)

    def body(self, body: ir.Body, indent: str) -> Iterator[str]:
        if not body:
            yield f"{indent}pass"
        for statement in body:
            yield self._line(indent + self._heading(statement), statement.span)
            for number, inner in enumerate(walk.bodies(statement)):
                if number and inner:
                    yield f"{indent}else:"
                if inner or not number:
                    yield from self.body(inner, indent + _INDENT)

    def _line(self, text: str, span: Span) -> str:
        if not self._source or self._last_line == (span.file, span.line):
            return text
        self._last_line = span.file, span.line
        return f"{text:<{_SOURCE_COLUMN}}  # {span.line}: {span.source_line().strip()}"

    def _targets(self, variables: Iterable[ir.Variable]) -> str:
        """A local's type is given where it first gets a value."""
        texts = []
        for variable in variables:
            is_known = variable.is_global or variable in self._declared
            self._declared.add(variable)
            texts.append(
                self.name(variable) + ("" if is_known else f": {format_type(variable.type)}")
            )
        return ", ".join(texts)

    def _heading(self, statement: ir.Statement) -> str:
        text, listing = self.text, self._listing
        match statement:
            case ir.Assign(variable, value):
                return f"{self._targets([variable])} = {text(value)}"
            case ir.SetItem(place, index, value):
                return f"{text(place)}[{text(index)}] = {text(value)}"
            case ir.Fill(place, contents):
                return f"{text(place)}[:] = {text(contents)}"
            case ir.Append(place, value):
                return f"{text(place)}.append({text(value)})"
            case ir.Delete(place, index):
                return f"del {text(place)}[{text(index)}]"
            case ir.Sort(place):
                return f"{text(place)}.sort()"
            case ir.Insert(place, count, index):
                return f"insert {text(count)} in {text(place)}" + (
                    f" at {text(index)}" if index else ""
                )
            case ir.Truncate(place, length):
                return f"del {text(place)}[{text(length)}:]"
            case ir.New(variable, site, columns):
                return f"{self._targets([variable])} = new {self.name(site)}({listing(columns)})"
            case ir.Reserve(reference, capacity):
                return f"reserve {text(reference)}, {capacity}"
            case ir.Call(name, arguments, results) | ir.Intrinsic(name, arguments, results):
                call = f"{'@' * isinstance(statement, ir.Intrinsic)}{name}({listing(arguments)})"
                return f"{self._targets(results)} = {call}" if results else call
            case ir.Return(values):
                return f"return {listing(values)}".rstrip()
            case ir.Fail(reason):
                return f"fail {reason!r}" if reason else "exit"
            case ir.If(condition):
                return f"if {text(condition)}:"
            case ir.While(condition):
                return f"while {text(condition)}:"
            case ir.For(variable, start, stop, step):
                bounds = listing((start, stop)) + ("" if step == 1 else f", {step}")
                kind = "live_range" if statement.follows_length else "range"
                return f"for {self._targets([variable])} in {kind}({bounds}):"
            case ir.Block(label):
                return f"block {self.name(label)}:"
            case ir.Leave(label):
                return f"leave {self.name(label)}"

    def _listing(self, nodes: Iterable[walk.Node | ir.ListVariable]) -> str:
        return ", ".join(map(self.text, nodes))

    def _operand(self, node: ir.Expression) -> str:
        is_call = isinstance(node, (ir.Binary, ir.Unary)) and node.operator in _FUNCTIONS
        is_infix = isinstance(node, (ir.Binary, ir.Unary, ir.Compare, ir.Logic, ir.Choose))
        return f"({self.text(node)})" if is_infix and not is_call else self.text(node)

    def text(self, node: walk.Node | ir.ListVariable) -> str:
        text, operand = self.text, self._operand
        match node:
            case ir.Constant() | ir.TextConstant() | ir.RealConstant():
                return repr(node.value)
            case ir.Read():
                return self.name(node.variable)
            case ir.ListVariable():
                return self.name(node)
            case ir.Existing():
                return f"&{self.name(node.site)}"
            case ir.Unary() | ir.Binary() if node.operator in _FUNCTIONS:
                return f"{node.operator}({self._listing(walk.operands(node))})"
            case ir.Unary():
                return ("not " if node.operator == "not" else "-") + operand(node.operand)
            case ir.Binary() | ir.Compare() | ir.Logic():
                return f"{operand(node.left)} {node.operator} {operand(node.right)}"
            case ir.Choose(condition, then, otherwise):
                return f"{operand(then)} if {operand(condition)} else {operand(otherwise)}"
            case ir.Checked(value, limits):
                return f"check({text(value)}, {format_type(limits)})"
            case ir.Column(reference, number):
                return f"{operand(reference)}.{number}"
            case ir.Item(place, index):
                return f"{text(place)}[{text(index)}]"
            case ir.Length(place):
                return f"len({text(place)})"
            case ir.Window(place, start, count):
                return f"window({self._listing((place, start, count))})"
            case ir.Series(variable, start, stop, element):
                bounds = self._listing((start, stop))
                return f"[{text(element)} for {self.name(variable)} in range({bounds})]"
            case ir.Listed(items):
                return f"[{self._listing(items)}]"
            case ir.Apply(name, arguments):
                return f"@{name}({self._listing(arguments)})"
            case ir.Reduce(symbol, series):
                return f"{symbol}({text(series)[1:-1]})"
        return f"{_TEXT_FUNCTIONS[type(node)]}({self._listing(walk.operands(node))})"


_FUNCTIONS = ("abs", "min", "max", "wrap")
_TEXT_FUNCTIONS: dict[type, str] = {
    ir.Join: "join",
    ir.Substring: "substring",
    ir.TextLength: "len",
    ir.Find: "find",
    ir.Digits: "str",
    ir.Character: "chr",
    ir.Code: "ord",
}
