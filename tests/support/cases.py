"""Files of small programs, each under a `== name` line, and what is expected of them."""

import re

import pytest

from retrobuild.compiler.diagnostics import CompileError


def read_cases(path):
    _, *pieces = re.split(r"^== (.*)\n", path.read_text("utf-8"), flags=re.M)
    return dict(zip(pieces[::2], pieces[1::2]))


def problems_of(build):
    with pytest.raises(CompileError) as caught:
        build()
    return caught.value.problems


def check_marks(source, problems):
    """Each line at fault ends in `#! words of the message | words of the hint`."""
    marks = {
        number: [words.strip() for words in line.split("#!")[1].rsplit("|", 1)]
        for number, line in enumerate(source.splitlines(), 1)
        if "#!" in line
    }
    assert [problem.span.line for problem in problems] == list(marks), problems
    for problem, (message, hint) in zip(problems, marks.values()):
        assert message in problem.message
        assert hint in problem.hint
