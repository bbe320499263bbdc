"""Tabiya's public interface. Everything that is not in ``__all__`` is internal."""

from tabiya.errors import InputError, TabiyaError
from tabiya.version import __version__

__all__ = ["InputError", "TabiyaError", "__version__"]
