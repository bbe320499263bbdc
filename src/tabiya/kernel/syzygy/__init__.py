"""Reads Syzygy endgame tables, whose format is Ronald de Man's. ``engine/syzygy/`` opens and checks the files."""
