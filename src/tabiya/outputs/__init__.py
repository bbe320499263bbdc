"""The guard on every file that a command or a function writes for the user."""

from tabiya.outputs.output import Output

__all__ = ["Output"]
