"""The parts of the kernel that are compiled apart, each for one game."""

UNITS = {"search": ("search", "selfplay", "syzygy"), "problems": ("problems",), "training": ("training",)}
"""The folders that each is made from, besides the game's. Its ``entries.py`` is in the folder of its own name."""

SEARCH_MODELS = tuple(f"../config/models/{name}.py" for name in ("search", "techniques", "search_numbers"))
"""The search's ``Settings`` record is laid out from these files, so they count among its sources."""
