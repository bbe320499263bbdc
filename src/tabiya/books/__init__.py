"""The opening index and the moves that the user teaches."""
