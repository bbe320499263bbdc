"""The state of a game as a picture or as text, for the screen and the line mode alike."""

import math
from collections import Counter
from collections.abc import Mapping

from tabiya.config.models.ui import BoardView
from tabiya.formats.numbering import move_number
from tabiya.formats.pgn_writer import format_game
from tabiya.terminal import conditions, thoughts
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing import Highlight, Look, Scene


def look_of(controller: Controller, coloured: bool) -> Look:
    play, options = controller.config.play, controller.config.io_options.ui_options
    return Look(
        perspective=play.view is BoardView.PERSPECTIVE,
        flipped=controller.flipped,
        coloured=coloured,
        figurines=play.figurines,
        magnification=options.board_magnification,
        scheme=options.colour_scheme,
        notation=options.move_notation,
    )


def scene_of(controller: Controller, marks: Mapping[int, Highlight] | None = None) -> Scene:
    game, board = controller.game, controller.board
    if controller.editor:
        return Scene(game, dict(controller.editor.pieces), marks or {})
    hidden = {side.turn for side in controller.config.play.blindfold}
    pieces = {square: letter for square, letter in game.pieces(board).items() if letter.isupper() not in hidden}
    shown = {
        square: Highlight.LAST_MOVE for move in board.move_stack[-1:] for square in (move.from_square, move.to_square)
    }
    if board.is_check():
        shown |= {square: Highlight.ATTACKED for square, letter in pieces.items() if letter == "kK"[board.turn]}
    return Scene(game, pieces, {**shown, **(controller.aside.marks if controller.aside else {}), **(marks or {})})


def surplus(controller: Controller, side: bool) -> str:
    """The pieces that a side has more of than the other."""
    game, play = controller.game, controller.config.play
    counts = Counter(() if play.blindfold else game.pieces(controller.board).values())
    own = [letter.upper() if side else letter for letter in reversed(list(game.piece_names))]
    extra = "".join(letter * (counts[letter] - counts[letter.swapcase()]) for letter in own)
    return extra and "+" + "".join(game.figurines[letter] if play.figurines else letter for letter in extra)


def state_of(controller: Controller) -> str:
    """What is going on, in a few words."""
    side = controller.game.side_names[(controller.editor or controller.board).turn]
    if controller.editor:
        return f"Editing: {side} to move, move {controller.editor.move_number}"
    if controller.task:
        return f"{controller.task.label}..."
    if controller.outcome:
        return controller.describe(controller.outcome)
    if controller.teaching:
        return f"Teaching: make {side}'s move"
    state = f"{side} to move{', in check' if controller.board.is_check() else ''}"
    if not controller.is_at_end:
        return f"Ply {controller.cursor} of {len(controller.record.moves)}: {state}"
    return f"Paused: {state}" if controller.paused else state


def clock_texts(controller: Controller) -> dict[bool, str]:
    texts = {}
    for side, clock in controller.clocks().items():
        seconds = conditions.reading(clock)
        minutes, second = divmod(math.ceil(seconds) if clock.time_control.forfeits else int(seconds), 60)
        texts[side] = f"{minutes // 60}:{minutes % 60:02}:{second:02}"
    return texts


def clocks_text(controller: Controller) -> str:
    names, texts = controller.names(), clock_texts(controller)
    meaning = "left" if controller.clocks()[True].time_control.forfeits else "used"
    sides = (f"{controller.game.side_names[side]}: {names[side]}, {texts[side]} {meaning}" for side in texts)
    return "\n".join([*sides, f"Limits: {conditions.describe_limits(controller.config)}"])


def move_rows(controller: Controller) -> list[tuple[int, dict[bool, tuple[int, str]]]]:
    """Each move's number, and for each side the plies played once its move is made, with that move's text."""
    game, start = controller.game, controller.board.root()
    moves = [game.move_from_uci(played.move) for played in controller.record.moves]
    rows: dict[int, dict[bool, tuple[int, str]]] = {}
    for index, text in enumerate(game.format_line(start, moves, controller.notation)):
        ply = start.ply() + index
        rows.setdefault(move_number(ply), {})[ply % 2 == 0] = (index + 1, text)
    return list(rows.items())


def moves_text(controller: Controller) -> str:
    lines = (
        f"{number}. {' '.join(row[side][1] if side in row else '...' if side else '' for side in (True, False))}"
        for number, row in move_rows(controller)
    )
    return "\n".join(map(str.rstrip, lines)) or "No moves yet."


def pgn_text(controller: Controller) -> str:
    game, record, names = controller.game, controller.record, controller.names()
    board = record.board(game)
    ending = record.ending or game.outcome(board, controller.config.draw_rules)
    tags = record.pgn_tags(game, names)
    control = conditions.time_control_of(controller.config)
    if control and control.forfeits and record.tags is None:
        tags["TimeControl"] = control.pgn_tag()
    return format_game(game, board, tags, ending.result if ending else "*", annotations=record.annotations)


def thinking_lines(controller: Controller) -> dict[str, str]:
    thought = controller.thinker.thought()
    return thoughts.summarise(controller.config, controller.thinker.engine, thought) if thought else {}


def thinking_text(controller: Controller) -> str:
    lines = ({"Opening": controller.opening} if controller.opening else {}) | thinking_lines(controller)
    return "\n".join(f"{label}: {text}" for label, text in lines.items()) or "The engine has not thought yet."


def game_text(controller: Controller) -> str:
    number = controller.archive.number(controller.record)
    heading = f"Game {number} in {controller.archive.path}" if number else controller.record.origin.capitalize()
    opening = [f"Opening: {controller.opening}"] if controller.opening else []
    return "\n".join([heading, clocks_text(controller), *opening, moves_text(controller), state_of(controller)])
