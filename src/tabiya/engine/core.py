"""One thread's kernel: its settings, and the game that it has been given."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.root import Config
from tabiya.engine.custom import guarded
from tabiya.engine.instance import KernelInstance
from tabiya.engine.network.playing import LoadedNetwork
from tabiya.engine.results import MATE_CENTIPAWNS, RULED_WIN_CENTIPAWNS, Line
from tabiya.engine.settings import cells, choose_grain, fill_control, fill_criteria, fill_model, fill_rules
from tabiya.engine.terms import Terms
from tabiya.engine.transpositions import TranspositionTable
from tabiya.games import Board, Move, game_for
from tabiya.kernel.model import FULL_SCALE, MATE, NO_MOVE, PHASES, SCORE_LIMIT
from tabiya.kernel.search.control import MAXIMUM_PLY, Control
from tabiya.kernel.toolchain.library import load_library
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.engine.custom.compiler import UserFunction
    from tabiya.engine.syzygy.prober import Prober
    from tabiya.engine.syzygy.tables import Tablebases


@dataclass(frozen=True)
class Features:
    """What the evaluation saw in a position; `terms` gives the formula."""

    counts: NDArray[np.int16]
    """How often each term applies to White (or Red), minus how often to Black, whoever is to move."""
    phase: float
    """1 in the opening and 0 in the end game."""
    scaling: float
    turn: bool


class Core(KernelInstance):
    """The search unit, set up for a configuration."""

    def __init__(
        self,
        config: Config,
        criteria: Sequence["UserFunction"] = (),
        rules: Sequence["UserFunction"] = (),
        network: LoadedNetwork | None = None,
        tablebases: "Tablebases | None" = None,
    ) -> None:
        super().__init__(game_for(config), guarded(load_library(config.game), [*criteria, *rules]))
        manifest = self.library.manifest
        self.control = self.memory.view(Control)
        self.terms = Terms(config.evaluation_options, self.game, manifest["tables"])
        self.grain = choose_grain(self.terms)
        self.counts = cells(self.model.counts)[: self.terms.size]
        """The counts of the last trace; the next overwrites them."""
        fill_model(self.model, config, self.game, manifest, self.terms, self.grain)
        fill_control(self.control, self.model, config, self.game, manifest, self.grain)
        fill_criteria(self.model, self.terms, [each.address for each in criteria])
        self.events: list[Sequence[str]] = list(manifest["events"])
        """The name and kind of each event that the search counts and traces, by its number."""
        self.events += fill_rules(self.control, config, [each.address for each in rules], self.grain, len(self.events))
        if network is not None:
            self._network, self._network_state = network, network.new_state()
            self.model.network = self._network_state.address
        self.prober: Prober | None = None
        if tablebases is not None:
            from tabiya.engine.syzygy import prober

            self.prober = prober.Prober(tablebases, config, self.control)
            self.library = guarded(self.library, [self.prober])
        self.library.prepare_tables(self.address)
        self.stop_flag = ctypes.c_int64()
        self.control.stop_flag = ctypes.addressof(self.stop_flag)
        self._fen: str | None = None
        self._moves: list[Move] = []

    def share(self, table: TranspositionTable, stop_flag: ctypes.c_int64) -> None:
        """Use the same transposition table and stop flag as the engine's other threads."""
        self._table, self.stop_flag = table, stop_flag
        table.attach(self.control)
        self.control.stop_flag = ctypes.addressof(stop_flag)

    def forget_position(self) -> None:
        """Call this when kernel code makes moves itself, so that `set_board` does not trust the last position."""
        self._fen, self._moves = None, []

    def set_fen(self, fen: str) -> None:
        self.forget_position()
        super().set_fen(fen)
        self._fen = fen

    def set_board(self, board: Board) -> None:
        """Load the board with its history. Only the new moves are made when the board continues the last one."""
        self.game.check_board(board)
        fen = board.root().fen()
        if fen != self._fen or board.move_stack[: len(self._moves)] != self._moves:
            self.set_fen(fen)
        for move in board.move_stack[len(self._moves) :]:
            self.push(move)

    def push(self, move: Move) -> None:
        if not self.library.push_move(self.address, self.game.encode_move(move) if move else NO_MOVE):
            raise InputError(f"move {len(self._moves) + 1} of the game, {move.uci()}, is illegal")
        self._moves.append(move)

    def pop(self) -> None:
        self._moves.pop()
        self.library.pop_move(self.address)

    def legal_moves(self) -> list[Move]:
        """In the configuration's static order."""
        return list(map(self.game.decode_move, self.legal_codes()))

    def legal_codes(self) -> list[int]:
        """The same moves, as ``Game.encode_move`` gives them."""
        return self.control.listed.moves[: self.library.list_legal_moves(self.address)]  # type: ignore[index,return-value]

    def features(self) -> Features:
        self.library.trace_position(self.address)
        phase, scaling = self.model.traced_phase / PHASES, self.model.traced_scale / FULL_SCALE
        return Features(self.counts.copy(), phase, scaling, not self.library.side_to_move(self.address))

    def is_quiet(self) -> bool:
        """Whether the side to move has no check to answer and no capture that wins material."""
        return bool(self.library.is_quiet(self.address))

    def read_score(self, score: int) -> tuple[float, int | None]:
        """A kernel score as centipawns, and as moves to mate where it is one."""
        sign, plies = 1 if score > 0 else -1, MATE - abs(score)
        if plies <= 2 * MAXIMUM_PLY:
            return sign * (MATE_CENTIPAWNS - plies), sign * ((plies + 1) // 2)
        return (score / self.grain if abs(score) <= 1.5 * SCORE_LIMIT else sign * RULED_WIN_CENTIPAWNS), None

    def read_line(self, index: int) -> Line:
        line = self.control.lines[index]
        codes = line.pv.moves[: line.pv.length]  # type: ignore[index]
        return Line(tuple(map(self.game.decode_move, codes)), *self.read_score(line.score))  # type: ignore[call-overload]
