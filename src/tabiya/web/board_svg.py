"""A position as SVG, for pictures that run no script. It has the look of ``board.js``, through ``board.css``."""

from tabiya.games import Board, Game

CELL = 40


def board_definitions(game: Game) -> str:
    """The empty board and the men, which each position uses. Their ids differ by game, since pictures share pages."""
    men = (_man(game, letter) for kind in game.piece_names for letter in (kind.upper(), kind))
    empty = _squares(game) if game.river is None else _lines(game, game.river)
    return f'<g id="{game.name}-board" class="board">{empty}</g>{"".join(men)}'


def board_svg(game: Game, board: Board, move: str) -> str:
    """``move``, in UCI form, is highlighted. A square is `CELL` wide."""
    moved = [square for square in range(game.files * game.ranks) if game.square_name(square) in (move[:2], move[2:4])]
    men = (
        '<use href="#{}-{}" x="{}" y="{}"/>'.format(game.name, letter, *_centre(game, square))
        for square, letter in game.pieces(board).items()
    )
    marks = (_fill(game, square, "moved") for square in moved)
    return f'<g class="board"><title>{board.fen()}</title><use href="#{game.name}-board"/>{"".join([*marks, *men])}</g>'


def _man(game: Game, letter: str) -> str:
    side = "first" if letter.isupper() else "second"
    if game.river is None:
        # Both sides use the solid figurines, coloured by the style sheet. U+FE0E keeps the pawn from becoming an emoji.
        kind, shape = "figure", f"<text>{game.figurines[letter.lower()]}\ufe0e</text>"
    else:
        kind, shape = "disc", f'<circle r="{CELL * 0.46:g}"/><text>{game.figurines[letter]}</text>'
    return f'<g id="{game.name}-{letter}" class="board"><g class="{kind} {side}">{shape}</g></g>'


def _centre(game: Game, square: int) -> tuple[int, int]:
    rank, file = divmod(square, game.files)
    return file * CELL + CELL // 2, (game.ranks - rank) * CELL - CELL // 2


def _fill(game: Game, square: int, kind: str) -> str:
    x, y = (middle - CELL // 2 for middle in _centre(game, square))
    return f'<rect class="{kind}" x="{x}" y="{y}" width="{CELL}" height="{CELL}"/>'


def _squares(game: Game) -> str:
    squares = range(game.files * game.ranks)
    return "".join(
        _fill(game, square, "light" if sum(divmod(square, game.files)) % 2 else "dark") for square in squares
    )


def _lines(game: Game, river: int) -> str:
    files, ranks = game.files, game.ranks
    ends = [pair for low, high in game.palaces for pair in ((low, high), (low + 2, high - 2))]
    ends += [(rank * files, (rank + 1) * files - 1) for rank in range(ranks)]
    for file in range(files):
        bank = river if file in (0, files - 1) else river - 1
        ends += [(file, bank * files + file), (river * files + file, (ranks - 1) * files + file)]
    path = "".join("M{},{}L{},{}".format(*_centre(game, start), *_centre(game, end)) for start, end in ends)
    return f'<rect class="wood" width="{files * CELL}" height="{ranks * CELL}"/><path class="lines" d="{path}"/>'
