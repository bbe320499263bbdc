"""Our side of UCI, and of UCCI, its dialect for xiangqi."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from tabiya.config.models.engine import TimeUnit
from tabiya.config.models.search import MAXIMUM_DEPTH
from tabiya.games import Board, Move, Outcome
from tabiya.players.outside.client import Client, Listener, Reply, ReportedLine, Request
from tabiya.players.outside.options import DeclaredOption, UnsupportedSetting, find_option, whole_number
from tabiya.players.seat import Forfeit
from tabiya.sessions.records import Termination

_VARIANT_OPTION, _CHESS960_OPTION = "UCI_Variant", "UCI_Chess960"
_NAME = re.compile(r"id\s+name\s+(.+)")
_FREE_TEXT = re.compile(r"\s(?:string|message)\s")
_NUMBER = re.compile(r"[-+]?[0-9]{1,13}(\.[0-9]*)?")
# Unknown words before a command are to be skipped. Then a move must follow, lest mere chatter be taken for one.
_BEST_MOVE = re.compile(r"(?:no)?bestmove\b.*|.*?\s(bestmove\s+[a-i][0-9]+[a-i][0-9].*)")
_ITERATION = re.compile(
    r"info depth \d+ (?:seldepth \d+ )?(?:multipv 1 )?score (?:cp|mate) -?\d{1,9} (?:time \d+ )?nodes (\d{1,13}) ",
    re.ASCII,
)
"""The usual report of a finished iteration, which replaces all that an earlier one said."""
_QUALIFIED = re.compile("bound|multipv")
_SECONDS_TO_BEGIN_PONDERING = 1
_NODES_OF_GRACE = 50_000
"""A program is told to stop at this many beyond twice its limit: one that merely counts coarsely never gets there."""

Limits = dict[str, int | None]


class UciClient(Client):
    _greeting = "uci"
    _new_game = "ucinewgame"
    _start_position = "position startpos"
    _multipv = 1
    _most_nodes: int | None = None
    _expected = ""
    """The answer that it foresaw to its last move."""
    _pondered: Move | None = None
    """The answer on which it is pondering."""
    _reports_at_once = True

    def _greet(self) -> None:
        self.process.send(self._greeting)
        for line in self._lines_before(f"{self._greeting}ok"):
            if option := DeclaredOption.from_uci(line):
                self.declared[option.name] = option
            elif name := _NAME.match(line):
                self.name = name[1][:200]
        self._select_variant()
        self._adapt()

    def _select_variant(self) -> None:
        if self._game.is_chess960:
            if _CHESS960_OPTION not in self.declared:
                raise UnsupportedSetting(f"it does not offer {_CHESS960_OPTION}, so it cannot play Chess960")
            self._set_option(_CHESS960_OPTION, "true")
        elif self._game.protocol_variant and _VARIANT_OPTION in self.declared:
            self._set_option(_VARIANT_OPTION, self._game.protocol_variant)

    def _lines_before(self, answer: str) -> Iterator[str]:
        return takewhile(lambda line: line.split()[-1] != answer, self.process.lines(self._program.start_seconds))

    def _adapt(self) -> None:
        if self._program.first_rank is None:
            self._first_rank = int(_VARIANT_OPTION in self.declared)
        self._say_whether_it_ponders()

    def _say_whether_it_ponders(self) -> None:
        """A program shares out its time differently if it does."""
        for name in self.declared:
            if name.lower() == "ponder":
                self._set_option(name, str(self._program.ponder).lower())

    def _set_option(self, name: str, value: str | None) -> None:
        self.process.send(f"setoption name {name}" + ("" if value is None else f" value {value}"))

    def _begin_game(self) -> None:
        self.end_game(None)
        self._moves: list[str] = []
        self.process.send(self._new_game, "isready")
        for line in self._lines_before("readyok"):
            if line.split() == ["registration", "error"]:
                self.process.send("register later")
            elif line.split() == ["copyprotection", "error"]:
                raise UnsupportedSetting("it reports a copy protection error, and so may not play properly")

    def prepare(self, board: Board, request: Request) -> None:
        if self._pondered is not None and self._pondered == board.move_stack[-1]:
            self._let_pondering_begin()
            return
        self._stop_pondering()
        self.process.discard_output()
        if request.multipv != self._multipv:
            option, self._multipv = find_option("MultiPV", self.declared.values()), request.multipv
            self._set_option(option.name, option.spell(request.multipv))

    def go(self, board: Board, request: Request) -> None:
        if self._pondered is None:
            self.process.send(self._position(board), self._go("go", board.turn, request))
        else:
            self._pondered = None
            self.process.send("ponderhit")

    def _position(self, board: Board, *more: Move) -> str:
        self._moves += map(self._spell, board.move_stack[len(self._moves) :])
        start = f"position fen {self._spell_fen(self._root_fen)}" if self._root_fen else self._start_position
        return " ".join([start, "moves", *self._moves, *map(self._spell, more)]).removesuffix(" moves")

    def _go(self, command: str, side: bool, request: Request) -> str:
        self._most_nodes = request.nodes and 2 * request.nodes + _NODES_OF_GRACE
        limits = self._time_limits(side, request) | {"depth": request.depth, "nodes": request.nodes}
        words = [f"{name} {value}" for name, value in limits.items() if value is not None] or [self._without_limit()]
        if request.root_moves:
            words += ["searchmoves", *map(self._spell, request.root_moves)]
        return " ".join([command, *words])

    def _without_limit(self) -> str:
        return "infinite"

    def _time_limits(self, side: bool, request: Request) -> Limits:
        if request.clocks is None:
            return {"movetime": None if request.seconds is None else self._time(request.seconds)}
        white, black = request.clocks if side else reversed(request.clocks)
        return {
            "wtime": self._time(white.remaining),
            "btime": self._time(black.remaining),
            "winc": round(1000 * white.period.increment),
            "binc": round(1000 * black.period.increment),
            "movestogo": request.clocks[0].moves_to_go,
        }

    def _time(self, seconds: float, units_a_second: int = 1000) -> int:
        """Never 0, which many programs take for no limit."""
        return max(1, int(units_a_second * seconds))

    def listen(self, board: Board, seconds: float, on_report: Listener | None = None) -> tuple[Move, Reply]:
        reply, info, lines = Reply(), _InfoReader(self._sign(board)), self.process.lines(seconds)
        while not (words := _best_move(line := next(lines))):
            if not line.startswith("info"):
                continue
            if on_report is None:
                info.skim(line, reply)
            elif info.read(line, reply) == self._multipv:
                on_report(reply)
            if self._most_nodes and reply.nodes > self._most_nodes:
                self._most_nodes = None
                self.hurry()
        info.catch_up(reply)
        if "resign" in words:
            raise Forfeit(Termination.NORMAL, "resignation")
        self._expected = words[3] if len(words) > 3 and words[2] == "ponder" else ""
        return self._played(board, words[1] if len(words) > 1 else words[0]), reply

    def hurry(self) -> None:
        self.process.send("stop")

    def ponder(self, board: Board, request: Request) -> None:
        if self._expected and (move := self.parse_move(board, self._expected)):
            after = board.copy(stack=False)
            after.push(move)
            if any(after.legal_moves):
                self._pondered = move
                self.process.send(self._position(board, move), self._go("go ponder", after.turn, request))

    def _let_pondering_begin(self) -> None:
        """Ethereal misses a stop or a ponderhit that comes before its search has begun, and then never moves.

        A first line shows that it has. The wait is off the clock, so a program that keeps quiet gets it only once.
        """
        if self._reports_at_once:
            self._reports_at_once = self.process.speaks_within(_SECONDS_TO_BEGIN_PONDERING)

    def _stop_pondering(self) -> None:
        if self._pondered is not None:
            self._pondered = None
            self._let_pondering_begin()
            self.hurry()
            next(filter(_best_move, self.process.lines(self._program.hang_seconds)))

    def end_game(self, outcome: Outcome | None) -> None:
        self._expected = ""
        self._stop_pondering()


class UcciClient(UciClient):
    _greeting = "ucci"
    _new_game = "setoption newgame"

    def _adapt(self) -> None:
        if not self._game.protocol_variant or self._game.is_chess960:
            raise UnsupportedSetting(f"UCCI is not a protocol for {self._game.name}")
        self._start_position = f"position fen {self._spell_fen(self._game.start_fen)}"
        # Older versions of Fairy-Stockfish count milliseconds without saying so.
        offers_milliseconds = not self.declared.keys().isdisjoint(("usemillisec", _VARIANT_OPTION))
        usual = TimeUnit.MILLISECONDS if offers_milliseconds else TimeUnit.SECONDS
        self._units_a_second = 1 if (self._program.time_unit or usual) is TimeUnit.SECONDS else 1000
        if "usemillisec" in self.declared:
            self._set_option("usemillisec", "false" if self._units_a_second == 1 else "true")
        self._say_whether_it_ponders()

    def _set_option(self, name: str, value: str | None) -> None:
        if name == "usemillisec":
            self._units_a_second = 1000 if value == "true" else 1
        self.process.send(f"setoption {name} {value or ''}".strip())

    def _without_limit(self) -> str:
        return f"depth {MAXIMUM_DEPTH}"

    def _time_limits(self, side: bool, request: Request) -> Limits:
        units = self._units_a_second
        if request.clocks is None:
            return {} if request.seconds is None else {"time": self._time(request.seconds, units), "movestogo": 1}
        limits: Limits = {}
        for prefix, clock in zip(("", "opp"), request.clocks, strict=True):
            limits[f"{prefix}time"] = self._time(clock.remaining, units)
            if clock.moves_to_go:
                limits[f"{prefix}movestogo"] = clock.moves_to_go
            else:
                limits[f"{prefix}increment"] = int(units * clock.period.increment + 1e-6)
        return limits


def _best_move(line: str) -> list[str]:
    """The words of the line that ends a search; none for any other."""
    match = None if line.startswith("info") else _BEST_MOVE.match(line)
    return (match[1] or match[0]).split() if match else []


class _InfoReader:
    """A line's fields come in any order, and the depth may have come on an earlier line."""

    def __init__(self, sign: int) -> None:
        self._sign, self._depth, self._put_off = sign, 0, ""

    def skim(self, line: str, reply: Reply) -> None:
        """Of several iterations in a row only the last need be read, which saves much of a fast game's cost."""
        if (iteration := _ITERATION.match(line)) and not _QUALIFIED.search(line, iteration.end()):
            self._put_off, reply.nodes = line, int(iteration[1])
        else:
            self.catch_up(reply)
            self.read(line, reply)

    def catch_up(self, reply: Reply) -> None:
        if self._put_off:
            self.read(self._put_off, reply)
            self._put_off = ""

    def read(self, line: str, reply: Reply) -> int | None:
        """Returns the rank of the variation that it adds to the reply, if it adds one."""
        words = _FREE_TEXT.split(line, maxsplit=1)[0].split()
        after = dict[str, str](pairwise(words))
        reply.nodes = whole_number(after.get("nodes", "")) or reply.nodes
        self._depth = whole_number(after.get("depth", "")) or self._depth
        if "score" not in after:
            reply.depth = reply.depth if reply.variations else self._depth
            return None
        pv = words[words.index("pv") + 1 :] if "pv" in after else []
        is_bound = "lowerbound" in words or "upperbound" in words
        if (mate := whole_number(after.get("mate", ""))) is not None:
            variation = ReportedLine.mating(self._sign * mate, pv, is_bound)
        elif score := _NUMBER.fullmatch(after.get("cp", after["score"])):  # UCCI's is a bare number.
            variation = ReportedLine.scored(self._sign * float(score[0]) or 0.0, pv, is_bound)
        else:
            return None
        reply.selective_depth = whole_number(after.get("seldepth", "")) or reply.selective_depth
        rank = whole_number(after.get("multipv", "")) or 1
        return rank if 0 < rank < 1000 and reply.report(rank, variation, self._depth) else None
