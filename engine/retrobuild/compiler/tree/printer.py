"""The typed tree as text, in something like Python. `--emit tree` prints it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from retrobuild.compiler import tree
from retrobuild.compiler.tree import types
from retrobuild.compiler.tree.operators import ARITHMETIC, COMPARISONS
from retrobuild.compiler.tree.types import describe

_INFIX = (ARITHMETIC - {"min", "max", "wrap"}) | COMPARISONS | {"and", "or"}
_MOST_ITEMS = 12


def format_tree(program: tree.Program) -> str:
    printer = _Printer()
    functions = ["\n".join(printer.function(each)) for each in program.functions.values()]
    return "\n\n".join(filter(None, ["\n".join(printer.declarations), *functions]))


class _Printer:
    def __init__(self) -> None:
        self.declarations: list[str] = []
        self._globals: dict[object, str] = {}
        self._locals: dict[object, str] = {}
        self._taken = Counter[str]()
        self._generators: list[str] = []
        """Those in the statement in hand, which are defined just ahead of it."""

    def function(self, function: tree.Function) -> Iterator[str]:
        self._locals, self._taken = {}, Counter()
        parameters = ", ".join(map(self._target, function.parameters))
        yield f"def {function.name}({parameters}) -> {describe(function.result)}:"
        yield from self._body(function.body)

    def _body(self, body: tree.Body) -> list[str]:
        lines = []
        for statement in body:
            outer, self._generators = self._generators, []
            own = list(self._statement(statement))
            lines += [*self._generators, *own]
            self._generators = outer
        return [f"    {line}" for line in lines or ["pass"]]

    def _statement(self, node: tree.Statement) -> Iterator[str]:
        match node:
            case tree.Let(variable, value) | tree.Assign(variable, value):
                shown = self._value(value)
                yield f"{self._target(variable)} = {shown}"
            case tree.Do(value):
                yield self._value(value)
            case tree.SetField(record, name, value):
                yield f"{self._operand(record)}.{name} = {self._value(value)}"
            case tree.If(condition, then, otherwise):
                yield from (f"if {self._value(condition)}:", *self._body(then))
                yield from ("else:", *self._body(otherwise)) if otherwise else ()
            case tree.While(condition, body):
                yield from (f"while {self._value(condition)}:", *self._body(body))
            case tree.For(variable, iterator, body):
                yield f"for {self._target(variable)} in {self._value(iterator)}:"
                yield from self._body(body)
            case tree.Block(label, body):
                yield from (f"block {self._local(label, label.name)}:", *self._body(body))
            case tree.Leave(label):
                yield f"leave {self._local(label, label.name)}"
            case tree.Yield(value) | tree.Return(value):
                yield f"{type(node).__name__.lower()} {self._value(value)}"
            case tree.Fail(reason):
                yield "stop" if reason is None else f"fail {reason!r}"

    def _value(self, node: tree.Expression) -> str:
        match node:
            case tree.Constant(types.EnumType(numbers=numbers), value):
                member = next(member for member, number in numbers.items() if number == value)
                return f"{describe(node.type)}.{member._name_}"
            case tree.Constant(type, value):
                return repr(bool(value) if type == types.BOOL else value)
            case tree.Blank(type):
                return "None" if types.or_none(type) == type else "..."
            case tree.Existing(_, stored):
                return self._global(stored)
            case tree.Read(_, variable):
                return self._name(variable)
            case tree.Convert(type, value) if describe(type) != describe(value.type):
                return f"({self._operand(value)} as {describe(type)})"
            case tree.Convert(_, value):
                return self._value(value)
            case tree.Pack(_, items):
                return f"({self._values(items)}{',' * (len(items) == 1)})"
            case tree.Part(_, whole, position):
                return f"{self._operand(whole)}.{position}"
            case tree.Field(_, record, name):
                return f"{self._operand(record)}.{name}"
            case tree.Choose(_, condition, then, otherwise):
                return "{} if {} else {}".format(*map(self._operand, (then, condition, otherwise)))
            case tree.Operation(_, operator, operands) if operator in _INFIX:
                return f" {operator} ".join(map(self._operand, operands))
            case tree.Operation(_, name, operands) | tree.Call(_, name, operands):
                return f"{name}({self._values(operands)})"
            case tree.Intrinsic(_, name, operands) | tree.Apply(_, name, operands):
                return f"machine.{name}({self._values(operands)})"
            case tree.IsInstance(_, record, classes):
                return f"{self._operand(record)} is a {' or '.join(it.__name__ for it in classes)}"
            case tree.New(type, contents, names):
                return _display(type, map(self._value, contents), names)
        assert isinstance(node, tree.Generator)
        name, lines = self._local(node, "generator"), self._body(node.body)
        self._generators += [f"{name}: {describe(node.type)} =", *lines]
        return name

    def _values(self, nodes: Iterable[tree.Expression]) -> str:
        return ", ".join(map(self._value, nodes))

    def _operand(self, node: tree.Expression) -> str:
        while isinstance(node, tree.Convert) and describe(node.type) == describe(node.value.type):
            node = node.value
        is_infix = isinstance(node, tree.Operation) and node.operator in _INFIX
        text = self._value(node)
        return f"({text})" if is_infix or isinstance(node, tree.Choose) else text

    def _target(self, variable: tree.Variable) -> str:
        """A local shows its type where it first gets a value."""
        is_new = variable.initial is None and variable not in self._locals
        return self._name(variable) + f": {describe(variable.type)}" * is_new

    def _name(self, variable: tree.Variable) -> str:
        return self._global(variable) if variable.initial else self._local(variable, variable.name)

    def _local(self, thing: object, name: str) -> str:
        if thing not in self._locals:
            self._taken[name] += 1
            self._locals[thing] = name + f"#{self._taken[name]}" * (self._taken[name] > 1)
        return self._locals[thing]

    def _global(self, thing: tree.Variable | tree.Static) -> str:
        if thing not in self._globals:
            self._globals[thing] = name = f"{thing.name}@{len(self._globals) + 1}"
            if isinstance(thing, tree.Variable):
                start = self._value(thing.initial or tree.Blank(thing.type))
            else:
                first = thing.contents[:_MOST_ITEMS]
                items = [str(it) if isinstance(it, int) else self._value(it) for it in first]
                more = ["..."] * (len(thing.contents) > _MOST_ITEMS)
                start = _display(thing.type, items + more, thing.names)
            self.declarations.append(f"{name}: {describe(thing.type)} = {start}")
        return self._globals[thing]


def _display(type: types.Type, contents: Iterable[str], names: Iterable[str]) -> str:
    if isinstance(type, types.ListType):
        return f"[{', '.join(contents)}]"
    return f"{describe(type)}({', '.join(map('{}={}'.format, names, contents))})"
