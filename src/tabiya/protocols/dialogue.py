"""What the protocols share: the loop that reads commands, and the text of moves."""

import logging
import queue
import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from tabiya.engine.results import SearchResult
from tabiya.games import Board, Move
from tabiya.games.setup import after_pass
from tabiya.protocols.channel import Channel, Command
from tabiya.protocols.options import Options
from tabiya.protocols.thinker import Thinker, Thought
from tabiya.support.errors import InputError, TabiyaError
from tabiya.version import __version__

_LOG = logging.getLogger(__name__)
_RANK = re.compile(r"(?<=[a-z])[0-9]{1,2}")
_NULL_MOVES = ("0000", "@@@@")
_SECONDS_BETWEEN_REPORTS = 1.0
_DRAW_MARGIN = 25
"""A draw is accepted when the score is this many centipawns below what a draw is worth."""

Handler = Callable[[str], None]


class BadCommand(InputError):
    """A command that is answered with an error line, after which the engine carries on."""


@contextmanager
def refusing() -> Iterator[None]:
    """Bad input inside this is the command's fault, and does not end the engine."""
    try:
        yield
    except InputError as error:
        raise BadCommand(str(error)) from None


class Dialogue(ABC):
    """Commands run in the order received. One that must wait for the search holds back those after it."""

    interruptions: tuple[str, ...] = ()
    """Commands that stop the search on arrival, even when queued behind a command that is waiting for it."""

    def __init__(self, options: Options, channel: Channel) -> None:
        self.options = options
        self.channel = channel
        self.send = channel.send
        self.thinker = Thinker(options, channel, self.tell)
        self.thought: Thought | None = None
        self.received = 0.0
        self._handlers = self.handlers()
        self._backlog: deque[Command] = deque()
        self._is_open = True
        self._has_input = True

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """Each command's function, which is given the rest of the line."""

    @abstractmethod
    def parse(self, text: str) -> tuple[str, str]:
        """A line's command and the rest of it."""

    @abstractmethod
    def must_wait(self, word: str) -> bool:
        """Whether this command waits for the move that the engine is thinking of."""

    @abstractmethod
    def complain(self, message: str, line: str) -> None: ...

    @abstractmethod
    def tell(self, text: str) -> None:
        """Send a remark, which needs no answer."""

    def report_progress(self) -> None:  # noqa: B027
        """Called each second that a search runs without another event."""

    @property
    def name(self) -> str:
        return f"Tabiya {__version__} {self.options.title}".strip()

    @property
    def is_on_move(self) -> bool:
        return self.thought is not None and not self.thought.held

    def run(self) -> None:
        """Until ``quit``, or until the input has ended and the last move asked for has been given."""
        try:
            while self._is_open and (self._has_input or self._owes_a_move()):
                self._step()
                while self._is_open and self._backlog and not self._waits(self._backlog[0]):
                    self._obey(self._backlog.popleft())
            if self._is_open:
                self._handlers["quit"]("")
        except TabiyaError as error:
            self.complain(str(error), "")
            raise
        finally:
            self.abandon()

    def _owes_a_move(self) -> bool:
        return self.thought is not None and not (self.thought.held or self.thought.is_endless)

    def close(self) -> None:
        self._is_open = False

    def abandon(self) -> None:
        """Stop the search, if any, without sending its move."""
        thought, self.thought = self.thought, None
        if thought is not None and thought.running:
            thought.stop()

    def _step(self) -> None:
        try:
            event = self.channel.events.get(timeout=_SECONDS_BETWEEN_REPORTS)
        except queue.Empty:
            if self.thought is not None and self.thought.result is None:
                self.report_progress()
            return
        if event is None:
            self._has_input = False
        elif not isinstance(event, Command):
            event()
        elif event.text.strip():
            if self._backlog and self.thought and self.parse(event.text)[0] in self.interruptions:
                self.thought.stop()
            self._backlog.append(event)

    def _waits(self, command: Command) -> bool:
        waits = self.is_on_move and self.must_wait(self.parse(command.text)[0])
        if waits:
            self._backlog[0] = command._replace(received=float("inf"))
        return waits

    def _obey(self, command: Command) -> None:
        word, rest = self.parse(command.text)
        self.received = command.received
        try:
            if word not in self._handlers:
                raise BadCommand("unknown command")
            self._handlers[word](rest)
        except BadCommand as error:
            self.complain(str(error), command.text.strip())

    def lag(self) -> float:
        return max(self.thinker.lag_since(self.received), 0)

    def set_option(self, name: str, text: str) -> None:
        try:
            name = self.options.set(name, text, self.thinker.try_out)
            if name == "Clear Hash":
                self.thinker.new_game()
            elif name == "SyzygyPath":
                for remark in self.thinker.describe_tablebases():
                    self.tell(remark)
        except TabiyaError as error:
            _LOG.warning("%s", error)
            raise BadCommand(str(error)) from None

    def admit_stand_in(self, thought: Thought) -> None:
        if thought.is_early:
            self.tell("this move is from a weak stand-in, since the search is still being compiled")

    def accepts_draw(self, result: SearchResult | None) -> bool:
        score = result.centipawns if result else None
        return score is not None and score <= self.options.config.search_options.draw_score - _DRAW_MARGIN

    def rank_shift(self) -> int:
        """What the interface adds to Tabiya's rank numbers, which on a board of ten ranks start at 0."""
        return int(self.options["FirstRank"]) if self.options.game.ranks > 9 else 0

    def move_texts(self, moves: Iterable[Move]) -> str:
        return _shifted(" ".join(move.uci() for move in moves), self.rank_shift())

    def read_move(self, board: Board, text: str) -> Move:
        return self.options.game.parse_move(board, _shifted(text, -self.rank_shift()))

    def after_move(self, board: Board, text: str) -> Board:
        """The same board with the move made; for a null move, a new one without history."""
        if text not in _NULL_MOVES:
            board.push(self.read_move(board, text))
            return board
        return after_pass(self.options.game, board)


def _shifted(text: str, shift: int) -> str:
    return _RANK.sub(lambda rank: str(int(rank[0]) + shift), text) if shift else text
