"""The compiled code, and the means to build and load it."""
