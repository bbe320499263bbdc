"""Cuts PGN into games, tags and move tokens, without playing a move."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from tabiya.formats.faults import Fault, excerpt
from tabiya.formats.pgn_record import MAXIMUM_MOVES, MAXIMUM_NESTING, MoveText, RawGame
from tabiya.formats.pgn_words import WORDS, close_promotions, notes_of
from tabiya.games import Game
from tabiya.support.errors import InputError

MAXIMUM_TAGS = 1_000
MAXIMUM_COMMENT = 100_000
"""In characters. It applies only where comments are kept."""
_LONGEST_LOOSE_TAG = 1_000
_MOST_LINES_AHEAD = 200

_SIMPLE_TAG = re.compile(r'\[(\w+) "([^"\\]*)"\]\s*')
_TAG = re.compile(r'\[\s*([\w+#=:-]+)\s*"((?:[^"\\]|\\.)*+)"\s*\]')
_TAG_START = re.compile(r'\[\s*\w+\s+"')
_UNOPENED_TAG = re.compile(r'\s*[A-Z][A-Za-z]+\s+"[^"]*"\s*\]\s*')
_LOOSE_TAG_END = re.compile(r'"\s*\]')
_LOOSE_TAG = re.compile(r"[\[\s]*(\w*)(.*)")
_ESCAPE = re.compile(r'\\(["\\])')
_BRACE = re.compile("[{}]")
_SIGN = re.compile(r"[\[{}();$]")
_IGNORED = re.compile(r"\$\d+|\[[%#][^\[\]]*\]|;.*")


def scan(
    lines: Iterable[str], game: Game, source: str, on_warning: Callable[[Fault], None], keep_notes: bool = False
) -> Iterator[RawGame]:
    scanner = _Scanner(game, source, on_warning, keep_notes)
    unread, ahead = iter(lines), deque[str]()
    while (line := ahead.popleft() if ahead else next(unread, None)) is not None:
        if scanner.comment_line is not None and scanner.doubts_comment(line):
            scanner.settle_comment(_comment_closes(ahead, unread))
        scanner.read(line)
        if scanner.finished:
            yield from scanner.finished
            scanner.finished.clear()
    scanner.close()
    scanner.release_ended(is_last=True)
    yield from scanner.finished


def _comment_closes(ahead: deque[str], unread: Iterator[str]) -> bool:
    """Whether the next brace is a closing one. The lines looked at are kept in ``ahead``."""
    for index in range(_MOST_LINES_AHEAD):
        if index == len(ahead):
            ahead.extend(islice(unread, 1))
        if index == len(ahead):
            break
        if brace := _BRACE.search(ahead[index]):
            return brace[0] == "}"
    return False


class _Scanner:
    def __init__(self, game: Game, source: str, on_warning: Callable[[Fault], None], keep_notes: bool) -> None:
        self.finished: list[RawGame] = []
        self._game, self._source, self._on_warning = game, source, on_warning
        self._start, self._keep_notes = game.board(), keep_notes
        self._next_main = MoveText()
        """The next game's main line, which takes the comments ahead of it."""
        self._ended: RawGame | None = None
        """Where notes are kept, a game waits here until the next begins, since comments may follow its result."""
        self._end_line = 0
        self._line = self._count = self._size = self._stray_size = 0
        self._last_blank_line = self._last_stray_line = -1
        self._current: RawGame | None = None
        self._open: list[MoveText] = []
        """The main line and the variations that are open in it; empty until the move text starts."""
        self.comment_line: int | None = None
        self._trusted_comment: int | None = None
        self._inner_braces, self._has_inner_brace = 0, False
        self._undo_to_comment: Callable[[int], None] | None = None
        self._lines_since_comment: list[str] = []

    def read(self, line: str) -> None:
        self._line += 1
        if self._undo_to_comment and self._keep_notes:
            self._lines_since_comment.append(line)
        if self.comment_line is not None:
            self._read_from(line, self._read_comment(line, 0))
        elif not line or line.isspace():
            self._last_blank_line = self._line
        elif line[0] == "[" and (tag := _SIMPLE_TAG.fullmatch(line)):
            self._add_tag(tag[1], tag[2])
        elif _UNOPENED_TAG.fullmatch(line):
            self._read_from(line, self._read_loose_tag(line, 0))
        elif line[0] == "%":
            self._note("{" + line[1:])
        else:
            self._read_from(line, 0)

    def doubts_comment(self, line: str) -> bool:
        """Whether a line inside a comment looks like the start of a game. A lost brace must not swallow the file."""
        if self._trusted_comment == self.comment_line or not (tag := _SIMPLE_TAG.fullmatch(line)) or "}" in line:
            return False
        return not self._current or tag[1] in ("Event", next(iter(self._current.tags), None))

    def settle_comment(self, closes: bool) -> None:
        if closes:
            self._trusted_comment = self.comment_line
        else:
            self.close()

    def close(self) -> None:
        if self.comment_line is not None:
            self._report(Fault(self.comment_line, "the comment that opens here is never closed"))
            self.comment_line, self._has_inner_brace = None, False
        self._finish()

    def release_ended(self, is_last: bool = False) -> None:
        if game := self._ended:
            if is_last:
                game.main.notes += [(len(game.tokens), note) for _, note in self._next_main.notes]
            self.finished.append(game)
            self._ended = None

    def _read_from(self, line: str, position: int) -> None:
        while position < len(line):
            sign = _SIGN.search(line, position)
            end = sign.start() if sign else len(line)
            if end > position and (stray := self._read_words(line[position:end])):
                position = self._read_stray_text(stray, line, end)
            else:
                position = self._read_sign(line, end) if sign else end

    def _read_words(self, text: str) -> str:
        """Returns the end of the text, if that belongs to no game."""
        words = close_promotions(text).split()
        index = 0
        while index < len(words):
            if self._open and WORDS[words[index]][0] == 1 and self._numbering_restarts(words[index]):
                self._finish()
            if not self._current and not self._opens_game(words[index : index + 2]):
                return " ".join(words[index:]) + " " * text[-1].isspace()
            index = self._add_words(words, index)
        return ""

    def _add_words(self, words: list[str], start: int) -> int:
        """Returns where the game's words end."""
        text = self._move_text()
        tokens, numbers = text.tokens, text.numbers
        text.lines.append((len(tokens), self._line))
        end = len(words)
        for index in range(start, end):
            number, token, result = WORDS[words[index]]
            if number is not None:
                numbers.append((len(tokens), number))
            if token:
                tokens.append(token)
            elif result and len(self._open) == 1:
                self._finish(result)
                return index + 1
            if self._keep_notes:
                text.notes += [(len(tokens), note) for note in notes_of(words[index])]
        self._grow(end - start)
        return end

    def _grow(self, words: int) -> None:
        self._size += words
        if self._size > MAXIMUM_MOVES:
            self._fail(f"it has over {MAXIMUM_MOVES:,} moves and numbers")
            self._open[:] = [MoveText()]

    def _opens_game(self, words: list[str]) -> bool:
        """Whether words that follow no tag are a game, and not some other text."""
        number, token, _ = WORDS[words[0]]
        if number is not None and not words[0].isdigit():
            if number > 1:
                self._fail(f"it has no tags, and starts at move {number}")
            return True
        if number == 1:
            token = WORDS[words[-1]][1]
        if not token:
            return False
        try:
            token = self._game.shift_ranks(token, -self._game.first_rank(None, [token]))
            return bool(self._game.parse_pgn_move(self._start, token))
        except InputError:
            return False

    def _numbering_restarts(self, word: str) -> bool:
        """Whether a move numbered 1 opens a game that follows one without a result."""
        game = self._game_in_hand()
        # A FEN whose move number is 0 leads some programs to count from there.
        if (game.main.numbers and game.main.numbers[-1][1] == 0) or ".." in word or "…" in word:
            return False
        apart = not game.tags or self._last_blank_line == self._line - 1
        return apart and len(self._open) == 1 and len(game.tokens) >= 2

    def _read_stray_text(self, beginning: str, line: str, position: int) -> int:
        """It lasts until a tag or the end of the line, and is kept as a comment."""
        tag = _TAG_START.search(line, position)
        end = tag.start() if tag else len(line)
        text = beginning + line[position:end]
        if self._last_stray_line < self._line - 2:
            self._on_warning(Fault(self._line, f"text outside any game is not read as moves: {excerpt(text)}"))
        self._last_stray_line = self._line
        self._stray_size += len(text)
        if self._stray_size <= MAXIMUM_COMMENT:
            self._note("{" + text)
        return end

    def _read_sign(self, line: str, position: int) -> int:
        sign = line[position]
        if sign == "{":
            self.comment_line = self._line
            self._note("{")
            return self._read_comment(line, position + 1)
        if ignored := _IGNORED.match(line, position):
            self._note(ignored[0] if sign == "$" else "{" + ignored[0].removeprefix(";"))
            return ignored.end()
        if sign == "[" and (tag := _TAG.match(line, position)):
            self._add_tag(tag[1], _ESCAPE.sub(r"\1", tag[2]))
            return tag.end()
        if sign == "[" and (_TAG_START.match(line, position) or (self._current and not self._open)):
            return self._read_loose_tag(line, position)
        if not self._current:
            return self._read_stray_text(sign, line, position + 1)
        self._read_bracket(sign, line, position)
        return position + 1

    def _read_bracket(self, sign: str, line: str, position: int) -> None:
        text = self._move_text()
        if sign == "(" and len(self._open) > MAXIMUM_NESTING:
            self._fail(f"its variations are nested over {MAXIMUM_NESTING} deep")
        elif sign == "(":
            if not text.tokens:
                self._fail("a variation opens before any move")
            self._open.append(MoveText(notes_before=len(text.notes)))
            text.variations.append((len(text.tokens) - 1, self._open[-1]))
            self._grow(1)
        elif sign == ")" and len(self._open) > 1:
            self._open.pop()
        elif sign == "}" and self._inner_braces and self._undo_to_comment:
            self._inner_braces -= 1
            self._undo_to_comment(len(line) - position)
        else:
            self._fail(f"{excerpt(line[position : position + 60].split()[0])} cannot be read")

    def _read_comment(self, line: str, position: int) -> int:
        close = line.find("}", position)
        end = len(line) if close < 0 else close
        if self._keep_notes:
            self._extend_comment(line[position:end] if position else f"\n{line[:end]}")
        if inner := line.count("{", position, end):
            self._inner_braces += inner
            self._has_inner_brace = True
        if close >= 0:
            if self._has_inner_brace:
                self._undo_to_comment, self._lines_since_comment = self._checkpoint(), [line[close:]]
            self.comment_line, self._has_inner_brace = None, False
        return end + 1

    def _extend_comment(self, text: str) -> None:
        notes = self._noted_line().notes
        index, comment = notes[-1]
        if len(comment) <= MAXIMUM_COMMENT:
            notes[-1] = index, comment + text
            if len(comment + text) > MAXIMUM_COMMENT:
                self._report(Fault(self._line, f"a comment has over {MAXIMUM_COMMENT:,} characters"))

    def _report(self, fault: Fault) -> None:
        """It spoils the game in hand, and between games it is a warning."""
        if self._current:
            self._fail(fault.reason, fault.line)
        else:
            self._on_warning(fault)

    def _note(self, note: str) -> None:
        if self._keep_notes:
            text = self._noted_line()
            text.notes.append((len(text.tokens), note))

    def _noted_line(self) -> MoveText:
        """Between games, a comment belongs to the earlier one unless a blank line parts them."""
        if self._current:
            return self._open[-1] if self._open else self._current.main
        return self._ended.main if self._ended and self._last_blank_line < self._end_line else self._next_main

    def _checkpoint(self) -> Callable[[int], None] | None:
        """Comments do not nest in PGN, but do in some files. Only a spare closing brace shows that one did."""
        if not (game := self._current):
            return None
        fault, opened = game.fault, self._open.copy()
        texts = opened[-1:] or [game.main]
        lists = [(items, len(items)) for t in texts for items in (t.tokens, t.lines, t.numbers, t.variations, t.notes)]
        comment = texts[0].notes[-1:]

        def undo(unread: int) -> None:
            """What was taken for moves, but for the line's last ``unread`` characters, rejoins the comment."""
            game.fault, self._open[:] = fault, opened
            for items, length in lists:
                del items[length:]
            if self._keep_notes:
                texts[0].notes[-1:] = comment
                self._extend_comment("\n".join(self._lines_since_comment)[:-unread])

        return undo

    def _read_loose_tag(self, line: str, position: int) -> int:
        text = line[position : position + _LONGEST_LOOSE_TAG]
        quoted = _LOOSE_TAG_END.search(text)
        text = text[: quoted.end() if quoted else text.find("]") + 1 or None]
        self._on_warning(Fault(self._line, f"the tag {excerpt(text)} is malformed"))
        if (parts := _LOOSE_TAG.match(text)) and parts[1]:
            self._add_tag(parts[1], parts[2].removesuffix("]").strip().strip("\"'“”"))
        return position + len(text)

    def _add_tag(self, name: str, value: str) -> None:
        game = self._current
        if game is None or self._open or (name in game.tags and name == next(iter(game.tags))):
            self._finish()
            game = self._game_in_hand()
        if len(game.tags) < MAXIMUM_TAGS:
            game.tags[name] = value
        else:
            self._fail(f"it has over {MAXIMUM_TAGS:,} tags")

    def _game_in_hand(self) -> RawGame:
        if self._current is None:
            self.release_ended()
            self._count += 1
            self._current = RawGame(self._game, self._source, self._count, self._line, main=self._next_main)
            self._next_main = MoveText()
        return self._current

    def _move_text(self) -> MoveText:
        if not self._open:
            self._open.append(self._game_in_hand().main)
        return self._open[-1]

    def _fail(self, reason: str, line: int | None = None) -> None:
        game = self._game_in_hand()
        game.fault = game.fault or Fault(line or self._line, reason)

    def _finish(self, ending: str | None = None) -> None:
        if (game := self._current) is None:
            return
        if len(self._open) > 1:
            unclosed = self._open[1].lines
            self._fail("a variation is never closed", unclosed[0][1] if unclosed else game.line)
        if len(game.tokens) > MAXIMUM_MOVES:
            self._fail(f"it has over {MAXIMUM_MOVES:,} moves and numbers")
        game.ending = ending
        self._ended, self._end_line = game, self._line
        if not self._keep_notes:
            self.release_ended()
        self._open.clear()
        self._current = self._undo_to_comment = None
        self._size = self._stray_size = self._inner_braces = 0
