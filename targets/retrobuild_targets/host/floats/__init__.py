"""Running a game in CPython with a calculator's floats, to tell rounding from a miscompile."""
