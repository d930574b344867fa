"""Compiles each of the project's own games once in a run, however many tests and workers want it.

Every caller gets a copy of its own. A game that a test writes is always compiled afresh.
"""

import fcntl
import hashlib
import pickle
from dataclasses import replace
from functools import partial

from retrobuild.compiler.pipeline import compile_game
from retrobuild_targets import builds
from retrobuild_targets.common.catalogue import bundled_games
from retrobuild_targets.dos import build as dos
from retrobuild_targets.dos.codegen import generate
from retrobuild_targets.ti83 import build as ti83
from support.games import ROOT

_GAMES = {*bundled_games().values(), *ROOT.glob("examples/*.py")}


def share_builds(folder, monkeypatch):
    shelf = _Shelf(folder)
    for module in builds, dos, ti83:
        monkeypatch.setattr(module, "compile_game", shelf.compile_game)
    monkeypatch.setattr(dos, "generate", shelf.generate)


class _Shelf:
    def __init__(self, folder):
        self._folder = folder
        self._latest = None, None
        """The IR that was last handed out, and its key."""

    def compile_game(self, path, target, options):
        make = partial(compile_game, path, target, options)
        if path not in _GAMES or target not in (dos.TARGET, ti83.TARGET):
            return make()
        # The IR depends only on whether there is a seed, as verify/test_seeds.py shows.
        key = path, target.name, replace(options, seed=options.seed is not None)
        program = self._once(key, make)
        if target is dos.TARGET:
            self._latest = program, key
        return program

    def generate(self, program, options, page):
        make, (latest, key) = partial(generate, program, options, page), self._latest
        return self._once((key, options), make) if program is latest else make()

    def _once(self, key, make):
        with open(self._folder / hashlib.sha256(repr(key).encode()).hexdigest(), "a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if stored := file.read():
                return pickle.loads(stored)
            made = make()
            file.write(pickle.dumps(made))
            return made
