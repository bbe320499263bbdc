"""What each line of an EPD suite asks of an engine."""

import re
from dataclasses import dataclass
from pathlib import Path

from tabiya.engine.results import SearchResult
from tabiya.formats.epd import EpdRecord, scan_epd
from tabiya.formats.faults import BadRecord, Fault, FaultLog, excerpt
from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError

MOST_TASKS = 200_000

_MATE = re.compile(r"#?([-+]?\d{1,4})")
_POINTS = re.compile(r"\d{1,6}")
_AWARD = re.compile(r"(\S+)=(\d{1,6})")


@dataclass(frozen=True, slots=True)
class SuitePosition:
    line: int
    name: str
    fen: str
    best: tuple[Move, ...]
    avoided: tuple[Move, ...]
    mate: int | None
    """Moves to mate, negative for the side that is mated."""
    points: dict[Move, int]

    def is_solved_by(self, result: SearchResult) -> bool:
        """All of ``bm``, ``am`` and ``dm`` must hold. With STS points alone, the move must be the top scorer."""
        if self.mate and not 0 < (result.mate or 0) / self.mate <= 1:
            return False
        if self.points and not (self.best or self.avoided or self.mate):
            return self.points_for(result) == max(self.points.values())
        return result.move not in self.avoided and (not self.best or result.move in self.best)

    def points_for(self, result: SearchResult) -> int:
        return self.points.get(result.pv[0], 0)


def read_tasks(path: Path | str, game: Game) -> tuple[list[SuitePosition], list[Fault]]:
    """Also returns the lines that were skipped, each of which is a warning. Having no task is an error."""
    log, tasks, skipped = FaultLog(path), list[SuitePosition](), list[Fault]()
    for record in scan_epd(path, game):
        if len(tasks) + len(skipped) == MOST_TASKS:
            raise InputError(f"{path}, line {record.line}: a suite holds at most {MOST_TASKS:,} positions")
        try:
            tasks.append(_read_task(record))
        except InputError as error:
            skipped.append(error.fault if isinstance(error, BadRecord) else Fault(record.line, str(error)))
            log.skip(skipped[-1])
    log.finish(len(tasks), "test position")
    return tasks, skipped


def _read_task(record: EpdRecord) -> SuitePosition:
    board, best_text = record.board(), record.operand("bm") or ""
    if not any(True for _ in board.legal_moves):
        raise InputError("there is no legal move")
    # Mate collections write a distance as "bm #3".
    is_distance = best_text.startswith("#")
    best, avoided = () if is_distance else tuple(record.moves("bm")), tuple(record.moves("am"))
    mate, points = _read_mate(best_text if is_distance else record.operand("dm")), _read_points(record, board)
    if not (best or avoided or mate or points):
        raise InputError("it has no bm, am, dm or points")
    return SuitePosition(
        record.line, record.operand("id") or f"line {record.line}", board.fen(), best, avoided, mate, points
    )


def _read_mate(text: str | None) -> int | None:
    if text is None:
        return None
    if not (match := _MATE.fullmatch(text)) or not int(match[1]):
        raise InputError(f"{excerpt(text)} is not a number of moves to mate")
    return int(match[1])


def _read_points(record: EpdRecord, board: Board) -> dict[Move, int]:
    """The Strategic Test Suite's: c8 for the moves of c9 or c7, or else c0 as "f5=10, Bf2=3"."""
    numbers, words = (record.operand("c8") or "").split(), (record.operand("c9") or record.operand("c7") or "").split()
    if numbers and len(numbers) == len(words) and all(map(_POINTS.fullmatch, numbers)):
        awards = list(zip(words, numbers, strict=True))
    else:
        matches = [_AWARD.fullmatch(word) for word in (record.operand("c0") or "").replace(",", " ").split()]
        awards = [(match[1], match[2]) for match in matches if match] if all(matches) else []
    points = {}
    for word, number in awards:
        try:
            points[record.game.parse_pgn_move(board, word)] = int(number)
        except InputError:
            # These operations are free comments, so one that names no move here earns nothing.
            continue
    return points
