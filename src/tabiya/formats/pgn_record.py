"""A game as its file gives it, before any move has been played."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from tabiya.formats.faults import BadRecord, Fault, excerpt
from tabiya.formats.pgn_words import RESULTS
from tabiya.games.base import Board, Game, Move, Replay
from tabiya.support.errors import InputError

MAXIMUM_MOVES = 50_000
MAXIMUM_NESTING = 100


@dataclass(slots=True)
class MoveText:
    """The main line, or a variation. Each list's indexes count ``tokens``."""

    tokens: list[str] = field(default_factory=list)
    lines: list[tuple[int, int]] = field(default_factory=list)
    """An index, and the line of the file on which the tokens from there on stand."""
    numbers: list[tuple[int, int]] = field(default_factory=list)
    """An index, and the move number written before it."""
    variations: list[tuple[int, "MoveText"]] = field(default_factory=list)
    """An index, and the moves that could have been played from there instead."""
    notes: list[tuple[int, str]] = field(default_factory=list)
    """Only where asked for: an index, and the glyph (``$1``) or comment (``{`` and its text) written before it."""
    notes_before: int = 0
    """For a variation, how many of its parent's notes were written before it."""

    def line_of(self, index: int) -> int:
        return self.lines[max(0, bisect_right(self.lines, index, key=lambda entry: entry[0]) - 1)][1]


@dataclass(slots=True)
class RawGame:
    """Every method that plays the moves raises ``BadRecord`` for a game that cannot be used."""

    game: Game
    source: str
    number: int
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    main: MoveText = field(default_factory=MoveText)
    ending: str | None = None
    """The result that closes the move text."""
    fault: Fault | None = None
    """What is known to be wrong without playing the moves."""
    spellings: dict[str, str] = field(default_factory=dict)
    """Where `count_ranks_from_zero` has changed the tokens, how the file spelt each."""

    @property
    def tokens(self) -> list[str]:
        return self.main.tokens

    def tag(self, name: str) -> str | None:
        """A tag's value, whatever the case of its name."""
        if name in self.tags:
            return self.tags[name]
        name = name.lower()
        for key, value in self.tags.items():
            if key.lower() == name:
                return value
        return None

    @property
    def fen(self) -> str | None:
        return (self.tag("FEN") or "").strip() or None

    @property
    def second_side_starts(self) -> bool:
        return (self.fen or "").split()[1:2] == ["b"]

    @property
    def result(self) -> str:
        """A final mate decides it, then the move text's last word, then the Result tag."""
        if self.tokens and self.tokens[-1].endswith("#"):
            return "1-0" if (len(self.tokens) + self.second_side_starts) % 2 else "0-1"
        if self.ending and self.ending != "*":
            return self.ending
        return RESULTS.get((self.tag("Result") or "").strip(), "*")

    def count_ranks_from_zero(self) -> None:
        """Respell the moves of a game whose file counts ranks from 1."""
        pending = [self.main]
        while pending:
            text = pending.pop()
            written, text.tokens = text.tokens, [self.game.shift_ranks(token, -1) for token in text.tokens]
            self.spellings.update(zip(text.tokens, written, strict=True))
            pending += [variation for _, variation in text.variations]

    def play(self, plies: int | None = None) -> Board:
        """The position after the main line, or its first ``plies``, with the moves as its history."""
        board = self._start()
        for index in range(len(self.tokens[:plies])):
            board.push(self._move(board, self.main, index))
        return board

    def replay(self, plies: int | None = None) -> Replay:
        """As ``play``, but quicker, and in the form that books store."""
        self._check_header()
        try:
            line = self.game.replay(self.fen, self.tokens[:plies])
        except InputError as error:
            raise self._bad(self.line, str(error)) from None
        if line.fault:
            raise self._bad_move(self.main, len(line.codes), line.fault)
        return line

    def check_variations(self) -> None:
        if self.main.variations:
            self._walk(self._start(), self.main)

    def check_numbers(self, plies: int | None = None) -> None:
        """A game that starts from a FEN may start from any number, and any game from 0."""
        numbers, offset, first = self.main.numbers, self.second_side_starts, 1
        if numbers and (self.fen or numbers[0] == (0, 0)):
            first = numbers[0][1] - (numbers[0][0] + offset) // 2
        end = len(self.tokens[:plies])
        for index, number in numbers:
            if number != (expected := first + (index + offset) // 2) and index < end:
                reason = f"{excerpt(self.tokens[index])} is numbered {number}, not {expected}"
                raise self._bad_move(self.main, index, f"{reason} (see isStrictlySequential)")

    def _walk(self, board: Board, text: MoveText) -> None:
        pending = text.variations[::-1]
        for index in range(len(text.tokens)):
            while pending and pending[-1][0] == index:
                self._walk(board.copy(stack=False), pending.pop()[1])
            board.push(self._move(board, text, index))

    def _move(self, board: Board, text: MoveText, index: int) -> Move:
        try:
            return self.game.parse_pgn_move(board, text.tokens[index])
        except InputError as error:
            raise self._bad_move(text, index, f"{'' if text is self.main else 'in a variation, '}{error}") from None

    def _start(self) -> Board:
        self._check_header()
        try:
            return self.game.board(self.fen)
        except InputError as error:
            raise self._bad(self.line, str(error)) from None

    def _check_header(self) -> None:
        for name in ("Variant", "Game"):
            value = self.tag(name) or ""
            # Game names the game in xiangqi's files, but in others it may number it.
            if name == "Game" and "chess" not in value.lower():
                continue
            if (variant := re.sub(r"[\W_]", "", value).lower()) and variant not in self.game.pgn_variants:
                hint = self.game.variant_hint(variant)
                raise self._bad(self.line, f"its {name} is {excerpt(value)}, not {self.game.title}{hint}")
        if self.fault:
            raise self._bad(self.fault.line, self.fault.reason)

    def _bad_move(self, text: MoveText, index: int, reason: str) -> BadRecord:
        if written := self.spellings.get(token := text.tokens[index]):
            reason = reason.replace(repr(token), f"{written!r}, with ranks from 1,", 1)
        return self._bad(text.line_of(index), reason)

    def _bad(self, line: int, reason: str) -> BadRecord:
        return BadRecord(self.source, Fault(line, f"game {self.number}: {reason}"))
