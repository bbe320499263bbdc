"""Syzygy endgame tables: for adjudication, at the root, and inside the search. ``kernel/syzygy/`` reads them."""
