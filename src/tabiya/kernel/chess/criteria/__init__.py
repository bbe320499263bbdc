"""The criteria of the chess evaluation, a module each."""
