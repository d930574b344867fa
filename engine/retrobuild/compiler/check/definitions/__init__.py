"""What the running Python says about the game: its modules, sources, annotations and classes."""
