"""How to read a tree's moves."""

from tabiya.config.models.root import Config
from tabiya.config.models.ui import MoveNotation

_NOTATIONS = {
    MoveNotation.SMITH: "Smith notation: e4d5p goes from e4 to d5 and takes a pawn; c and C castle, E is en passant",
    MoveNotation.COORDINATE: "coordinates: e4d5 goes from e4 to d5",
    MoveNotation.ICCF_NUMERIC: "ICCF numbers, a file and a rank for each square: 5445 goes from e4 to d5",
    MoveNotation.SAN: "standard algebraic notation: Nxd5 is a knight that captures on d5",
    MoveNotation.ICCS: "ICCS: H2-E2 goes from h2 to e2, with files from Red's left and ranks from Red's 0",
    MoveNotation.WXF: "WXF: C2=5 is the cannon going across from its player's file 2 to 5; + advances, - retreats",
    MoveNotation.CHINESE: "Chinese notation: 炮二平五 is the cannon going from file 2 to 5; 进 advances, 退 retreats",
}


def notation_legend(config: Config) -> str:
    return f"Moves are in {_NOTATIONS[config.io_options.ui_options.move_notation]}."
