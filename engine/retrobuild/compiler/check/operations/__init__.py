"""What each operation means for each type. These take operands, and never see syntax."""
