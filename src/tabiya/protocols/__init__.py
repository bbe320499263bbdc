"""The engine protocols: UCI, UCCI and xboard."""
