"""Our side of the xboard protocol."""

import math
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from tabiya.config.models.engine import FenDialect
from tabiya.config.models.time_control import Period
from tabiya.config.models.ui import MoveNotation
from tabiya.engine.clocks import Clock
from tabiya.formats.faults import excerpt
from tabiya.games import Board, Move, Outcome
from tabiya.games.setup import Setup
from tabiya.players.outside.client import Client, Listener, Reply, ReportedLine, Request
from tabiya.players.outside.options import DeclaredOption, UnsupportedSetting
from tabiya.players.outside.process import Silent
from tabiya.players.seat import Forfeit
from tabiya.sessions.records import Termination

_FEATURE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S+))')
# A program of version 1 has no features, and complains of the command that asks for them.
_ANSWER = re.compile(r"^feature\s|protover")
_MOVE = re.compile(r"(?:move|\d+\.?\s+\.\.\.)\s+(\S+)")
_MOVE_IN_WORDS = re.compile(r"[Mm]y move is\s*:?\s*(\S+)")
_THINKING = re.compile(r"(\d{1,4})\S?\s+([-+]?\d{1,9})\s+[\d.]+\s+(\d{1,13})\b(.*)", re.ASCII)
_RESULT = re.compile(r"1-0|0-1|1/2-1/2|(White|Black|computer|opponent) mates|Draw\b|game is a draw|checkmate")
_RESIGNATION = re.compile(r"resign\b|(White|Black|computer) resigns")
_REFUSAL = re.compile(r"(tellusererror )?(illegal|invalid) (move|position)", re.IGNORECASE)
# Older programs call any command that they do not know an illegal move.
_COMMAND = re.compile(
    r"\b(xboard|protover|accepted|rejected|easy|hard|post|level|time|otim|st|sd|depth|nps|result)\b|\?$"
)
_CAN_CASTLE = "r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1"
_MATE_SCORE = 100_000
_SECONDS_BETWEEN_NUDGES = 0.25
_SECONDS_FOR_MORE_FEATURES = 2
_SECONDS_TO_MOVE_AFTER_CLAIM = 2
_SECONDS_WITHOUT_LIMIT = 86_400
_FEATURES_OF_COMMANDS = {"memory": "memory", "cores": "smp"}
_KNOWN_FEATURES = (
    *("analyze", "colors", "debug", "done", "draw", "egt", "exclude", "ics", "memory", "myname", "name", "nps"),
    *("option", "pause", "ping", "playother", "reuse", "san", "setboard", "setscore", "sigint", "sigterm", "smp"),
    *("time", "usermove", "variants"),
)


