"""IEEE doubles in software: the functions that the library's `float_unit` asks for."""
