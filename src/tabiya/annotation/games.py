"""A game with a verdict on each move, and those verdicts in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabiya.annotation.sources import SourceGame
from tabiya.annotation.verdicts import Curve, PlayerTotals, Verdict, expected_result
from tabiya.config.models.ui import MoveNotation
from tabiya.engine.results import Line
from tabiya.exports.evaluations import ScoreAfter, score_after
from tabiya.formats.json_data import json_of
from tabiya.formats.numbering import numbered_move
from tabiya.games import Board, Game, Move

SIDES = (True, False)
LONGEST_LINE = 10
"""Plies of a line that are shown. The far end of a PV is the least reliable part."""


class JudgedPly(NamedTuple):
    board: Board
    """The position before the move."""
    move: Move
    verdict: Verdict | None

    @property
    def score(self) -> ScoreAfter | None:
        line = self.verdict.played if self.verdict else None
        return score_after(line.centipawns, line.mate, self.board.turn) if line else None


@dataclass(frozen=True)
class AnnotatedGame:
    source: SourceGame = field(repr=False)
    verdicts: tuple[Verdict | None, ...] = field(repr=False)
    """One for each ply. None for a null move, a batch's given opening, and a move that a program gave no score."""
    notation: MoveNotation

    @property
    def game(self) -> Game:
        return self.source.raw.game

    @property
    def number(self) -> int:
        return self.source.number

    @property
    def tags(self) -> dict[str, str]:
        return self.source.raw.tags

    @property
    def result(self) -> str:
        return self.source.raw.result

    @property
    def players(self) -> tuple[PlayerTotals, ...]:
        """White's or Red's totals, and then Black's."""
        return tuple(PlayerTotals.of(self.name(side), self.verdicts_of(side)) for side in SIDES)

    def name(self, side: bool) -> str:
        """The player's, or else the side's. Programs made for chess call Red White."""
        own = self.game.side_names[side]
        name = (self.source.raw.tag(own) or self.source.raw.tag("White" if side else "Black") or "").strip()
        return own if name in ("", "?") else name

    def verdicts_of(self, side: bool) -> list[Verdict]:
        first = int(self.source.raw.play(0).turn != side)
        return [verdict for verdict in self.verdicts[first::2] if verdict]

    def plies(self) -> Iterator[JudgedPly]:
        board = self.source.board.root()
        for move, verdict in zip(self.source.board.move_stack, self.verdicts, strict=True):
            yield JudgedPly(board.copy(stack=False), move, verdict)
            board.push(move)

    def written(self, board: Board, moves: Sequence[Move]) -> list[str]:
        return self.game.format_line(board, moves[:LONGEST_LINE], self.notation)

    def heading(self, ply: JudgedPly) -> str:
        """``12... Nf6??``."""
        symbol = ply.verdict.mark.symbol if ply.verdict and ply.verdict.mark else ""
        return numbered_move(ply.board.ply(), self.written(ply.board, [ply.move])[0] + symbol)

    def remark(self, ply: JudgedPly) -> str:
        """Why a move is marked; empty if it is not."""
        board, _, verdict = ply
        if verdict is None or verdict.mark is None:
            return ""
        side, better = self.game.side_names[board.turn], self.written(board, verdict.best.pv[:1])[0]
        before, after = (f"{expected_result(line, verdict.curve):.0%}" for line in (verdict.best, verdict.played))
        words = [f"{verdict.mark.name.capitalize()}: {side}'s expected result falls from {before} to {after}."]
        if (mate := verdict.played.mate) and mate < 0:
            words.append(f"It allows mate in {-mate}.")
        mates = f" mates in {mate}" if (mate := verdict.best.mate) and mate > 0 else " is better"
        words.append(f"{better}{mates}.")
        if verdict.criteria:
            changes = (f"{name} {centipawns / 100:+.2f}" for name, centipawns in verdict.criteria.items())
            words.append(f"For {side}: {', '.join(changes)}.")
        return " ".join(words)

    def to_json(self) -> dict[str, object]:
        moves = [_move_json(number, ply) for number, ply in enumerate(self.plies(), 1)]
        return json_of(self, "number", "tags", "result", "players", moves=moves)


def _move_json(number: int, ply: JudgedPly) -> dict[str, object]:
    verdict = ply.verdict
    return {
        "ply": number,
        "side": "white" if ply.board.turn else "black",
        "move": ply.move.uci(),
        "mark": verdict.mark.name if verdict and verdict.mark else None,
        "loss": verdict and verdict.loss,
        "played": verdict and _line_json(verdict.played, verdict.curve),
        "best": verdict and _line_json(verdict.best, verdict.curve),
        "criteria": dict(verdict.criteria) if verdict else {},
    }


def _line_json(line: Line, curve: Curve) -> dict[str, object]:
    return json_of(line, "pv", "centipawns", "mate", expected=expected_result(line, curve))
