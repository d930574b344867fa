"""Python's operations on floats, each as a formula that the emulator works out by itself.

`verify` runs a game in CPython with these. They owe nothing to the code generator.
"""

from decimal import Decimal

from retrobuild_targets.ti83 import emulator
from retrobuild_targets.ti83.emulator.errors import CalculatorError
from retrobuild_targets.ti83.emulator.expressions import compile_text
from retrobuild_targets.ti83.emulator.machine import VM
from retrobuild_targets.ti83.emulator.numbers import to_real
from retrobuild_targets.ti83.emulator.script import ScriptedKeypad
from retrobuild_targets.ti83.emulator.values import real
from retrobuild_targets.ti83.models import TI83P
from retrobuild_targets.ti83.tokens import split, tokenize

_NEAREST_LOG2 = "round(ln(A)/ln(2),0)"
_FORMULAS = {
    **{"store": "A", "add": "A+B", "sub": "A-B", "mul": "AB", "truediv": "A/B"},
    **{"floordiv": "int(A/B)", "mod": "A-Bint(A/B)", "pow": "(A+not(A or B))^B"},
    **{"eq": "A=B", "ne": "A≠B", "lt": "A<B", "le": "A≤B", "gt": "A>B", "ge": "A≥B"},
    **{"sqrt": "√(A)", "cbrt": "³√(A)", "exp": "𝑒^(A)", "log": "ln(A)", "log10": "log(A)"},
    **{name: f"{name}(A)" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"a{name}": f"{name}⁻¹(A)" for name in ("sin", "cos", "tan")},
    **{"atan2": "R►Pθ(B,A)", "hypot": "R►Pr(A,B)", "radians": "π/180A"},
    "degrees": "57.295779513082A",
    "log2": f"ln(A)/ln(2)+({_NEAREST_LOG2}-ln(A)/ln(2))not(A-2^{_NEAREST_LOG2})",
}
_ERRORS = {"DIVIDE BY 0": ZeroDivisionError, "OVERFLOW": OverflowError}


class Arithmetic:
    def __init__(self) -> None:
        self._m = VM(TI83P, emulator.Memory(), ScriptedKeypad((), None, None, 0), compile_text)
        self._formulas = {
            name: "".join(map(chr, split(tokenize(text)))) for name, text in _FORMULAS.items()
        }

    def __call__(self, name: str, *operands: Decimal) -> Decimal:
        try:
            self._m.memory.reals.update(zip("AB", map(to_real, operands)))
            return Decimal(real(self._m.evaluate(self._formulas[name])))
        except CalculatorError as error:
            raise _ERRORS.get(error.kind, ValueError)(error.kind.lower()) from None
