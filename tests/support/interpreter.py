"""Runs IR of either stage directly, and asserts every promise that the IR makes on the way."""

from retrobuild.compiler import ir
from retrobuild.compiler.ir import make
from retrobuild.compiler.ir.printer import format_expression
from retrobuild.compiler.pipeline import compile_game
from retrobuild.compiler.target import Options, Target
from support import interpreter_floats

_RUNTIME = "support.interpreter_runtime", "support.interpreter_floats"
TARGET = Target("host", "the IR interpreter", _RUNTIME, longest_list=32767)


class Failed(Exception):
    """The program reached a `Fail`, or divided by zero."""

    def __init__(self, reason):
        super().__init__(reason)
        self.reason = reason
        self.printed = []


def compile_file(path, optimise=True):
    return compile_game(path, TARGET, Options(optimise=optimise))


def run(path, intrinsics=None):
    """The lines that a Python program prints once it is compiled."""
    return interpret(compile_file(path), intrinsics)


def interpret(program, intrinsics=None, limit=20_000_000):
    """The printed lines. An intrinsic takes values and lists, and returns a tuple or None."""
    output = []
    printing = dict.fromkeys(
        ("print_text", "print_number", "print_float"), lambda it: output.append(f"{it}\n")
    )
    printing["write_text"] = output.append
    machine = _Machine(
        program, printing | interpreter_floats.INTRINSICS | (intrinsics or {}), limit
    )
    failure = None
    try:
        machine.call(program.entry, ())
    except Failed as stop:
        failure = stop
    machine.call(program.finish, ())
    printed = "".join(output).splitlines()
    if failure and failure.reason:
        failure.printed = printed
        raise failure
    return printed


def evaluate(expression, variables):
    """The value of an expression of locals alone."""
    machine = _Machine(None, {}, limit=0)
    machine.locals = variables
    return machine.value(expression)


class _Object:
    def __init__(self, site, columns):
        self.site = site
        self.columns = columns


def _fits(value, type):
    if isinstance(type, ir.Int):
        return isinstance(value, int) and type.low <= value <= type.high
    if isinstance(type, ir.Text):
        return isinstance(value, str) and type.shortest <= len(value) <= type.longest
    return isinstance(value, float if type == ir.REAL else _Object)


def _checked(value, type, what):
    assert _fits(value, type), f"{what} is {value!r}, outside {type}"
    return value


