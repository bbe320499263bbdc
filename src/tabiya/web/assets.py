"""What the HTML pages share: the board (``board.js`` and ``board.css``), and data that is safe inside a script."""

import json
from importlib.resources import files
from typing import Any

from tabiya.games import Game


def asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def board_data(game: Game) -> dict[str, Any]:
    """What ``new Board(element, data)`` needs to know of a game."""
    return {
        "files": game.files,
        "ranks": game.ranks,
        "river": game.river,
        "palaces": game.palaces,
        "squares": [game.square_name(square) for square in range(game.files * game.ranks)],
        "figurines": dict(game.figurines),
        "pieces": dict(game.piece_names),
        "sides": [game.side_names[True], game.side_names[False]],
    }


def script_json(data: object) -> str:
    """JSON in which no text can end the ``<script>`` element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
