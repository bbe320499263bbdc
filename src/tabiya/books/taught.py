"""The file of taught moves: EPD under a heading. Editing it leaves the user's own comments and other lines alone."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabiya.formats.epd import parse_epd
from tabiya.formats.text import read_lines
from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError
from tabiya.support.files import write_atomically
from tabiya.support.locks import taking_turns

FORMAT = 1
_HEADING = re.compile(r"#\s*Tabiya taught moves, format (\d{1,9}), ([a-z]+)")


@dataclass(frozen=True)
class Lesson:
    board: Board
    move: Move


class TaughtMoves:
    """At most one move for each position. Where a file gives two, the later counts."""

    def __init__(self, game: Game, lines: Iterable[str] = (), source: str = "the taught moves") -> None:
        self._game, self._source = game, source
        self._lines: dict[int, str] = dict(enumerate(lines, 1))
        self._line_numbers: dict[int, list[int]] = {}
        self.lessons: dict[int, Lesson] = {}
        """By position key."""
        self._check_heading()
        for record in parse_epd(self._lines.values(), game, source):
            moves = record.moves("bm")
            if len(moves) != 1 or not moves[0]:
                raise InputError(f"{source}, line {record.line}: the position needs one move, as in 'bm e4;'")
            self._note(Lesson(record.board(), moves[0]), record.line)

    @classmethod
    def read(cls, path: Path, game: Game) -> "TaughtMoves":
        """A file that does not exist yet holds no moves."""
        return cls(game, read_lines(path) if os.path.exists(path) else (), str(path))

    def to_text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines.values())

    def add(self, board: Board, move: Move) -> None:
        if not board.is_legal(move):
            raise InputError(f"{move.uci()} is illegal in {board.fen()}")
        self.remove(board)
        number = next(reversed(self._lines)) + 1
        position = " ".join(board.fen().split()[:4])
        self._lines[number] = f"{position} bm {self._game.format_move(board, move, self._game.pgn_notation)};"
        self._note(Lesson(board.copy(stack=False), move), number)

    def remove(self, board: Board) -> Lesson | None:
        key = self._game.position_key(board)
        for number in self._line_numbers.pop(key, ()):
            del self._lines[number]
        return self.lessons.pop(key, None)

    def _note(self, lesson: Lesson, line_number: int) -> None:
        key = self._game.position_key(lesson.board)
        self.lessons[key] = lesson
        self._line_numbers.setdefault(key, []).append(line_number)

    def _check_heading(self) -> None:
        heading = f"# Tabiya taught moves, format {FORMAT}, {self._game.name}"
        lines = [" ".join(line.split()) for line in self._lines.values() if line.strip()]
        found = next(filter(None, map(_HEADING.match, lines)), None)
        if not lines:
            self._lines = {1: heading}
        elif not found:
            raise InputError(f"{self._source}, line 1: not a file of taught moves, which starts with {heading!r}")
        elif int(found[1]) > FORMAT:
            raise InputError(f"{self._source}: it has format {found[1]}, which needs a newer Tabiya")
        elif found[2] != self._game.name:
            raise InputError(f"{self._source}: its moves are for {found[2]}, not {self._game.name}")


@contextmanager
def editing(path: Path, game: Game) -> Iterator[TaughtMoves]:
    """Read the file for the block to change. It is then written back, unless the block raised an error."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with taking_turns(path):  # So that two processes that teach at once lose nothing.
            taught = TaughtMoves.read(path, game)
            before = taught.to_text()
            yield taught
            if taught.to_text() != before:
                write_atomically(path, taught.to_text())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


def lessons_of_game(board: Board, side: bool) -> list[Lesson]:
    """The moves that one side played on the way to ``board``, as far as any null move."""
    position, lessons = board.root(), []
    for move in board.move_stack:
        if not move:
            break
        if position.turn == side:
            lessons.append(Lesson(position.copy(stack=False), move))
        position.push(move)
    return lessons
