"""The problem solver: a unit of its own, which proves and never estimates."""
