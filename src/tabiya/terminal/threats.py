"""Which pieces are attacked, and what can be done about each."""

from dataclasses import dataclass

from tabiya.config.models.ui import MoveNotation
from tabiya.games import Board, Game, Move
from tabiya.games.setup import after_pass
from tabiya.support.errors import InputError
from tabiya.terminal.drawing import Highlight


@dataclass(frozen=True)
class Threat:
    square: int
    attackers: tuple[int, ...]
    between: tuple[int, ...]
    defenders: tuple[int, ...]
    answers: dict[str, list[str]] | None
    """Captures, blocks, defences and escapes. None when the other side is in check, and so cannot be made to pass."""


def find_threats(game: Game, board: Board, notation: MoveNotation) -> list[Threat]:
    """The side to move's pieces come first. The other side's answers are those that it would have on its turn."""
    pieces = game.pieces(board)
    in_passing = _captures_in_passing(game, board)
    threats = []
    for side, position in ((board.turn, board.copy(stack=False)), (not board.turn, _after_passing(game, board))):
        for square in sorted(square for square, letter in pieces.items() if letter.isupper() == side):
            direct = game.attackers(board, not side, square)
            if attackers := sorted([*direct, *in_passing.get(square, [])]):
                between = sorted({passed for origin in direct for passed in game.between(origin, square)})
                defenders = [] if _is_king(pieces[square]) else sorted(game.attackers(board, side, square))
                answers = None if position is None else _answers(game, position, square, notation)
                threats.append(Threat(square, tuple(attackers), tuple(between), tuple(defenders), answers))
    return threats


def mark_threats(threats: list[Threat]) -> dict[int, Highlight]:
    marks = {square: Highlight.BETWEEN for threat in threats for square in threat.between}
    marks |= {square: Highlight.ATTACKER for threat in threats for square in threat.attackers}
    return marks | {threat.square: Highlight.ATTACKED for threat in threats}


def describe_threat(game: Game, board: Board, threat: Threat) -> str:
    pieces = game.pieces(board)

    def named(squares: tuple[int, ...]) -> str:
        return ", ".join(f"{game.piece_names[pieces[each].lower()]} {game.square_name(each)}" for each in squares)

    owner = game.side_names[pieces[threat.square].isupper()]
    details = {
        "attacked by": named(threat.attackers),
        "between": " ".join(map(game.square_name, threat.between)),
        "defended by": named(threat.defenders),
        **{kind: " ".join(moves) or "none" for kind, moves in (threat.answers or {}).items()},
    }
    lines = [f"  {label}: {text}" for label, text in details.items() if text]
    return "\n".join([f"{owner}'s {named((threat.square,))}", *lines])


def _is_king(letter: str) -> bool:
    return letter.lower() == "k"


def _after_passing(game: Game, board: Board) -> Board | None:
    try:
        return after_pass(game, board)
    except InputError:
        return None


def _pieces_after(game: Game, board: Board, move: Move) -> dict[int, str]:
    after = board.copy(stack=False)
    after.push(move)
    return game.pieces(after)


def _captures_in_passing(game: Game, board: Board) -> dict[int, list[int]]:
    """Captures such as en passant, whose victim is not on the target square, so that `Game.attackers` misses them."""
    pieces = game.pieces(board)
    attackers: dict[int, list[int]] = {}
    for move in board.legal_moves:
        if move.to_square not in pieces and board.is_capture(move):
            [victim] = pieces.keys() - _pieces_after(game, board, move).keys() - {move.from_square}
            attackers.setdefault(victim, []).append(move.from_square)
    return attackers


def _answers(game: Game, board: Board, square: int, notation: MoveNotation) -> dict[str, list[str]]:
    side, pieces = board.turn, game.pieces(board)
    attackers = set(game.attackers(board, not side, square))
    defenders = set(game.attackers(board, side, square))
    answers: dict[str, list[str]] = {"captures": [], "blocks": [], "defences": [], "escapes": []}
    for move in list(board.legal_moves):
        text = game.format_move(board, move, notation)
        board.push(move)
        after = game.pieces(board)
        if any(after.get(attacker) != pieces[attacker] for attacker in attackers):
            answers["captures"].append(text)
        elif square not in after:
            if move.from_square == square and not game.attackers(board, not side, move.to_square):
                answers["escapes"].append(text)
        elif attackers - set(game.attackers(board, not side, square)):
            answers["blocks"].append(text)
        elif not _is_king(pieces[square]) and len(game.attackers(board, side, square)) > len(defenders):
            answers["defences"].append(text)
        board.pop()
    return answers
