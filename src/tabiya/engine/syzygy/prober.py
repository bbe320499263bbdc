"""One thread's means of probing: for the kernel's search, and for Python at the kernel's present position."""

import ctypes

from tabiya.config.models.root import Config
from tabiya.config.models.rules import DrawRules
from tabiya.engine.instance import KernelInstance
from tabiya.engine.syzygy.tables import Tablebases
from tabiya.games import Board, Outcome, get_game
from tabiya.kernel.search.control import TABLEBASE_DRAWN, TABLEBASE_UNKNOWN, Control
from tabiya.kernel.syzygy.records import LOST, NO_ANSWER, TABLES_PLIES, WON, ProberState
from tabiya.kernel.toolchain.library import Memory, load_library
from tabiya.kernel.toolchain.records import size_of


def verdict_under(rules: DrawRules, result: int) -> int | None:
    """A result of the tables as 1, 0 or -1; None where a limit other than fifty moves leaves it open."""
    limit = 2 * rules.reversible_moves
    if abs(result) == WON:
        return result // WON if limit >= TABLES_PLIES else None
    return 0 if result == 0 or limit <= TABLES_PLIES else None


class TableReader:
    """Probes a search unit's present position. Its answers are None where a table is missing.

    ``kernel/syzygy/probing.py`` says what they mean.
    """

    def __init__(self, tables: Tablebases, search: int) -> None:
        self._tables, self._library, self._search = tables, load_library("chess"), search
        self._memory = Memory(size_of(ProberState))
        self._state = self._memory.view(ProberState)
        self._state.catalogue, self._state.tables = tables.address, search + self._library.manifest["model"]
        self.raise_fault = tables.raise_fault

    def forget(self) -> None:
        """Proofs are kept for one game, so that no game depends on another."""
        ctypes.memset(self._state.proofs, 0, ctypes.sizeof(self._state.proofs))  # type: ignore[arg-type]

    def result(self) -> int | None:
        return self._ask("probe_result")

    def half_plies(self, result: int) -> int | None:
        return self._ask("probe_half_plies", result)

    def begin_proofs(self, stop_flag: ctypes.c_int64) -> None:
        self._state.stop_flag, self._state.reads = ctypes.addressof(stop_flag), 0

    def is_within(self, result: int, plies: int) -> bool | None:
        """Whether the unrounded distance is at most this. None also if the proof is stopped or too long."""
        answer = self._ask("prove_distance", result, plies)
        return None if answer is None else bool(answer)

    def outcome(self, board: Board, rules: DrawRules) -> Outcome | None:
        """The result of best play under these rules, if the tables are sure. The kernel must be at ``board``."""
        verdict = None if (result := self.result()) is None else verdict_under(rules, result)
        # A win is sure to come before the move-count draw only when the count is at zero.
        if verdict is None or (verdict and board.halfmove_clock):
            return None
        return Outcome(board.turn == (verdict > 0) if verdict else None, "Syzygy tables")

    def _ask(self, question: str, *arguments: int) -> int | None:
        position = self._library.position_address(self._search)
        answer: int = getattr(self._library, question)(self._memory.address, position, *arguments)
        self.raise_fault()
        return None if answer == NO_ANSWER else answer


class Prober(TableReader):
    """It also lets the search probe, whenever `switch` allows. ``control`` is the start of the search's memory."""

    def __init__(self, tables: Tablebases, config: Config, control: Control) -> None:
        super().__init__(tables, ctypes.addressof(control))  # type: ignore[arg-type]
        options, probe = config.search_options.syzygy, control.tablebase
        assert options is not None
        self._probe, self._most_men = probe, min(tables.most_men, options.maximum_men)
        probe.function = ctypes.cast(self._library.probe_result, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
        probe.prober, probe.minimum_depth = self._memory.address, options.minimum_depth
        for result in range(LOST, WON + 1):
            verdict = verdict_under(config.draw_rules, result)
            probe.answers[result - NO_ANSWER] = TABLEBASE_UNKNOWN if verdict is None else TABLEBASE_DRAWN + verdict

    def switch(self, on: bool) -> None:
        self._probe.most_men = self._most_men if on else 0


class Adjudicator:
    """Ends games by the tables. It has a kernel's memory of its own, for one thread."""

    def __init__(self, tables: Tablebases) -> None:
        self._tables, self._kernel = tables, KernelInstance(get_game("chess"), load_library("chess"))
        self._reader = TableReader(tables, self._kernel.address)

    def outcome(self, board: Board, rules: DrawRules, most_men: int | None = None) -> Outcome | None:
        if not self._tables.holds(board, most_men):
            return None
        self._kernel.set_fen(board.fen())
        return self._reader.outcome(board, rules)
