"""Chess, refereed by python-chess."""

from tabiya.games.chess.game import Chess

GAME = Chess()
