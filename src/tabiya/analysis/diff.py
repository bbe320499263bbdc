"""How two configurations differ: in their keys, and in what they make of one position."""

import logging
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from typing import Any

from tabiya.analysis.explaining import search_json
from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import SearcherPool
from tabiya.analysis.wording import game_over_text, line_text, score_text, table
from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.engine.limits import Limits
from tabiya.engine.results import Line, SearchResult
from tabiya.experiments.changes import brief, differences
from tabiya.formats.json_data import json_of
from tabiya.games import Board, Move, game_for
from tabiya.players.searchers import Searcher
from tabiya.support.errors import InputError, argument
from tabiya.support.text import printable

_MOST_CELLS = 8
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class KeyDifference:
    key: str
    first: Any
    second: Any


@dataclass(frozen=True)
class CriterionShares:
    """In centipawns for the side to move. An outside program has none."""

    name: str
    first: float | None
    second: float | None


@dataclass(frozen=True)
class MoveScores:
    """In centipawns for the side to move, or None where a program gave no score."""

    move: str
    first: float | None
    second: float | None
    first_mate: int | None
    second_mate: int | None


@dataclass(frozen=True)
class PlayerDiff:
    names: tuple[str, str]
    keys: tuple[KeyDifference, ...]
    criteria: tuple[CriterionShares, ...] = ()
    """The one on which they disagree most comes first."""
    moves: tuple[MoveScores, ...] = ()
    """The first's best move, and then the second's if it is another."""
    searches: tuple[SearchResult, ...] = ()
    board: Board | None = field(default=None, repr=False)
    config: Config | None = field(default=None, repr=False)
    """The first, whose notation is used."""

    def to_json(self) -> dict[str, object]:
        config, board = self.config, self.board
        searches = [search_json(config, board, each) for each in self.searches] if config and board else []
        return json_of(self, "names", "keys", "criteria", "moves", searches=searches, fen=board and board.fen())

    def describe(self) -> str:
        keys = [line for each in self.keys for line in _key_lines(each.key, each.first, each.second)]
        parts = [[printable(" -> ".join(self.names)), *keys] if keys else ["No key differs."]]
        if self.config and self.board:
            parts += [self._criteria_lines(self.config, self.board), *self._search_lines(self.config, self.board)]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _criteria_lines(self, config: Config, board: Board) -> list[str]:
        if not self.criteria:
            return []
        firsts, seconds = zip(*((each.first, each.second) for each in self.criteria), strict=True)
        total = CriterionShares("total", *(None if None in shares else sum(shares) for shares in (firsts, seconds)))
        rows = [[f"centipawns for {game_for(config).side_names[board.turn]}", *self.names, "difference"]]
        for each in (*(each for each in self.criteria if each.first or each.second), total):
            gap = None if each.first is None or each.second is None else each.second - each.first
            rows.append([each.name, *map(_score_cell, (each.first, each.second, gap))])
        return table(rows, "<>>>")

    def _search_lines(self, config: Config, board: Board) -> list[list[str]]:
        lines = [["search", "depth", "nodes", "score", "best line"]]
        for name, found in zip(self.names, self.searches, strict=True):
            score = _score_cell(found.centipawns, found.mate)
            lines.append([name, str(found.depth), f"{found.nodes:,}", score, line_text(config, board, found.pv)])
        moves = [["score of", *self.names]]
        for each in self.moves:
            text = line_text(config, board, [game_for(config).move_from_uci(each.move)])
            moves.append([text, _score_cell(each.first, each.first_mate), _score_cell(each.second, each.second_mate)])
        return [table(lines, "<>>><"), table(moves, "<>>") if len(self.moves) > 1 else ["Both choose the same move."]]


def _score_cell(centipawns: float | None, mate: int | None = None) -> str:
    return "" if centipawns is None else score_text(centipawns, mate)


def _key_lines(key: str, first: Any, second: Any) -> list[str]:
    """A table that differs in a few cells is shown by those, under the paths that ``--set`` takes."""
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        cells = [(f"{key}.{index}", a, b) for index, (a, b) in enumerate(zip(first, second, strict=True)) if a != b]
        if len(cells) <= _MOST_CELLS:
            return [line for cell in cells for line in _key_lines(*cell)]
    return [printable(f"  {key}: {brief(first)} -> {brief(second)}")]


def diff(
    first: Config,
    second: Config,
    board: Board | None = None,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    names: tuple[str, str] = ("first", "second"),
) -> PlayerDiff:
    """Given a board or a limit, both also search: from cleared tables, without the books, by default from the start."""
    flags = LimitFlags(depth, nodes, seconds)
    keys = tuple(KeyDifference(*each) for each in differences(dump_config(first), dump_config(second)))
    if board is None and flags == LimitFlags():
        return PlayerDiff(names, keys)
    game, other_game = game_for(first), game_for(second)
    if game.title != other_game.title:
        raise InputError(f"{names[0]} plays {game.title} and {names[1]} {other_game.title}, so they share no position")
    board = board.copy() if board else game.board()
    if over := game_over_text(first, board) or game_over_text(second, board):
        raise InputError(f"{over} Give a position with a move to choose.")
    with ExitStack() as stack:
        searchers = [stack.enter_context(closing(SearcherPool(config))).first for config in (first, second)]
        limits = [flags.limits(searcher, board) for searcher in searchers]
        if any(each.is_endless for each in limits):
            raise InputError(f"the time control is infinite, so give {argument('depth')}, or another limit")
        searches = [each.start(board, own).finish() for each, own in zip(searchers, limits, strict=True)]
        moves = []
        for move in dict.fromkeys(found.pv[0] for found in searches):
            lines = [_line_of(move, board, *each) for each in zip(searchers, searches, limits, strict=True)]
            scores = [line.centipawns if line else None for line in lines]
            mates = [line.mate if line else None for line in lines]
            moves.append(MoveScores(move.uci(), scores[0], scores[1], mates[0], mates[1]))
        return PlayerDiff(names, keys, _criteria(searchers, board), tuple(moves), tuple(searches), board, first)


def _line_of(move: Move, board: Board, searcher: Searcher, found: SearchResult, limits: Limits) -> Line | None:
    """The other's move is searched alone, to the depth that this player reached with its own."""
    if move != found.move:
        searcher.new_game()
        alone = replace(Limits(found.depth) if found.depth else limits, root_moves=(move,))
        try:
            found = searcher.start(board, alone).finish()
        except InputError as error:  # Not every program can be held to one move.
            _LOG.warning("%s, so it has no score for %s", error, move.uci())
            return None
    return found.lines[0] if found.lines else None


def _criteria(searchers: list[Searcher], board: Board) -> tuple[CriterionShares, ...]:
    shares = [each.own_engine.evaluate(board).criteria if each.own_engine else None for each in searchers]
    rows = []
    for name in dict.fromkeys(name for each in shares for name in each or ()):
        values = (None if each is None else each[name].centipawns if name in each else 0.0 for each in shares)
        rows.append(CriterionShares(name, *values))
    return tuple(sorted(rows, key=lambda row: -abs((row.first or 0) - (row.second or 0))))
