"""What the calculator does for itself. `codegen/lower/intrinsics.py` has the code for each."""

from typing import Annotated

from retrobuild import Capacity, Key
from retrobuild.api.directives import intrinsic

Line = Annotated[str, Capacity(80)]


@intrinsic()
def clear_home() -> None:
    """`ClrHome`"""
    raise NotImplementedError


@intrinsic()
def output(x: int, y: int, text: str) -> None:
    """`Output(`, counting from 0."""
    raise NotImplementedError


@intrinsic()
def disp_text(text: str) -> None:
    """A `Disp` for each line."""
    raise NotImplementedError


@intrinsic()
def write_text(text: str) -> None:
    """The same, but the last line is left unfinished."""
    raise NotImplementedError


@intrinsic()
def disp_number(number: int) -> None:
    """`Disp`"""
    raise NotImplementedError


@intrinsic()
def disp_float(number: float) -> None:
    """`Disp`, at the start of a line."""
    raise NotImplementedError


@intrinsic()
def is_mid_line() -> bool:
    """Whether a line is unfinished. It is a constant wherever none can be."""
    raise NotImplementedError


@intrinsic()
def has_infinity() -> bool:
    """A constant: whether the program can hold `math.inf`."""
    raise NotImplementedError


@intrinsic()
def read_line(prompt: str) -> Line:
    """`Input`, whose prompt is the last line of what has been written."""
    raise NotImplementedError


@intrinsic()
def get_key() -> Key:
    """`getKey`"""
    raise NotImplementedError


@intrinsic()
def home_screen() -> None:
    """Read entries and show their values, until one is just a point."""
    raise NotImplementedError


@intrinsic()
def delay(ticks: int) -> None:
    """An empty loop, for about so many eighteenths of a second."""
    raise NotImplementedError


@intrinsic()
def random(low: int, high: int) -> int:
    """`randInt(`"""
    raise NotImplementedError


@intrinsic()
def set_seed(number: int) -> None:
    """`→rand`"""
    raise NotImplementedError


@intrinsic()
def set_fixed_seed() -> None:
    """`→rand`, after a blank for the build's `--seed`."""
    raise NotImplementedError


@intrinsic()
def stir() -> None:
    """Throw a random number away, if the program uses any."""
    raise NotImplementedError


@intrinsic()
def write_slot(slot: str, values: list[int]) -> None:
    """Keep the values, with a version and a checksum, in the calculator's list of this name."""
    raise NotImplementedError


@intrinsic("resizes")
def read_slot(slot: str, values: list[int]) -> None:
    """Fill the list with what `write_slot` kept, or empty it if anything else is there."""
    raise NotImplementedError
