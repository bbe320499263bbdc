"""The Chess Engine Communication Protocol, version 2, which xboard and WinBoard speak."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tabiya.config.loading.nodes import shorten
from tabiya.config.loading.shapes import either
from tabiya.config.models.rules import DrawRules
from tabiya.config.models.search import TOP_LEVEL
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.games import DEFAULT_GAME, GAME_TITLES, Board, Game, Move, game_named
from tabiya.protocols.channel import Channel
from tabiya.protocols.dialogue import BadCommand, Dialogue, Handler, refusing
from tabiya.protocols.options import CHESS960, SHOW_WDL, Option, Options
from tabiya.protocols.thinker import Thought
from tabiya.protocols.xboard_limits import XboardLimits
from tabiya.support.errors import InputError

_FEATURES = (
    "ping=1 setboard=1 usermove=1 playother=1 time=1 draw=1 analyze=1 exclude=1 nps=1 memory=1 smp=1 reuse=1 "
    "debug=1 colors=0 san=0 sigint=0 sigterm=1 name=0"
)
_IGNORED = ("xboard", "accepted", "rejected", "random", "computer", "name", "rating", "ics", "otim")
_NOT_OFFERED = ("Hash", "Threads", "Ponder", "UCI_AnalyseMode", CHESS960, "FirstRank", "SyzygyPath", SHOW_WDL)
"""The protocol has commands of its own for these, or no way to show them."""
_LOOKS_LIKE_A_MOVE = re.compile(r"[a-zKQRBNCHEA]?[a-i]?[0-9]?x?[a-i][0-9]=?[qrbnQRBN]?[+#]?|[O0]-[O0](-[O0])?|@@@@")
_NORMAL = "normal"
_MATE = 100_000
_HINT = Limits(nodes=50_000, level=TOP_LEVEL)


class Xboard(Dialogue):
    interruptions = ("?", "force", "result")

    def __init__(self, options: Options, channel: Channel) -> None:
        self._limits = XboardLimits()
        super().__init__(options, channel)
        self._board: Board | None = options.game.board()
        """None after a position that was refused."""
        self._before_null_moves: list[Board] = []
        self._side: bool | None = False
        """The side that the engine plays; None in force mode."""
        self._is_analysing = False
        self._is_posting = False
        self._excluded: set[Move] = set()
        self._expected: Move | None = None
        self._last_result: SearchResult | None = None

    def handlers(self) -> Mapping[str, Handler]:
        changes: dict[str, Handler] = {
            "new": self._new,
            "variant": self._set_variant,
            "force": lambda _: self._play(None),
            "result": lambda _: self._play(None),
            "go": lambda _: self._play(self._position().turn),
            "playother": lambda _: self._play(not self._position().turn),
            "setboard": self._set_board,
            "undo": lambda _: self._take_back(1),
            "remove": lambda _: self._take_back(2),
            "analyze": lambda _: self._analyse(True),
            "exit": lambda _: self._analyse(False),
            "exclude": lambda text: self._excluded.update(self._named_moves(text)),
            "include": lambda text: self._excluded.difference_update(self._named_moves(text)),
            "memory": lambda text: self.set_option("Hash", text),
            "cores": lambda text: self.set_option("Threads", text),
            "egtpath": self._set_tablebases,
            "option": self._set_named_option,
        }
        return {
            **dict.fromkeys(_IGNORED, lambda _: None),
            **{word: self._interrupting(change) for word, change in changes.items()},
            "protover": self._greet,
            "ping": self._ping,
            "usermove": self._take_move,
            "?": self._move_now,
            ".": self._report_status,
            "level": lambda text: self._limits.set_level(text, self._ply()),
            "st": self._limits.set_move_seconds,
            "sd": self._limits.set_depth,
            "nps": self._limits.set_node_rate,
            "time": self._limits.set_time,
            "hard": lambda _: self._set_pondering(True),
            "easy": lambda _: self._set_pondering(False),
            "post": lambda _: self._set_posting(True),
            "nopost": lambda _: self._set_posting(False),
            "draw": self._consider_draw,
            "hint": self._hint,
            "bk": self._show_book,
            "quit": lambda _: self.close(),
        }

    def parse(self, text: str) -> tuple[str, str]:
        word, *rest = text.split(maxsplit=1)
        if word not in self._handlers and _LOOKS_LIKE_A_MOVE.fullmatch(word):
            return "usermove", word
        return word, "".join(rest).strip()

    def must_wait(self, word: str) -> bool:
        return word in ("ping", "usermove", "go", "memory", "cores", "egtpath", "option", "hint", "bk")

    def complain(self, message: str, line: str) -> None:
        message = " ".join(message.split())
        self.send(f"Error ({message}): {shorten(line, 200)}" if line else f"tellusererror {message}")

    def tell(self, text: str) -> None:
        self.send(f"# {text}")

    def rank_shift(self) -> int:
        """The protocol numbers ten ranks from 0, as Tabiya does."""
        return 0

    def _spelt(self, board: Board, moves: Sequence[Move]) -> str:
        """Chess960's castling is O-O or O-O-O here."""
        board, texts = board.copy(stack=False), []
        for move in moves:
            texts.append(self.options.game.xboard_move(board, move))
            board.push(move)
        return " ".join(texts)

    def _interrupting(self, change: Handler) -> Callable[[str], None]:
        """Wrap a command that outdates the search: abandon it first, and think again afterwards if need be."""

        def handle(text: str) -> None:
            self.abandon()
            try:
                change(text)
            except BadCommand:
                self._proceed()
                raise
            self._proceed()

        return handle

    def _greet(self, _: str) -> None:
        home = _variant_of(self.options.home)
        variants = list(_games()) if home == _NORMAL else [home]
        self.send(f'feature done=0 myname="{_unquoted(self.name)}" variants="{",".join(variants)}"')
        self.send(f'feature {_FEATURES} egt="syzygy"')
        for option in self.options.offered():
            if option.name not in _NOT_OFFERED:
                self.send(f'feature option="{_declaration(option)}"')
        self.thinker.get_ready()  # After done=1 a clock may start.
        self.send("feature done=1")

    def _ping(self, number: str) -> None:
        if self.thought is None:
            self.thinker.get_ready()
        self.send(f"pong {number}")

    def _set_named_option(self, text: str) -> None:
        name, _, value = text.partition("=")
        game = self.options.game
        names = {_name_of(option): option.name for option in self.options.offered()}
        self.set_option(names.get(name.strip(), name.strip()), value.strip())
        if self.options.game is not game:
            self._set_up(self.options.game.board())

    def _set_tablebases(self, text: str) -> None:
        kind, _, folders = text.partition(" ")
        if kind == "syzygy":
            self.set_option("SyzygyPath", folders.strip())

    def _new(self, _: str) -> None:
        self._set_variant(_variant_of(self.options.home))
        self._side = None if self._is_analysing else False
        self._last_result = None
        self._limits.new_game()
        self.thinker.new_game()

    def _set_variant(self, name: str) -> None:
        if (game := _games().get(_NORMAL if name == DEFAULT_GAME else name)) is None:
            raise BadCommand(f"Tabiya plays {either(list(_games()), 'and')}, not {shorten(name)}")
        with refusing():
            if game.name != self.options.config.game:
                self.options.play(game.name)
            if game is not self.options.game:
                self.options.set(CHESS960, str(game.is_chess960))
        self._set_up(self.options.game.board())
        self.thinker.prepare()

    def _set_board(self, fen: str) -> None:
        try:
            self._set_up(self.options.game.board(fen))
        except InputError as error:
            self._set_up(None)
            self.complain(f"Illegal position: {error}", "")
        if self._board is not None and self._side == self._board.turn:
            self._side = not self._side  # Only `go` or a move sets the engine thinking.

    def _set_up(self, board: Board | None) -> None:
        self._board, self._before_null_moves, self._expected = board, [], None
        self._limits.period_start = 0
        self._excluded.clear()

    def _position(self) -> Board:
        if self._board is None:
            raise BadCommand("illegal position")
        return self._board

    def _ply(self) -> int:
        return len(self._board.move_stack) if self._board is not None else 0

    def _play(self, side: bool | None) -> None:
        self._side = side
        self._is_analysing &= side is None

    def _analyse(self, wanted: bool) -> None:
        self._is_analysing, self._side = wanted, None

    def _set_posting(self, wanted: bool) -> None:
        self._is_posting = wanted

    def _set_pondering(self, wanted: bool) -> None:
        self.options.set("Ponder", str(wanted))
        if not wanted and not self.is_on_move and not self._is_analysing:
            self.abandon()

    def _named_moves(self, text: str) -> list[Move]:
        with refusing():
            return list(self._position().legal_moves) if text == "all" else [self.read_move(self._position(), text)]

    def _take_back(self, plies: int) -> None:
        board = self._position()
        if plies > len(board.move_stack) + sum(len(each.move_stack) + 1 for each in self._before_null_moves):
            raise BadCommand("no move to take back")
        for _ in range(plies):
            if board.move_stack:
                board.pop()
            else:
                board = self._board = self._before_null_moves.pop()
        self._expected = None
        self._excluded.clear()
        if self._side == board.turn:
            self._side = not self._side

    def _take_move(self, text: str) -> None:
        try:
            before = self._position()
            board = self.after_move(before, text)
        except InputError:
            self.send(f"Illegal move: {shorten(text)}")
            return
        if board is not before:
            self._before_null_moves.append(before)
        expected, self._expected, self._board = self._expected, None, board
        self._excluded.clear()
        if (thought := self.thought) and not self._is_analysing and board.move_stack[-1:] == [expected]:
            thought.release(self._move_limits(board))
            self._finish(thought)
        else:
            self.abandon()
            self._proceed()

    def _proceed(self) -> None:
        board = self._board
        if board is None or not (self._is_analysing or self._side == board.turn):
            return
        moves = tuple(move for move in board.legal_moves if move not in self._excluded)
        if self._is_analysing:
            if moves:
                limits = Limits(root_moves=moves if self._excluded else None, multipv=self.options["MultiPV"])
                self._start(Thought(board.copy(), held=True), replace(limits, level=TOP_LEVEL))
        elif not moves:
            self._announce_end(board)
        elif not self._excluded and (result := self.thinker.book_move(board)):
            self.thought = Thought(board, held=False, result=result)
            self._finish(self.thought)
        else:
            limits = replace(self._move_limits(board), root_moves=moves if self._excluded else None)
            self._start(Thought(board, held=False), limits)

    def _start(self, thought: Thought, limits: Limits, ponder: bool = False) -> None:
        self.thought = thought
        board, guess = thought.board.copy(stack=False), ""
        if ponder:
            guess = f"({self._spelt(self._position(), thought.board.move_stack[-1:])}) "

        def report(result: SearchResult) -> None:
            self._report(result, board, guess if thought.held else "")

        self.thinker.start(thought, limits, report, self._finish, ponder)

    def _move_limits(self, board: Board) -> Limits:
        if self.thought is None:
            self.thinker.get_ready()
        limits = self._limits.limits(len(board.move_stack), self.options["Move Overhead"] / 1000, self.lag())
        return self.thinker.default_limits(board) if limits is None else limits

    def _move_now(self, _: str) -> None:
        if (thought := self.thought) and not thought.held:
            thought.stop()
            self._finish(thought)

    def _finish(self, thought: Thought) -> None:
        result = thought.result
        if thought is not self.thought or thought.held or result is None or result.move is None:
            return
        board, self.thought = self._position(), None
        self._limits.spend(time.monotonic() - thought.started, result.nodes, self._ply())
        self._last_result = result
        self._excluded.clear()
        self.admit_stand_in(thought)
        self._report(result, board)
        text = self._spelt(board, [result.move])
        board.push(result.move)
        # Interfaces judge claims by the usual rules, whatever the configuration says.
        outcome = self.options.game.outcome(board, DrawRules())
        is_over = outcome is not None and not any(board.legal_moves)
        if outcome is not None and outcome.winner is None and not is_over:
            self.send("offer draw")  # Before the move, this claims the draw, and a mistaken claim does not lose.
        self.send(f"move {text}")
        self._expected = result.pv[1] if len(result.pv) > 1 else None
        if is_over:
            self._announce_end(board)
        elif self.options["Ponder"]:
            self._ponder(board.copy())

    def _ponder(self, board: Board) -> None:
        if self._expected is None:
            return
        board.push(self._expected)
        if any(board.legal_moves) and self.thinker.book_move(board) is None:
            self._start(Thought(board, held=True), self._move_limits(board), ponder=True)

    def _announce_end(self, board: Board) -> None:
        if outcome := self.options.game.outcome(board, DrawRules()):
            self.send(f"{outcome.result} {{{outcome.reason}}}")

    def _consider_draw(self, _: str) -> None:
        if self.accepts_draw(self._last_result):
            self.send("offer draw")

    def _hint(self, _: str) -> None:
        board, move = self._position(), self._expected
        if self._is_analysing and self.thought:
            move = self.thought.progress().move
        elif move is None and self.thought is None and not self.thinker.is_early():
            move = (self.thinker.book_move(board) or self.thinker.ready().search(board, _HINT)).move
        if move is not None:
            self.send(f"Hint: {self._spelt(board, [move])}")

    def _show_book(self, _: str) -> None:
        entries = self.thinker.book(self.thought).candidates(self._position())
        for entry in entries:
            self.send(
                f" {self._spelt(self._position(), [entry.move])} {entry.games} {'; '.join(entry.names[:3])}".rstrip()
            )
        if not entries:
            self.send(" No book moves")
        self.send("")

    def _report(self, result: SearchResult, board: Board, guess: str = "") -> None:
        if not (self._is_posting or self._is_analysing):
            return
        speed, hits = round(result.nodes / max(result.seconds, 1e-4)), result.tablebase_hits
        for line in reversed(result.lines):
            score = line.whole_centipawns if line.mate is None else line.mate + (_MATE if line.mate > 0 else -_MATE)
            figures = f"{result.depth} {score} {round(100 * result.seconds)} {result.nodes}"
            moves = guess + self._spelt(board, line.pv)
            if hits:  # The protocol's optional figures need a tab after them.
                self.send(f"{figures} {result.selective_depth} {speed} {hits}", moves)
            else:
                self.send(f"{figures} {moves}")

    def _report_status(self, _: str) -> None:
        if self._is_analysing and self.thought:
            progress = self.thought.progress()
            self.send(f"stat01: {round(100 * progress.seconds)} {progress.nodes} {progress.depth} 0 0")


def _variant_of(game: Game) -> str:
    return game.protocol_variant or _NORMAL


def _games() -> dict[str, Game]:
    """By the protocol's name for each."""
    return {_variant_of(game): game for game in map(game_named, GAME_TITLES)}


def _unquoted(text: object) -> str:
    return str(text).replace('"', "'").replace("\\", "/")


def _name_of(option: Option) -> str:
    # Some clients take an option's name to end at the first space.
    return option.name.replace(" ", "").removeprefix("UCI_")


def _declaration(option: Option) -> str:
    name = _name_of(option)
    if option.kind == "spin":
        return f"{name} -spin {option.default} {option.minimum} {option.maximum}"
    if option.kind == "check":
        return f"{name} -check {int(option.default)}"
    return f"{name} -button" if option.kind == "button" else f"{name} -string {_unquoted(option.default)}"
