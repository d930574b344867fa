"""One module for each kind of syntax. They evaluate operands in order, and pass them down."""
