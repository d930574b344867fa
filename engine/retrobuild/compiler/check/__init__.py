"""Resolves a loaded game's names, infers its types and makes every refusal, for a typed tree.

It starts at the script and follows calls, so only what the game can reach on this machine is
checked. The folders import in one direction, from the last to the first:

    definitions/   what the running Python says about the game
    flow/          questions about the whole tree
    core/          inference, operands, and the builder that collects the tree
    operations/    what each operation means for each type
    builtins/      built-in functions and methods
    syntax/        expressions, statements, calls and function bodies
"""

import linecache
from collections.abc import Callable, Iterable

from retrobuild.api.context import Build, building
from retrobuild.compiler import tree
from retrobuild.compiler.check.builtins import hooks
from retrobuild.compiler.check.checker import Checker
from retrobuild.compiler.check.core.builder import Builder, Frame
from retrobuild.compiler.check.core.inference import Inference
from retrobuild.compiler.check.core.operands import Scope
from retrobuild.compiler.check.core.unit import Unit
from retrobuild.compiler.check.definitions.modules import Modules
from retrobuild.compiler.check.flow.hindsight import Facts
from retrobuild.compiler.check.refusals import AlreadyRefused, Refused
from retrobuild.compiler.check.syntax import functions, script
from retrobuild.compiler.diagnostics import CompileError, Span
from retrobuild.compiler.library import alphabet
from retrobuild.compiler.load import Game
from retrobuild.compiler.source import span_of
from retrobuild.compiler.target import Options, Target
from retrobuild.compiler.tree import types


def check(game: Game, target: Target, options: Options) -> tree.Program:
    """Passes over the program until one learns nothing that an earlier line needed."""
    modules, inference = Modules(game, target), Inference()
    assumed = _likely_alphabet(game, target)
    while True:
        inference.begin_pass()
        unit = Unit(modules, options, inference)
        with building(Build(game.name, target.name)), alphabet.assuming(assumed):
            program = _one_pass(unit)
        # The library's tables of typed characters do not make those the game's own.
        written = assumed.written | (unit.characters - assumed.typed)
        found = alphabet.Alphabet(target.has_codes, written, unit.typed)
        if inference.is_stale:
            continue
        if unit.problems:
            raise CompileError(unit.problems)
        if not assumed.has_answered_for(found):
            assumed = found
            continue
        facts = Facts(program)
        if problems := unit.upcasts.problems(facts) + unit.hindsight.problems(facts):
            raise CompileError(problems)
        for fact in unit.hindsight.lessons(facts):
            inference.learn(fact)
        if not inference.is_stale:
            return program


def _likely_alphabet(game: Game, target: Target) -> alphabet.Alphabet:
    """A good guess saves a pass."""
    calls_chr = any("chr(" in line for file in game.trees for line in linecache.getlines(file))
    return alphabet.Alphabet(target.has_codes, typed=alphabet.MADE_BY_CHR if calls_chr else "")


def _one_pass(unit: Unit) -> tree.Program:
    game = unit.game
    spans = tuple(span_of(statement, module.__file__ or "") for module, statement in game.script)
    code = game.main and game.main.__code__
    span = (
        Span(code.co_filename, code.co_firstlineno) if code else Span(spans[0].file, spans[0].line)
    )
    entry = _root(unit, "program", span, _play, unit.modules.script_locals)
    finish = _root(unit, "wind_up", span, _wind_up)
    every = entry, finish, *unit.functions, *hooks.dispatchers(unit, span)
    by_name = {each.name: each for each in every}
    return tree.Program(game.name, by_name, entry.name, finish.name, tuple(unit.limits), spans)


def _root(
    unit: Unit, name: str, span: Span, fill: Callable[[Builder], None], own: Iterable[str] = ()
) -> tree.Function:
    module = unit.game.modules[0]
    scope = Scope(vars(module), module.__file__ or "", set(own), is_top=True)
    b = Checker(unit, scope, Frame(name, types.NONE, script.assigned_once(unit.modules)), span)
    try:
        fill(b)
    except (Refused, AlreadyRefused) as error:
        b.report(error)
    return tree.Function(unit.unique_name(name), (), types.NONE, functions.finished(b), span)


def _play(b: Builder) -> None:
    b.call(b.modules.runtime("start"))
    if b.unit.options.seed is not None:
        b.call(b.modules.runtime("use_fixed_seed"))
    script.run(b)


def _wind_up(b: Builder) -> None:
    b.call(b.modules.runtime("finish"))
    b.check_waiting()
