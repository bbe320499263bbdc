"""UCI, and its xiangqi dialect UCCI, which the first command chooses."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from tabiya.config.loading.nodes import shorten
from tabiya.config.models.search import TOP_LEVEL
from tabiya.engine.limits import Limits
from tabiya.engine.results import Line, SearchResult
from tabiya.engine.wdl import wdl
from tabiya.games import Board, Move
from tabiya.protocols.channel import Channel
from tabiya.protocols.dialogue import BadCommand, Dialogue, Handler, refusing
from tabiya.protocols.go import Go
from tabiya.protocols.options import SHOW_WDL, Option, Options
from tabiya.protocols.thinker import Thought
from tabiya.support.errors import InputError

_UCCI_NAMES = {
    "hashsize": "Hash",
    "threads": "Threads",
    "usebook": "OwnBook",
    "ponder": "Ponder",
    "newgame": "Clear Hash",
    "multipv": "MultiPV",
    "moveoverhead": "Move Overhead",
    "skilllevel": "Skill Level",
    "contempt": "Contempt",
    "evalfile": "EvalFile",
    "configfile": "ConfigFile",
    "firstrank": "FirstRank",
}
_MILLISECONDS = Option("usemillisec", "check", False)


class Uci(Dialogue):
    interruptions = ("stop",)

    def __init__(self, options: Options, channel: Channel) -> None:
        super().__init__(options, channel)
        self._is_ucci = False
        self._in_milliseconds = True
        self._is_debugging = False
        self._is_draw_offered = False
        self._banned: list[Move] = []
        self._game = self._game_of_thought = options.game
        self._start: str | None = None
        self._moves: list[str] = []
        self._board: Board | None = options.game.board()
        """None after a position that was refused."""

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "uci": self._greet,
            "ucci": self._greet_in_ucci,
            "debug": self._debug,
            "isready": self._confirm_ready,
            "setoption": self._set_option,
            "register": lambda _: None,
            "ucinewgame": lambda _: self.thinker.new_game(),
            "position": self._set_position,
            "banmoves": self._ban,
            "go": self._go,
            "stop": self._stop,
            "ponderhit": self._ponderhit,
            "quit": self._quit,
        }

    def parse(self, text: str) -> tuple[str, str]:
        """As the protocol asks, unknown words before a command are skipped."""
        words = text.split()
        word = next((word for word in words if word in self._handlers), words[0])
        return word, f" {' '.join(text.splitlines())} ".replace("\t", " ").partition(f" {word} ")[2].strip()

    def must_wait(self, word: str) -> bool:
        return word == "go"

    def complain(self, message: str, line: str) -> None:
        for part in message.splitlines():
            self.tell(f"error: {part.strip()}" + (f" ({shorten(line)})" if line else ""))

    def tell(self, text: str) -> None:
        self.send(f"info {'message' if self._is_ucci else 'string'} {text}")

    def _greet(self, _: str) -> None:
        self._identify()
        for option in self.options.offered():
            self.send(f"option name {option.name} {_declaration(option)}")
        self.send("uciok")
        self.thinker.prepare()

    def _greet_in_ucci(self, _: str) -> None:
        self._is_ucci, self._in_milliseconds = True, False
        self._change_game("xiangqi")
        self._identify()
        short_names = {name: short for short, name in _UCCI_NAMES.items()}
        for option in (_MILLISECONDS, *self.options.offered()):
            if not option.name.startswith("UCI_"):
                self.send(f"option {short_names.get(option.name, option.name)} {_declaration(option)}")
        self.send("ucciok")
        self.thinker.prepare()

    def _identify(self) -> None:
        self.send(f"id name {self.name}")
        self.send("id author the Tabiya project")

    def _debug(self, rest: str) -> None:
        self._is_debugging = rest != "off"

    def _confirm_ready(self, _: str) -> None:
        if self.thought is None:
            self.thinker.get_ready()
        self.send("readyok")

    def _set_option(self, rest: str) -> None:
        if rest.startswith("name "):
            name, _, text = f"{rest.removeprefix('name')} ".partition(" value ")
        else:
            name, _, text = rest.partition(" ")
        name, text = name.strip(), text.strip()
        if name.lower() == "uci_variant":
            self._change_game(text.lower())
        elif self._is_ucci and name.lower() == _MILLISECONDS.name:
            self._in_milliseconds = text.lower() not in ("false", "off", "0")
        else:
            self.set_option(_UCCI_NAMES.get(name.lower(), name), text)
            self._follow_game()

    def _change_game(self, game: str) -> None:
        with refusing():
            self.options.play(game)
        self._follow_game()

    def _follow_game(self) -> None:
        if self._game is not self.options.game:
            self._game, self._board = self.options.game, None
            self._set_position("startpos")

    def _set_position(self, rest: str) -> None:
        head, _, tail = f"{rest} ".partition(" moves ")
        kind, _, fen = head.strip().partition(" ")
        start, moves = fen.strip() if kind == "fen" else None, tail.split()
        board, self._board, self._banned = self._board, None, []
        if kind != "fen" and head.strip() != "startpos":
            raise BadCommand("expected position startpos|fen FEN [moves ...]")
        # The whole game is sent before every move; playing it all again would cost milliseconds of the clock.
        known = len(self._moves)
        with refusing():
            if board is None or self.thought or start != self._start or moves[:known] != self._moves:
                board, known = self.options.game.board(start), 0
            for text in moves[known:]:
                board = self.after_move(board, text)
        self._board, self._start, self._moves = board, start, moves

    def _ban(self, rest: str) -> None:
        self._banned = self._legal(rest.split())

    def _legal(self, texts: list[str]) -> list[Move]:
        if self._board is None:
            return []
        moves = []
        for text in texts:
            try:
                moves.append(self.read_move(self._board, text))
            except InputError as error:
                self.complain(str(error), "")
        return moves

    def _go(self, rest: str) -> None:
        self._stop("", quietly=True)
        go, board = Go.parse(rest), self._board
        for fault in go.faults:
            self.complain(fault, "")
        if board is None:
            self.complain("there is no position to search, since the last one was refused", "")
        self._is_draw_offered = "draw" in go.flags
        thought = Thought(board or self.options.game.board(), held=bool(go.flags & {"infinite", "ponder"}))
        limits = self._limits(go, thought.board)
        self.thought, self._game_of_thought = thought, self.options.game
        if board is None or limits.root_moves == () or not any(board.legal_moves):
            thought.result = SearchResult(None)
        elif not (limits.root_moves or limits.mate or limits.multipv > 1 or "infinite" in go.flags):
            thought.result = None if self.options["UCI_AnalyseMode"] else self.thinker.book_move(board)
        if thought.result is None:
            report = partial(self._report, thought)
            self.thinker.start(thought, limits, report, self._finish, ponder="ponder" in go.flags)
        else:
            self._finish(thought)

    def _limits(self, go: Go, board: Board) -> Limits:
        self.thinker.get_ready()
        overhead = self.options["Move Overhead"] / 1000
        limits = go.limits(board.turn, overhead, self.lag(), self._in_milliseconds, self.options["Ponder"])
        moves = self._legal(go.moves) or (list(board.legal_moves) if self._banned else None)
        is_analysis = self.options["UCI_AnalyseMode"] or "infinite" in go.flags or "mate" in go.numbers
        limits = replace(
            self.thinker.default_limits(board) if limits is None else limits,
            root_moves=None if moves is None else tuple(move for move in moves if move not in self._banned),
            multipv=self.options["MultiPV"],
            level=TOP_LEVEL if is_analysis else None,
        )
        if self._is_debugging:
            self.tell(f"searching {board.fen()} under {limits}")
        return limits

    def _stop(self, _: str, quietly: bool = False) -> None:
        if thought := self.thought:
            thought.stop()
            thought.held = False
            self._finish(thought)
        elif self._is_ucci and not quietly:
            self.send("nobestmove")

    def _ponderhit(self, rest: str) -> None:
        self._is_draw_offered |= rest == "draw"
        if (thought := self.thought) and thought.held:
            thought.release()
            self._finish(thought)

    def _quit(self, _: str) -> None:
        self._stop("", quietly=True)
        if self._is_ucci:
            self.send("bye")
        self.close()

    def _finish(self, thought: Thought) -> None:
        result = thought.result
        if thought is not self.thought or thought.held or result is None:
            return
        self.thought = None
        if result.move is None:
            self._report_no_move(thought.board)
            return
        if result.source == "search":
            self.admit_stand_in(thought)
            self._report(thought, result)
        else:
            self.tell(f"book move {'; '.join(result.names[:3])}".strip())
        ponder = f" ponder {self.move_texts(result.pv[1:2])}" if len(result.pv) > 1 else ""
        draw = " draw" if self._is_ucci and self._is_draw_offered and self.accepts_draw(result) else ""
        self.send(f"bestmove {self.move_texts([result.move])}{ponder}{draw}")

    def _report_no_move(self, board: Board) -> None:
        if self._is_ucci:
            self.send("nobestmove")
            return
        if not any(board.legal_moves) and (outcome := self.options.game.outcome(board, self.options.config.draw_rules)):
            score, chances = ("cp 0", "0 1000 0") if outcome.winner is None else ("mate 0", "0 0 1000")
            self.send(f"info depth 0 score {score}" + (f" wdl {chances}" if self.options[SHOW_WDL] else ""))
        self.send("bestmove (none)")

    def _report(self, thought: Thought, result: SearchResult) -> None:
        depth = f"depth {result.depth}" + ("" if self._is_ucci else f" seldepth {result.selective_depth}")
        effort = self._effort(thought, result)
        for rank, line in enumerate(result.lines, 1):
            place = "" if self._is_ucci and len(result.lines) == 1 else f" multipv {rank}"
            score = self._score(thought.board, line)
            self.send(f"info {depth}{place} score {score} {effort} pv {self.move_texts(line.pv)}")

    def _score(self, board: Board, line: Line) -> str:
        if self._is_ucci:
            return str(line.whole_centipawns)
        score = f"cp {line.whole_centipawns}" if line.mate is None else f"mate {line.mate}"
        if not self.options[SHOW_WDL]:
            return score
        return f"{score} wdl {' '.join(map(str, wdl(self._game_of_thought, board, line)))}"

    def report_progress(self) -> None:
        if thought := self.thought:
            current = thought.current_line()[:1]
            move = f" currmove {self.move_texts(current)}" if current else ""
            self.send(f"info {self._effort(thought, thought.progress())}{move}")

    def _effort(self, thought: Thought, result: SearchResult) -> str:
        speed = round(result.nodes / max(result.seconds, 1e-4))
        filled = thought.engine.hashfull() if thought.engine and not self._is_ucci else None
        table = "" if filled is None else f" hashfull {filled}"
        hits = f" tbhits {result.tablebase_hits}" if result.tablebase_hits else ""
        return f"nodes {result.nodes} nps {speed}{table}{hits} time {round(1000 * result.seconds)}"


def _declaration(option: Option) -> str:
    if option.kind == "button":
        return "type button"
    default = str(option.default).lower() if option.kind == "check" else option.default
    bounds = f" min {option.minimum} max {option.maximum}" if option.kind == "spin" else ""
    return f"type {option.kind} default {default}{bounds}"
