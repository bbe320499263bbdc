"""The flow of a game, which the screen and the line mode share. It never blocks: they call ``tick`` to move it on."""

import secrets
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.config.models.time_control import TimeMode
from tabiya.config.models.ui import MoveNotation, Verbosity
from tabiya.engine.clocks import Clock
from tabiya.engine.results import SearchResult
from tabiya.games import Board, Move, Outcome, game_for
from tabiya.games.starts import Starts
from tabiya.sessions.played_game import PlayedGame
from tabiya.sessions.records import PlayedMove
from tabiya.support.errors import InputError, TabiyaError
from tabiya.support.text import printable
from tabiya.terminal import conditions, thoughts
from tabiya.terminal.archive import GameArchive
from tabiya.terminal.drawing import Highlight
from tabiya.terminal.editor import Editor
from tabiya.terminal.notes import Note, NoteKind
from tabiya.terminal.opponents import Opponent, engine_name
from tabiya.terminal.tasks import Task
from tabiya.terminal.thinker import PlayThinker

THINKING = "Thinking"


class Controller:
    """``board`` is the position on show, which is earlier than the record's end while stepping through it."""

    def __init__(self, config: Config, archive: GameArchive) -> None:
        self.config = config
        self.game = game_for(config)
        self.archive = archive
        self.thinker = PlayThinker(config)
        self._opponent = Opponent.of(config, self.thinker.engine)
        self._opponent_key = self._opponent.key
        archive.opponents[self._opponent_key] = self._opponent
        self.has_other_opponent = False
        """Whether the game on show is against another engine, so that playing on needs a copy of it."""
        self.record = PlayedGame(game=self.game.title, humans=conditions.humans_of(config))
        self.board = self.game.board()
        self.outcome: Outcome | None = None
        self.opening: str | None = None
        self.task: Task | None = None
        self.editor: Editor | None = None
        self.aside: Note | None = None
        self.paused = False
        self.teaching = False
        self.flipped = False
        self.has_quit = False
        self.games_to_play = 0
        """Further games of self-play, after this one."""
        self.rejected: list[Move] = []
        """The engine's earlier choices in place of its last move."""
        self.now: Callable[[], float] = time.monotonic
        self._notes: list[Note] = []
        self._clock_read_at: float | None = None

    @property
    def cursor(self) -> int:
        return len(self.board.move_stack)

    @property
    def is_at_end(self) -> bool:
        return self.cursor == len(self.record.moves)

    @property
    def is_live(self) -> bool:
        return self.is_at_end and not (self.paused or self.editor or self.outcome or self.has_quit)

    @property
    def is_thinking(self) -> bool:
        return self.task is not None and self.task.label == THINKING

    @property
    def is_engines_turn(self) -> bool:
        return self.is_live and self.board.turn not in self.record.humans

    @property
    def notation(self) -> MoveNotation:
        return self.config.io_options.ui_options.move_notation

    @property
    def uses_book(self) -> bool:
        control = self.config.search_options.time_control
        return self.config.play.use_book and not (control and control.mode is TimeMode.INFINITE)

    def says(self, level: Verbosity) -> bool:
        return self.config.io_options.ui_options.verbosity.reaches(level)

    def written(self, move: Move) -> str:
        return self.game.format_move(self.board, move, self.notation)

    def clocks(self) -> dict[bool, Clock]:
        return conditions.clocks_at(self.config, self.record, self.cursor, self.board.turn)

    def tell(self, kind: NoteKind, text: str = "", marks: Mapping[int, Highlight] | None = None) -> None:
        note = Note(kind, printable(text), marks or {})
        if kind in (NoteKind.ASIDE, NoteKind.TABLE):
            self.aside = note
        if kind is not NoteKind.NEWS or self.says(Verbosity.NORMAL):
            self._notes.append(note)

    def take_notes(self) -> list[Note]:
        notes, self._notes = self._notes, []
        return notes

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Wrap any change to the game: the clock is updated before and after, and an error becomes a note."""
        self._run_clock()
        try:
            yield
        except TabiyaError as error:
            self.tell(NoteKind.ERROR, str(error))
        self._run_clock()

    def tick(self) -> None:
        with self.acting():
            if self.task and self.task.wait(0):
                task, self.task = self.task, None
                try:
                    task.finish()
                except TabiyaError:
                    self.paused = True  # So that a program that fails is not asked again at every tick.
                    raise
            if self.task is None and self.games_to_play and self.outcome:
                self.games_to_play -= 1
                self.begin(PlayedGame(game=self.game.title, fen=self.record.fen))
            if self.task is None and self.is_engines_turn:
                self.think()

    def _run_clock(self) -> None:
        now = self.now()
        if self._clock_read_at is not None:
            self.record.running += now - self._clock_read_at
            if not (self.is_thinking and self.task and self.task.wait(0)):
                self._check_flag()
        has_begun = bool(self.record.moves) or self.is_thinking
        is_held = self.task is not None and self.task.stops_clocks and not self.is_thinking
        self._clock_read_at = now if self.is_live and has_begun and not is_held else None

    def _check_flag(self) -> None:
        if self.is_live and self.clocks()[self.board.turn].remaining < 0:
            winner = not self.board.turn
            self.end(Outcome(winner if self.game.can_win(self.board, winner) else None, "time"))

    def interrupt(self) -> None:
        """End the task and any pondering. An engine whose turn it is starts again at the next tick."""
        if self.task:
            self.task.cancel()
            self.task = None
        self.thinker.stop()

    def start(self, task: Callable[[], Task]) -> None:
        self.interrupt()
        self.task = task()

    def think(self, rejected: Collection[Move] = ()) -> None:
        def play(result: SearchResult) -> None:
            # The engine is not charged for the wait until its move was noticed.
            self.record.running = min(self.record.running, already_used + result.seconds)
            self._check_flag()
            if not self.outcome:
                self._play_engines_move(result)
                self.rejected = list(rejected)

        already_used = self.record.running
        limits = conditions.move_limits(self.config, self.clocks(), self.board.turn)
        self.paused = True  # So that an engine that cannot start is not asked again at every tick.
        self.task = self.thinker.choose(THINKING, self.board, limits, self.uses_book, play, rejected)
        self.paused = False

    def _play_engines_move(self, result: SearchResult) -> None:
        assert result.move is not None
        side, before = self.board.turn, self.board.copy()
        self.tell(NoteKind.MOVE, thoughts.announce(self.config, before, result))
        book = "" if result.source == "search" else result.source
        details = (result.centipawns, result.mate, result.depth, result.nodes, 0.0, book, result.names)
        self._push(result.move, PlayedMove(result.move.uci(), *details))
        if self.says(Verbosity.VERBOSE):
            self.tell(NoteKind.TABLE, thoughts.explain(self.config, self.thinker.engine, before, result))
        may_ponder = self.config.search_options.use_pondering and self.record.humans == {not side}
        if may_ponder and len(result.pv) > 1 and not self.outcome:
            self.thinker.ponder(self.board, result.pv[1], conditions.move_limits(self.config, self.clocks(), side))

    def require_playable(self) -> None:
        if self.outcome:
            advice = ":back steps back" if self._verdict() else ":continue plays on"
            raise InputError(f"the game is over: {self.describe(self.outcome)}. :new starts another, and {advice}.")

    def require_human_turn(self) -> None:
        self.require_playable()
        if self.is_engines_turn:
            raise InputError("it is the engine's move: :now makes it move at once, and :stop lets you move for it")

    def play(self, move: Move) -> None:
        """A person's move. Moving for the engine takes over its side, unless it is being taught."""
        self.require_human_turn()
        side = self.board.turn
        if self.teaching:
            self.thinker.book.teach(self.board, move)
            self.tell(NoteKind.REPLY, f"Learnt: {self.written(move)} is the move in this position.")
        if self.task:
            self.interrupt()
        self.branch()
        if side not in self.record.humans and not self.teaching:
            self.record.humans = {side}
            self.tell(NoteKind.NEWS, f"You now play {self.game.side_names[side]}.")
        self._push(move, PlayedMove(move.uci()))
        if self.outcome or self.board.turn in self.record.humans:
            self.thinker.stop()

    def _push(self, move: Move, played: PlayedMove) -> None:
        self.record.moves.append(played._replace(seconds=round(self.record.running, 3)))
        self.record.running = 0.0
        self.board.push(move)
        self.paused = False
        self._position_changed()
        if self.outcome:
            self.end(self.outcome)
        else:
            self.keep()

    def end(self, outcome: Outcome) -> None:
        self.interrupt()
        self.record.ending = self.outcome = outcome
        self.tell(NoteKind.REPLY, f"Game over: {self.describe(outcome)}.")
        if self.record.humans and self.record.moves:
            self.tell(NoteKind.NEWS, ":annotate finds the mistakes, and better moves.")
        if self.says(Verbosity.DEAFENING) and (engine := self.thinker.engine.own_engine):
            self.tell(NoteKind.DOCUMENT, thoughts.criteria_statistics(self.config, engine, self.board))
        self.keep()

    def describe(self, outcome: Outcome) -> str:
        verdict = "drawn" if outcome.winner is None else f"{self.game.side_names[outcome.winner]} wins"
        return f"{outcome.result}, {verdict} ({outcome.reason})"

    def _verdict(self) -> Outcome | None:
        return self.game.outcome(self.board, self.config.draw_rules)

    def _position_changed(self) -> None:
        self.outcome = self._verdict() or (self.record.ending if self.is_at_end else None)
        self.opening = self.thinker.book.opening_name(self.board)
        self.aside, self.teaching, self.rejected = None, False, []

    def go_to(self, plies: int) -> None:
        self.interrupt()
        self.games_to_play = 0
        while self.cursor > max(0, plies):
            self.board.pop()
        for played in self.record.moves[self.cursor : max(0, plies)]:
            self.board.push(self.game.move_from_uci(played.move))
        self._position_changed()

    def branch(self) -> None:
        """To play on from an earlier, finished or imported position, start a copy of the game. The original is kept."""
        record = self.record
        if self.is_at_end and record.tags is None and record.ending is None and not self.has_other_opponent:
            return
        self.has_other_opponent = False
        number = self.archive.number(record)
        self.record = record.branch(self.cursor, f"from game {number}" if number and not record.tags else record.origin)
        self.outcome = self._verdict()
        self.keep()
        if number:
            self.tell(NoteKind.NEWS, f"This is now game {self.archive.number(self.record)}; game {number} is kept.")

    def withdraw_last_move(self) -> Move:
        """Remove the last move so that another can replace it. Unlike a step back, this keeps no copy of the game."""
        move: Move = self.board.move_stack[-1]
        is_own_end = self.is_at_end and self.record.tags is None and self.record.ending == self._verdict()
        is_own_end &= not self.has_other_opponent
        self.go_to(self.cursor - 1)
        if is_own_end:
            self.record.annotations.pop(len(self.record.moves), None)
            self.record.moves.pop()
            self.record.ending, self.record.running = None, 0.0
            self.record.clocks_from = min(self.record.clocks_from, self.cursor)
        self.branch()
        self.keep()
        return move

    def show(self, record: PlayedGame) -> None:
        """Take up a game at its last position, under its own limits if it has any."""
        record.require(self.game, "that game")
        board = record.board(self.game)
        limits = conditions.stored_limits(record.limits)
        config = with_overrides(self.config, {"searchOptions": limits}) if record.limits else self.config
        self.interrupt()
        self.thinker.new_game()
        if not record.limits:
            record.limits = conditions.limits_of(config)
        self.config, self.record, self.board = config, record, board
        self.has_other_opponent = self._is_against_another(record)
        self.editor, self.paused, self._clock_read_at = None, record.tags is not None or self.has_other_opponent, None
        self._position_changed()
        self.face_player()

    def _is_against_another(self, record: PlayedGame) -> bool:
        if record.opponent_name is None:
            return False
        if opponent := self.archive.opponents.get(record.opponent):
            return not opponent.plays_as(self._opponent)
        return record.opponent_name != engine_name(self.config)

    def begin(self, record: PlayedGame) -> None:
        """A further game, with the same players."""
        record.humans = set(self.record.humans)
        self.show(record)
        self.keep()

    def fresh_board(self) -> Board:
        """Where a new game starts: in Chess960, the seed's next position."""
        seed = secrets.randbits(32) if self.config.random_seed is None else self.config.random_seed
        return self.game.board(Starts(self.config, seed).fen(len(self.archive.records)))

    def face_player(self) -> None:
        self.flipped = self.record.humans == {False}

    def reconfigure(self, overrides: Mapping[str, Any], rebuild_engine: bool = False) -> None:
        config = with_overrides(self.config, overrides)
        changes_limits = conditions.limits_of(config) != conditions.limits_of(self.config)
        if rebuild_engine or changes_limits or config.search_options != self.config.search_options:
            self.interrupt()
        if rebuild_engine:
            self.thinker.configure(config)
        if conditions.time_control_of(config) != conditions.time_control_of(self.config):
            self.record.clocks_from, self.record.handicaps, self.record.running = len(self.record.moves), {}, 0.0
        self.config = config
        if changes_limits:
            self.record.limits = conditions.limits_of(config)
            self.keep()

    def names(self) -> dict[bool, str]:
        record, person = self.record, self.config.play.player_name
        if record.names and (record.tags is not None or record.ending or self.has_other_opponent):
            return record.names
        people = {True: person, False: "Opponent" if len(record.humans) == 2 else person}
        engine = engine_name(self.config)
        return {side: people[side] if side in record.humans else engine for side in people}

    def keep(self) -> None:
        """A failure to save is reported and the game goes on, so that a later save can still succeed."""
        self.record.names = self.names()
        if not self.has_other_opponent:
            self.record.opponent = self._opponent_key
        self.archive.keep(self.record)
        if self.config.io_options.persistence.automatic:
            try:
                self.archive.save()
            except TabiyaError as error:
                self.tell(NoteKind.ERROR, f"the game is not saved: {error}")

    def close(self) -> None:
        """Stop thinking, and save unless saving is left to ``:save``. Raises if that fails."""
        self._run_clock()
        self.has_quit = True
        self.interrupt()
        try:
            if self.config.io_options.persistence.automatic and self.archive.number(self.record):
                self.archive.keep(self.record)
                self.archive.save()
        finally:
            self.archive.close()
