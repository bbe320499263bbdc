"""One search of one position, for the command and for Python."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from tabiya.analysis.explaining import search_json, search_lines
from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.statistics import Statistics
from tabiya.analysis.wording import game_over_text
from tabiya.config.models.root import Config
from tabiya.engine.results import SearchResult
from tabiya.games import Board, Move, game_for
from tabiya.players.searchers import Searcher, choose_player, introduce, open_searcher
from tabiya.support.errors import InputError, argument, check_range

_MOST_LINES = 255


@dataclass(frozen=True)
class Analysis:
    result: SearchResult
    board: Board = field(repr=False)
    searcher: Searcher = field(repr=False)
    statistics: Statistics | None = field(repr=False)

    def to_json(self) -> dict[str, object]:
        data = search_json(self.searcher.config, self.board, self.result)
        return data | ({"stats": self.statistics.to_json()} if self.statistics else {})

    def describe(self) -> str:
        config = self.searcher.config
        lines = list(filter(None, [game_over_text(config, self.board)]))
        if self.result.move:
            lines += search_lines(config, self.board, self.result)
            lines += ["", *self.statistics.lines(config)] if self.statistics else []
        return "\n".join(lines)


def _read_moves(config: Config, board: Board, moves: Iterable[Move | str]) -> tuple[Move, ...]:
    texts = [moves] if isinstance(moves, str) else [each if isinstance(each, str) else each.uci() for each in moves]
    try:
        return tuple(dict.fromkeys(game_for(config).parse_move(board, text) for text in texts))
    except InputError as error:
        raise InputError(f"{argument('only')}: {error}") from None


def analyse(
    config: Config,
    board: Board,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    multipv: int = 1,
    only: Iterable[Move | str] = (),
    stats: bool = False,
    player: str | None = None,
    on_iteration: Callable[[SearchResult], None] | None = None,
    on_end: Callable[[Analysis], None] | None = None,
) -> Analysis:
    """Without the books, and if ``only`` has moves, among those alone.

    ``on_end`` is called after an interrupt too, when the best so far is still worth having.
    """
    config, flags = choose_player(config, player), LimitFlags(depth, nodes, seconds)
    check_range("multipv", multipv, 1, _MOST_LINES)
    root_moves = _read_moves(config, board, only) or None
    if stats:
        config.require_own_engine(argument("stats", switch=True))
    searcher = open_searcher(config)
    introduce(searcher)
    limits = replace(flags.limits(searcher, board, interactive=True), multipv=multipv, root_moves=root_moves)
    running = searcher.start(board, limits, on_iteration=on_iteration)
    try:
        running.finish()
    finally:
        result = running.finish()
        statistics = Statistics(searcher.own_engine) if stats and searcher.own_engine else None
        analysis = Analysis(result, board.copy(), searcher, statistics)
        if on_end:
            on_end(analysis)
        searcher.close()
    return analysis
