"""Checks of one game. Each gives the first thing that is wrong, if any."""

from collections.abc import Sequence
from itertools import zip_longest

from tabiya.config.models.rules import DrawRules
from tabiya.experiments.verification.findings import Finding
from tabiya.games import Board, Game, Outcome, game_for
from tabiya.play.adjudication import adjudicate
from tabiya.play.jobs import Rules
from tabiya.sessions.generation import GeneratedGame
from tabiya.sessions.records import GameRecord, Opening, PlayedMove, Termination, push_stored_move

_CHOSEN_BY = {True: "a random move", False: "a searched move"}
_END = "the end of the game"


def compare_openings(stored: Opening, drawn: Opening | None) -> Finding | None:
    if drawn is not None and stored[:2] == drawn[:2]:
        return None
    return Finding("opening", _opening_text(stored), f"the seed's, {_opening_text(drawn) if drawn else 'another'}")


def compare_games(stored: GameRecord, again: GameRecord) -> Finding | None:
    """Times aside. Another move is named ahead of any earlier score or node count that differs."""
    for ply, (old_move, new_move) in enumerate(zip_longest(stored.uci_moves, again.uci_moves, fillvalue=_END), 1):
        if old_move != new_move:
            return Finding("move", old_move, new_move, ply)
    if finding := compare_openings(stored.opening, again.opening):
        return finding
    if (stored.outcome, stored.termination) != (again.outcome, again.termination):
        old_ending, new_ending = (f"{_ending(each.outcome)} ({each.termination})" for each in (stored, again))
        return Finding("result", old_ending, new_ending)
    for ply, (old, new) in enumerate(zip(stored.moves, again.moves, strict=True), len(stored.opening.moves) + 1):
        if old._replace(seconds=0, names=()) != new._replace(seconds=0, names=()):
            return Finding("search", _search_text(old), _search_text(new), ply)
    return None


def compare_generated(game: Game, stored: GeneratedGame, again: GeneratedGame) -> Finding | None:
    if finding := compare_games(stored.record(game), again.record(game)):
        return finding
    for ply, (old, new) in enumerate(zip(stored.scored.is_random, again.scored.is_random, strict=True), 1):
        if old != new:
            return Finding("search", _CHOSEN_BY[bool(old)], _CHOSEN_BY[bool(new)], ply)
    return None


def check_ending(game: Game, draw_rules: DrawRules, record: GameRecord) -> Finding | None:
    """The moves are legal, and a game that they win has that result."""
    board = game.board(record.opening.fen)
    for ply, move in enumerate(record.uci_moves, 1):
        try:
            push_stored_move(game, board, move)
        except ValueError:
            return Finding("move", move, "a legal move", ply)
    outcome = game.outcome(board, draw_rules)
    if outcome is not None and outcome.winner not in (None, record.outcome.winner):
        return Finding("result", _ending(record.outcome), _ending(outcome))
    return None


def check_rules(rules: Rules, record: GameRecord) -> Finding | None:
    """Besides, the game ends where and how the referee would end it, given its stored scores."""
    game = game_for(rules)
    if finding := check_ending(game, rules.draw_rules, record):
        return finding
    board = record.opening.board(game)
    for index, played in enumerate(record.moves):
        if ending := _verdict(rules, board, record.moves[:index]):
            return Finding("move", played.move, f"{_END}, {_ending(ending)}", len(board.move_stack) + 1)
        board.push(game.move_from_uci(played.move))
    if expected := _verdict(rules, board, record.moves):
        return None if expected == record.outcome else Finding("result", _ending(record.outcome), _ending(expected))
    # Only a forfeit or a resignation is left.
    is_drawn = record.termination is Termination.TIME_FORFEIT and not game.can_win(board, not board.turn)
    expected = Outcome(None if is_drawn else not board.turn, "the forfeit or resignation of the side to move")
    is_right = expected.winner == record.outcome.winner
    return None if is_right else Finding("result", _ending(record.outcome), _ending(expected))


def check_totals(record: GameRecord, digest: int) -> Finding | None:
    """The statistics are made from a game's row of results, so that must agree with its moves."""
    if digest != record.digest():
        return Finding("totals", "moves and a result that do not match their checksum", "a match")
    efforts = (record.white_effort, record.black_effort)[:: 1 if record.opening.turn else -1]
    for effort, moves in zip(efforts, (record.moves[::2], record.moves[1::2]), strict=True):
        searched = [move for move in moves if not move.book]
        sums = len(searched), sum(move.depth for move in searched), sum(move.nodes for move in searched)
        if effort[:3] != sums:
            return Finding("totals", f"{effort[:3]} as a side's searched moves, depth and nodes", str(sums))
    return None


def _verdict(rules: Rules, board: Board, moves: Sequence[PlayedMove]) -> Outcome | None:
    return game_for(rules).outcome(board, rules.draw_rules) or adjudicate(rules, board, moves)


def _ending(outcome: Outcome) -> str:
    return f"{outcome.result} by {outcome.reason}"


def _opening_text(opening: Opening) -> str:
    return " ".join([opening.fen or "", *opening.moves]).strip() or "the starting position"


def _search_text(played: PlayedMove) -> str:
    if played.book:
        return f"a book move ({played.book})"
    mate = "" if played.mate is None else f" (mate {played.mate})"
    effort = f" at depth {played.depth} after {played.nodes:,} nodes" if played.nodes else ""
    return f"{played.centipawns} centipawns{mate}{effort}"