class XboardClient(Client):
    """The program is kept in force mode between its moves, unless it ponders."""

    _pings = 0
    _depth_command = ""
    _refuses_letters: bool | None = None
    """Whether it wants Chess960's castling as the king's move to its rook, against the protocol."""
    _announces_moves = False
    """Whether it has used one of the protocol's forms, so that "My move is" only repeats it."""

    def _greet(self) -> None:
        self._fen_dialect = self._program.fen_dialect or FenDialect.HORSE_ELEPHANT
        self._features: dict[str, str] = {}
        self.process.send("xboard", "protover 2")
        self._read_features()
        variant = self._game.protocol_variant
        if variant and variant not in self._features.get("variants", "").split(","):
            raise UnsupportedSetting(f"it does not list {variant} among its variants")
        if self._game.is_chess960 and not self._has("setboard"):
            raise UnsupportedSetting("it has no setboard, which Chess960 needs")
        self.name = self._features.get("myname", "")[:200]
        self.is_reusable &= self._features.get("reuse") != "0"
        tables = filter(None, self._features.get("egt", "").split(","))
        self._commands = {f"egtpath {kind}": "string" for kind in tables}
        self._commands |= {name: "spin" for name, feature in _FEATURES_OF_COMMANDS.items() if self._has(feature)}
        self.declared |= {name: DeclaredOption(name, kind, minimum=0) for name, kind in self._commands.items()}

    def _read_features(self) -> None:
        line = self._first_answer()
        while True:
            for name, quoted, bare in _FEATURE.findall(line):
                self._features[name] = quoted or bare
                self.process.send(f"{'accepted' if self._accepts(name) else 'rejected'} {name}")
                if name == "option" and (option := DeclaredOption.from_xboard(quoted)):
                    self.declared[option.name] = option
            if (done := self._features.get("done")) == "1":
                return
            try:
                seconds = self._program.start_seconds if done else _SECONDS_FOR_MORE_FEATURES
                line = next(filter(_ANSWER.search, self.process.lines(seconds)))
            except Silent:
                if done:
                    raise
                return

    def _accepts(self, feature: str) -> bool:
        """A program relies on what is accepted. It is never sent SIGINT, and gets SAN only in a game that has it."""
        is_unmet = feature == "sigint" or (feature == "san" and MoveNotation.SAN not in self._game.notations)
        return feature in _KNOWN_FEATURES and not (is_unmet and self._has(feature))

    def _first_answer(self) -> str:
        for _ in range(math.ceil(self._program.start_seconds / _SECONDS_BETWEEN_NUDGES)):
            with suppress(Silent):
                return next(filter(_ANSWER.search, self.process.lines(_SECONDS_BETWEEN_NUDGES)))
            self.process.send("xboard")  # GNU Chess 6 can block as it starts, until more input comes.
        raise Silent

    def _has(self, feature: str) -> bool:
        return self._features.get(feature) == "1"

    def _set_option(self, name: str, value: str | None) -> None:
        if self.declared[name].kind == "check":
            value = str(int(value == "true"))
        if name in self._commands:
            self.process.send(f"{name} {value}")
        else:
            self.process.send(f"option {name}" + ("" if value is None else f"={value}"))

    def _begin_game(self) -> None:
        variant = [f"variant {self._game.protocol_variant}"] if self._game.protocol_variant else []
        self.process.send("new", *variant, "force", "hard" if self._program.ponder else "easy", "post")
        self._board = self._game.board(self._root_fen)
        self._level: tuple[Period | None, int | None, int] = None, None, 0
        """The period and the moves that it was last told of, and the ply at which it was."""
        self._is_pondering = False
        self._catch_up()
        if self._game.is_chess960 and self._refuses_letters is None:
            # Fairy-Stockfish 11 calls O-O an unknown command, and would play on from the wrong position.
            self._refuses_letters = self._refuses(f"setboard {_CAN_CASTLE}", self._as_move("O-O"))
        if self._root_fen:
            fen = self._spell_fen(self._root_fen)
            if self._refuses(*([f"setboard {fen}"] if self._has("setboard") else self._edit(fen))):
                raise UnsupportedSetting(f"it refuses the position {fen}" + "; see fenDialect" * (self._game.ranks > 9))

    def _edit(self, fen: str) -> list[str]:
        """The commands that set a position up without ``setboard``."""
        game, board = self._game, self._board
        if game.protocol_variant:  # MaxQi takes the commands, and then plays on another board.
            raise UnsupportedSetting(f"it has no setboard, so at {game.protocol_variant} it cannot start from a FEN")
        assumed = Setup(game, board)
        assumed.set_castling("KQkq")
        if [assumed.fen().split()[2], "-"] != board.fen().split()[2:4]:
            raise UnsupportedSetting(
                f"it has no setboard, and edit cannot give the castling rights or en passant square of {fen}"
            )
        # Only a move changes the side to move.
        start = game.board()
        commands = (
            [] if board.turn else [self._move_command(start, min(start.legal_moves, key=lambda move: move.uci()))]
        )
        men: dict[bool, list[str]] = {True: [], False: []}
        for square, letter in game.pieces(board).items():
            men[letter.isupper()].append(letter.upper() + game.square_name(square))
        return [*commands, "edit", "#", *men[True], "c", *men[False], "."]

    def _refuses(self, *commands: str) -> bool:
        self.process.send(*commands)
        return any(_REFUSAL.match(line) or line.startswith("Error") for line in self._catch_up())

    def _catch_up(self) -> list[str]:
        """Send ``ping``, and return the last lines before its ``pong``. Without that feature, return at once."""
        if not self._has("ping"):
            return []
        self._pings += 1
        self.process.send(f"ping {self._pings}")
        pong, lines = ["pong", str(self._pings)], self.process.lines(self._program.start_seconds)
        return list(deque(takewhile(lambda line: line.split()[-2:] != pong, lines), maxlen=20))

    def prepare(self, board: Board, request: Request) -> None:
        if request.nodes and (request.clocks or request.seconds or not self._has("nps")):
            raise UnsupportedSetting(
                "under xboard, a node limit needs the nps feature and no clock; give it searchDepth or timeControl"
            )
        if request.multipv > 1:
            raise UnsupportedSetting("xboard has no standard way to ask for several lines")
        if request.depth and not self._depth_command:
            self._depth_command = self._find_depth_command(request.depth)
        if not self._is_pondering:
            # Whatever it said after its last move, such as a claim of a draw, is not its next reply.
            self._catch_up()
        self.process.discard_output()
        if not self._is_pondering:
            self.process.send(*self._new_moves(board))
        if request.clocks:
            self._announce_period(request.clocks[0], len(board.move_stack))

    def _announce_period(self, clock: Clock, ply: int) -> None:
        """By section 11 of the protocol, ``level`` gives the moves still to make and the time left on the clock.

        So it follows the moves, and is sent again whenever the program's count would differ from the clock's.
        """
        period, moves, since = self._level
        believed = moves and moves - (ply - since) // 2 % moves
        if period != clock.period or believed != clock.moves_to_go:
            self._level = clock.period, clock.moves_to_go, ply
            minutes, seconds = divmod(max(1, math.ceil(clock.remaining)), 60)
            base = f"{minutes}:{seconds:02}" if seconds else str(minutes)
            self.process.send(f"level {clock.moves_to_go or 0} {base} {clock.period.increment:g}")

    def _find_depth_command(self, depth: int) -> str:
        """Programs descended from GNU Chess know ``depth`` but not ``sd``."""
        for command in ("sd", "depth"):
            if not self._refuses(f"{command} {depth}"):
                return command
        raise UnsupportedSetting("it takes no depth limit; give it a timeControl")

    def _new_moves(self, board: Board) -> Iterator[str]:
        for move in board.move_stack[len(self._board.move_stack) :]:
            yield self._move_command(self._board, move)
            self._board.push(move)

    def _move_command(self, board: Board, move: Move) -> str:
        wants_san = self._has("san") and MoveNotation.SAN in self._game.notations
        text = self._game.format_move(board, move, MoveNotation.SAN) if wants_san else self._coordinates(board, move)
        return self._as_move(text)

    def _as_move(self, text: str) -> str:
        return f"usermove {text}" if self._has("usermove") else text

    def _coordinates(self, board: Board, move: Move) -> str:
        text = move.uci() if self._refuses_letters else self._game.xboard_move(board, move)
        return self._game.shift_ranks(text, self._first_rank)

    def go(self, board: Board, request: Request) -> None:
        """A program that ponders is still playing its side, so the opponent's move sets it going."""
        self.process.send(*self._limits(request), *(self._new_moves(board) if self._is_pondering else ["go"]))

    def _limits(self, request: Request) -> Iterator[str]:
        # `st` takes whole seconds, and HoiChess exits at a fraction. So the time is rounded up, and then cut short.
        self._hurry_after = request.seconds if request.seconds and request.seconds % 1 else None
        if request.clocks:
            if self._features.get("time") != "0":
                for command, clock in zip(("time", "otim"), request.clocks, strict=True):
                    yield f"{command} {max(1, int(100 * clock.remaining))}"
        elif request.nodes:
            yield from (f"nps {request.nodes}", "st 1")
        else:
            unhurried = math.ceil(self._program.hang_seconds / 2) if request.depth else _SECONDS_WITHOUT_LIMIT
            yield f"st {math.ceil(request.seconds or unhurried)}"
        if request.depth and not self._is_pondering:
            yield f"{self._depth_command} {request.depth}"
        self._will_ponder = self._program.ponder and request.clocks is not None

    def listen(self, board: Board, seconds: float, on_report: Listener | None = None) -> tuple[Move, Reply]:
        reply = Reply()
        text = self._await_move(self._lines_of_search(seconds), board, reply, on_report)
        self._is_pondering = self._will_ponder
        if not self._is_pondering:
            self.process.send("force")
        self._board.push(move := self._played(board, text))
        return move, reply

    def _lines_of_search(self, seconds: float) -> Iterator[str]:
        if self._hurry_after:
            with suppress(Silent):
                yield from self.process.lines(self._hurry_after)
            self.hurry()
        yield from self.process.lines(seconds - (self._hurry_after or 0))

    def _await_move(
        self, lines: Iterator[str], board: Board, reply: Reply, on_report: Listener | None, claim: str = ""
    ) -> str:
        while not (move := self._move_in(line := next(lines))):
            if thinking := _THINKING.match(line):
                if _read_thinking(thinking, self._sign(board), reply) and on_report:
                    on_report(reply)
            elif _RESIGNATION.match(line) or line.startswith("0-1" if board.turn else "1-0"):
                raise Forfeit(Termination.NORMAL, "resignation")
            elif _REFUSAL.match(line) and not _COMMAND.search(line):
                raise Forfeit(Termination.RULES_INFRACTION, "refusing a legal move", f"it said {excerpt(line)}")
            elif _RESULT.match(line) and not claim:
                # The game is not over, or we would not have asked. But a program may claim just before its move.
                try:
                    return self._await_move(self.process.lines(_SECONDS_TO_MOVE_AFTER_CLAIM), board, reply, None, line)
                except Silent:
                    raise Forfeit(Termination.RULES_INFRACTION, "false claim", f"it claimed {excerpt(line)}") from None
        return move

    def _move_in(self, line: str) -> str | None:
        if match := _MOVE.match(line):
            self._announces_moves = True
        elif not self._announces_moves:
            match = _MOVE_IN_WORDS.match(line)
        return match[1] if match else None

    def hurry(self) -> None:
        self.process.send("?")

    def ponder(self, board: Board, request: Request) -> None:
        """It has begun by itself."""

    def end_game(self, outcome: Outcome | None) -> None:
        if outcome:
            self.process.send(f"result {outcome.result} {{{outcome.reason}}}")
        self.process.send("force")


def _read_thinking(thinking: re.Match[str], sign: int, reply: Reply) -> bool:
    depth, score, reply.nodes = map(int, thinking.groups()[:3])
    score *= sign
    # A last ! or ? marks a bound. Figures such as the selective depth, and move numbers, may stand among the moves.
    is_bound = thinking[4].endswith(("!", "?"))
    pv = [move for word in thinking[4].split() if (move := re.sub(r"^\d*\.*|[!?]+$", "", word))]
    if _MATE_SCORE <= abs(score) < _MATE_SCORE + 1000:
        moves = score - _MATE_SCORE if score > 0 else score + _MATE_SCORE
        return reply.report(1, ReportedLine.mating(moves, pv, is_bound), depth)
    return reply.report(1, ReportedLine.scored(score, pv, is_bound), depth)
