"""What all checking rests on: types and their inference, operands, and the tree in the making."""
