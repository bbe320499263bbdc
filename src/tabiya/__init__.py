"""Tabiya's public interface, whose names are in ``__init__.pyi``. Everything else is internal.

Each name is imported on first use, so that ``import tabiya`` loads no large library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