class _Machine:
    """A statement's method gives None, the `Label` that it leaves, or the tuple it returns."""

    def __init__(self, program, intrinsics, limit):
        self.program = program
        self.intrinsics = intrinsics
        self.steps_left = limit
        self.statics = {}
        self.locals = {}

    def call(self, name, arguments):
        function = self.program.functions[name]
        caller, self.locals = self.locals, {}
        self.store_all(function.parameters, arguments)
        results = self.run(function.body) or ()
        self.locals = caller
        pairs = zip(results, function.results, strict=True)
        return [_checked(value, type, f"the result of {name}") for value, type in pairs]

    def run(self, body):
        self.steps_left -= len(body) + 1
        assert self.steps_left > 0, "the program runs too long"
        for statement in body:
            try:
                jump = getattr(self, type(statement).__name__)(statement)
            except AssertionError as error:
                error.add_note(f"in {statement.span.file}:{statement.span.line}")
                raise
            if jump is not None:
                return jump
        return None

    def value(self, node):
        value = getattr(self, type(node).__name__)(node)
        assert _fits(value, node.type), f"{format_expression(node)} is {value!r}, not {node.type}"
        return value

    def truth(self, node):
        return _checked(self.value(node), ir.BOOL, "a condition")

    # Storage

    def store(self, variable, value):
        home = self.statics if variable.is_global else self.locals
        home[variable] = _checked(value, variable.type, variable.name)

    def store_all(self, variables, values):
        for variable, value in zip(variables, values, strict=True):
            self.store(variable, value)

    def initial(self, value):
        if not isinstance(value, ir.Site):
            return value
        if value not in self.statics:
            made = self.statics[value] = _Object(value, [])
            made.columns = [[self.initial(item) for item in column] for column in value.initial]
        return self.statics[value]

    def items(self, place):
        return self.typed_items(place)[0]

    def typed_items(self, place):
        if isinstance(place, ir.Column):
            owner = self.value(place.reference)
            types = owner.site.columns
            while len(owner.columns) <= place.number:
                owner.columns.append([])
            return owner.columns[place.number], types[place.number] if types else None
        if place not in self.statics:
            unset = [None] * (place.capacity if place.fixed else 0)
            self.statics[place] = unset if place.initial is None else list(place.initial)
            self.check_length(place)
            for item in place.initial or ():
                _checked(item, place.element, f"an initial item of {place.name}")
        return self.statics[place], place.element

    def splice(self, place, start, stop, values):
        items, element = self.typed_items(place)
        items[start:stop] = [_checked(it, element, "an item") if element else it for it in values]
        self.check_length(place)

    def check_length(self, place):
        if isinstance(place, ir.ListVariable):
            length = len(self.statics[place])
            fits = length == place.capacity if place.fixed else length <= place.capacity
            assert fits, f"{place.name} has {length} items, and a capacity of {place.capacity}"

    def position(self, place, index):
        position = self.value(index)
        assert 0 <= position < len(self.items(place)), f"index {position} is out of range"
        return position

    # Statements

    def Assign(self, node):
        self.store(node.variable, self.value(node.value))

    def SetItem(self, node):
        position = self.position(node.place, node.index)
        self.splice(node.place, position, position + 1, [self.value(node.value)])

    def Fill(self, node):
        self.splice(node.place, 0, None, list(self.contents(node.contents)))

    def Append(self, node):
        self.splice(node.place, len(self.items(node.place)), None, [self.value(node.value)])

    def Delete(self, node):
        position = self.position(node.place, node.index)
        self.splice(node.place, position, position + 1, [])

    def Sort(self, node):
        self.items(node.place).sort()

    def Insert(self, node):
        items, count = self.items(node.place), self.value(node.count)
        index = len(items) if node.index is None else self.value(node.index)
        assert count >= 0 and 0 <= index <= len(items), f"{count} items are inserted at {index}"
        blank = {ir.Text: "", ir.Real: 0.0}.get(type(node.place.element), 0)
        self.splice(node.place, index, index, [blank] * count)

    def Truncate(self, node):
        length = self.value(node.length)
        assert 0 <= length <= len(self.items(node.place)), f"{length} items are kept"
        self.splice(node.place, length, None, [])

    def New(self, node):
        columns = [list(self.contents(column)) for column in node.columns]
        self.store(node.variable, _Object(node.site, columns))

    def Reserve(self, node):
        self.value(node.reference)

    def Call(self, node):
        arguments = [self.value(argument) for argument in node.arguments]
        self.store_all(node.results, self.call(node.function, arguments))

    def Intrinsic(self, node):
        arguments = [self.argument(argument) for argument in node.arguments]
        results = self.intrinsics[node.name](*arguments)
        for argument, given in zip(node.arguments, arguments):
            if isinstance(argument, ir.Window) and node.list_effect != "reads":
                start = self.value(argument.start)
                self.splice(argument.place, start, start + self.value(argument.count), given)
        self.store_all(node.results, results or ())

    def argument(self, node):
        if isinstance(node, ir.Window):
            start = self.value(node.start)
            return self.items(node.place)[start : start + self.value(node.count)]
        return self.items(node) if isinstance(node, ir.ListPlace) else self.value(node)

    def Return(self, node):
        return tuple(self.value(value) for value in node.values)

    def Fail(self, node):
        raise Failed(node.reason)

    def If(self, node):
        return self.run(node.then if self.truth(node.condition) else node.otherwise)

    def While(self, node):
        while self.truth(node.condition):
            if (jump := self.run(node.body)) is not None:
                return jump
        return None

    def For(self, node):
        counter, stop = self.value(node.start), self.value(node.stop)
        jump = None
        while jump is None and (counter < stop if node.step > 0 else counter > stop):
            self.store(node.variable, counter)
            jump = self.run(node.body)
            counter += node.step
            if node.follows_length and jump is None:
                stop = self.value(node.stop)
        self.locals.pop(node.variable, None)
        return jump

    def Block(self, node):
        jump = self.run(node.body)
        return None if jump is node.label else jump

    def Leave(self, node):
        return node.label

    # Expressions

    def Constant(self, node):
        return node.value

    TextConstant = RealConstant = Constant

    def Apply(self, node):
        return interpreter_floats.apply(node.name, *map(self.value, node.arguments))

    def Read(self, node):
        variable = node.variable
        if not variable.is_global:
            assert variable in self.locals, f"{variable.name} is read before it is assigned"
            return self.locals[variable]
        if variable not in self.statics:
            self.store(variable, self.initial(variable.initial))
        return self.statics[variable]

    def Existing(self, node):
        return self.initial(node.site)

    def Unary(self, node):
        operand = self.value(node.operand)
        return {"-": -operand, "abs": abs(operand), "not": int(not operand)}[node.operator]

    def Binary(self, node):
        left, right = self.value(node.left), self.value(node.right)
        if node.operator in ("//", "%") and right == 0:
            raise Failed("division by zero")
        return make.BINARY[node.operator](left, right)

    def Checked(self, node):
        value = getattr(self, type(node.value).__name__)(node.value)
        if not _fits(value, node.limits):
            raise Failed(ir.OVERFLOW)
        return _checked(value, node.value.type, "a checked value")

    def Compare(self, node):
        return int(make.COMPARE[node.operator](self.value(node.left), self.value(node.right)))

    def Logic(self, node):
        if node.operator == "and":
            return self.truth(node.left) and self.truth(node.right)
        return self.truth(node.left) or self.truth(node.right)

    def Choose(self, node):
        return self.value(node.then if self.truth(node.condition) else node.otherwise)

    def Item(self, node):
        return self.items(node.place)[self.position(node.place, node.index)]

    def Length(self, node):
        return len(self.items(node.place))

    def contents(self, node):
        if isinstance(node, ir.Listed):
            yield from map(self.value, node.items)
            return
        for counter in range(self.value(node.start), self.value(node.stop)):
            self.store(node.variable, counter)
            yield self.value(node.element)

    def Reduce(self, node):
        operation = {"sum": sum, "min": min, "max": max, "any": any, "all": all}[node.operator]
        try:
            return int(operation(self.contents(node.series)))
        except ValueError:
            raise Failed(f"{node.operator} of nothing") from None

    def Join(self, node):
        return "".join(map(self.value, node.parts))

    def Substring(self, node):
        text, start, count = map(self.value, (node.text, node.start, node.count))
        assert 0 <= start <= start + count <= len(text), f"{count} from {start} of {text!r}"
        return text[start : start + count]

    def TextLength(self, node):
        return len(self.value(node.text))

    def Find(self, node):
        return self.value(node.text).find(self.value(node.part))

    def Digits(self, node):
        return str(int(self.value(node.number)))

    def Character(self, node):
        return chr(self.value(node.code))

    def Code(self, node):
        return ord(self.value(node.character))
