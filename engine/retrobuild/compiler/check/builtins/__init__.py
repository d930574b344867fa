"""The built-in functions and methods that `library/` cannot hold, or not as quickly."""
