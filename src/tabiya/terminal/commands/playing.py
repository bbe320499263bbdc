"""Commands that decide who moves, and how the engine chooses."""

from tabiya.config.models.search import DepthByColour
from tabiya.engine.results import SearchResult
from tabiya.games import Move, Outcome
from tabiya.support.errors import InputError
from tabiya.terminal import conditions
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing import Highlight
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.typed import parse_count, read_move


def describe_sides(controller: Controller) -> str:
    humans = controller.record.humans
    if len(humans) == 1:
        return f"You play {controller.game.side_names[next(iter(humans))]}."
    return "Two people play." if humans else "The engine plays itself."


def _seat(controller: Controller, humans: set[bool]) -> None:
    controller.interrupt()
    controller.record.humans, controller.games_to_play, controller.teaching = humans, 0, False
    controller.keep()
    controller.tell(NoteKind.NEWS, describe_sides(controller))


def _play_on(controller: Controller, humans: set[bool]) -> None:
    controller.require_playable()
    controller.branch()
    controller.paused = False
    _seat(controller, humans)


def go(controller: Controller) -> None:
    if not controller.is_engines_turn:
        _play_on(controller, {not controller.board.turn})
        if not controller.record.moves:
            controller.face_player()


def move_now(controller: Controller) -> None:
    if controller.task is None and controller.is_engines_turn:
        controller.think()
    if controller.task:
        controller.task.hurry()
    else:
        controller.tell(NoteKind.NEWS, "The engine is not thinking; :go makes it move.")


def stop(controller: Controller) -> None:
    controller.interrupt()
    controller.paused, controller.teaching, controller.games_to_play = True, False, 0
    controller.tell(NoteKind.NEWS, "Stopped, with the clocks. Make a move, or :continue.")


def swap(controller: Controller) -> None:
    depth = controller.config.search_options.search_depth
    if isinstance(depth, DepthByColour):
        swapped = {"searchDepth": {"white": depth.black, "black": depth.white}}
        controller.reconfigure({"searchOptions": conditions.limits_of(controller.config) | swapped})
    _seat(controller, {not side for side in controller.record.humans})
    controller.face_player()


def two_people(controller: Controller) -> None:
    _seat(controller, {True, False})


def self_play(controller: Controller, games: str) -> None:
    count = parse_count(games or "1", "the number of games")
    _play_on(controller, set())
    controller.games_to_play = count - 1


def hint(controller: Controller) -> None:
    def show(move: Move | None) -> None:
        assert move is not None
        marks = dict.fromkeys((move.from_square, move.to_square), Highlight.HINT)
        controller.tell(NoteKind.ASIDE, f"Hint: {controller.written(move)}", marks)

    def show_result(result: SearchResult) -> None:
        show(result.move)

    controller.require_human_turn()
    board, thinker = controller.board, controller.thinker
    is_weakened = controller.config.search_options.is_weakened
    if thinker.assumed and not (is_weakened or thinker.offers(board, controller.uses_book)):
        show(thinker.assumed)
        return
    limits = conditions.hint_limits(controller.config, controller.clocks(), board.turn)
    controller.start(lambda: thinker.choose("Finding a hint", board, limits, controller.uses_book, show_result))


def _engine_moved_last(controller: Controller) -> bool:
    return controller.cursor > 0 and (not controller.board.turn) not in controller.record.humans


def next_best(controller: Controller) -> None:
    if not _engine_moved_last(controller):
        raise InputError(":next replaces the engine's move, and the last move here is not the engine's")
    rejected = [*controller.rejected, controller.withdraw_last_move()]
    offers = [offer.move for offer in controller.thinker.offers(controller.board, controller.uses_book)]
    is_in_book = offers and controller.thinker.offers(controller.board, use_book=False) == []
    if set(offers if is_in_book else controller.board.legal_moves) <= set(rejected):
        controller.tell(NoteKind.REPLY, f"No more {'book ' if is_in_book else ''}moves: starting again from the first.")
        rejected = []
    controller.think(rejected)


def _takes_back_reply(controller: Controller) -> bool:
    """Teaching applies to the position before the engine's last move, or to this one if it is the engine's turn."""
    return _engine_moved_last(controller) and controller.board.turn in controller.record.humans


def teach(controller: Controller, text: str) -> None:
    board = controller.board.copy()
    if _takes_back_reply(controller):
        board.pop()
    else:
        controller.require_playable()
    move = read_move(controller.game, board, text, controller.notation) if text else None
    if _takes_back_reply(controller):
        controller.withdraw_last_move()
    controller.interrupt()
    controller.paused = controller.teaching = True
    if move:
        controller.play(move)
    else:
        controller.tell(NoteKind.REPLY, f"Make the move that {controller.game.side_names[board.turn]} should learn.")


def forget(controller: Controller) -> None:
    board = controller.board.copy()
    if _takes_back_reply(controller):
        board.pop()
    move = controller.thinker.book.forget(board)
    if move is None:
        raise InputError("no move has been taught in this position")
    controller.tell(NoteKind.REPLY, f"Forgot {controller.game.format_move(board, move, controller.notation)}.")


def _agree(controller: Controller, outcome: Outcome) -> None:
    controller.require_playable()
    controller.branch()
    controller.games_to_play = 0
    controller.end(outcome)


def resign(controller: Controller) -> None:
    humans = controller.record.humans
    loser = next(iter(humans)) if len(humans) == 1 else controller.board.turn
    _agree(controller, Outcome(not loser, "resignation"))


def draw(controller: Controller) -> None:
    _agree(controller, Outcome(None, "agreement"))


COMMANDS = (
    PlayCommand("go", "", "The engine takes the side to move.", go),
    PlayCommand("now", "", "The engine plays the best move that it has found.", move_now),
    PlayCommand("stop", "", "Stop the engine, the clocks, a replay or a solution.", stop),
    PlayCommand("hint", "", "Suggest a move.", hint),
    PlayCommand("next", "", "The engine plays its next best, or next book, move.", next_best),
    PlayCommand("teach", "[MOVE]", "Make the engine's move for it; it learns that move.", teach),
    PlayCommand("forget", "", "Unlearn the taught move.", forget),
    PlayCommand("swap", "", "Change sides with the engine.", swap),
    PlayCommand("twoPeople", "", "People move for both sides.", two_people),
    PlayCommand("selfPlay", "[GAMES]", "The engine moves for both sides.", self_play),
    PlayCommand("resign", "", "Give up the game.", resign),
    PlayCommand("draw", "", "End the game as an agreed draw.", draw),
)
