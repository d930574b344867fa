"""What one pass over the whole program gathers: its functions, its globals and its problems."""

import ast
import inspect
from collections import deque
from dataclasses import dataclass
from types import FunctionType

from retrobuild.api.directives import Hook
from retrobuild.compiler import ir, tree
from retrobuild.compiler.check.core.inference import Inference, Inferred
from retrobuild.compiler.check.definitions import annotations, sources
from retrobuild.compiler.check.definitions.modules import Modules
from retrobuild.compiler.check.flow.hindsight import Hindsight
from retrobuild.compiler.check.flow.upcasts import Upcasts
from retrobuild.compiler.check.refusals import AlreadyRefused, Refused
from retrobuild.compiler.diagnostics import Problem, Span
from retrobuild.compiler.source import span_of
from retrobuild.compiler.target import Options
from retrobuild.compiler.tree.types import Type


@dataclass(frozen=True)
class Signature:
    name: str
    function: FunctionType
    parameters: dict[str, Type]
    result: Type
    caller: Span
    """Where it was first called, which is where to report a problem inside the API."""


@dataclass
class HookState:
    name: str
    selector: tree.Variable
    calls: list[tree.Body]


class Unit:
    def __init__(self, modules: Modules, options: Options, inference: Inference) -> None:
        self.modules = modules
        self.game = modules.game
        self.annotations = modules.annotations
        self.options = options
        self.inference = inference
        self.upcasts = Upcasts()
        self.hindsight = Hindsight()
        self.waiting: deque[Signature] = deque()
        self.functions: list[tree.Function] = []
        self.position = 0
        """Which of the script's statements is being checked, or has called what is."""
        self.characters: set[str] = set()
        """Those in the game's constants."""
        self.typed: set[str] = set()
        """Those that its `input` and `chr` may give."""
        self.problems: list[Problem] = []
        self.limits: dict[ir.Limit, None] = {}
        self.globals: dict[tuple[str, str], tree.Variable] = {}
        self.inferred: dict[tree.Variable, Inferred] = {}
        """The variables that have no annotation."""
        self.objects: dict[object, tuple[object, tree.Expression]] = {}
        """Module-level objects and tables; each is held, so that its id stays its own."""
        self.hooks: dict[Hook, HookState] = {}
        self.declared_parameters: dict[FunctionType, dict[str, Type | None]] = {}
        self._signatures: dict[FunctionType, Signature | None] = {}
        self._names: set[str] = set()

    def unique_name(self, wanted: str) -> str:
        name, count = wanted, 1
        while name in self._names:
            count += 1
            name = f"{wanted}_{count}"
        self._names.add(name)
        return name

    def signature(self, function: FunctionType, owner: Type | None, caller: Span) -> Signature:
        """The first request also queues the function. `owner` is the type of a method's `self`."""
        if function not in self._signatures:
            definition = self.modules.sources.definition(function)
            self._signatures[function] = None
            signature = self._read_signature(function, definition, owner, caller)
            self._signatures[function] = signature
            self.waiting.append(signature)
        if known := self._signatures[function]:
            return known
        raise AlreadyRefused

    def _read_signature(
        self, function: FunctionType, node: sources.Definition, owner: Type | None, caller: Span
    ) -> Signature:
        place: ast.AST = node
        try:
            parameters: dict[str, Type] = {}
            for parameter in sources.parameters_of(node):
                place, name = parameter.annotation or parameter, parameter.arg
                if owner and not parameters:
                    parameters[name] = owner
                elif place is parameter:
                    raise Refused(f"{name} has no type", f"write `{name}: int` or the like")
                else:
                    parameters[name] = self.annotations.resolve(place, function.__globals__)
            place = getattr(node, "returns", None) or node
            if inspect.isgeneratorfunction(function):
                place = node
                raise Refused("generator functions are not supported", "return a list instead")
            if place is node and sources.returns_a_value(node):
                raise Refused(f"{function.__name__} has no result type", "add `-> int` or such")
            result = self.annotations.resolve(
                None if place is node else place, function.__globals__
            )
            for type in (*parameters.values(), result):
                annotations.storable(type)
        except Refused as refused:
            refused.span = refused.span or span_of(place, function.__code__.co_filename)
            raise
        name = self.unique_name(function.__qualname__)
        return Signature(name, function, parameters, result, caller)
