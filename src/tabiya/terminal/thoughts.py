"""The engine's thinking, in words."""

import statistics
from collections.abc import Sequence

from tabiya.analysis.explaining import line_by_criteria
from tabiya.config.models.root import Config
from tabiya.config.models.ui import Verbosity
from tabiya.engine.engine import Engine
from tabiya.engine.results import SearchResult
from tabiya.formats.numbering import numbered_line
from tabiya.games import Board, Move, game_for
from tabiya.players.searchers import Searcher
from tabiya.terminal.thinker import SearchSnapshot

_LEAST_CAPTURE_CENTIPAWNS = 60


def announce(config: Config, board: Board, result: SearchResult) -> str:
    """At the verbosity Silent, the move alone."""
    assert result.move is not None
    game, options = game_for(config), config.io_options.ui_options
    move = game.format_move(board, result.move, options.move_notation)
    if not options.verbosity.reaches(Verbosity.NORMAL):
        return move
    remark = "" if result.source == "search" else f" ({source_in_words(result)})"
    if result.mate is not None and result.mate > 1:
        remark = f" and announces mate in {result.mate}"
    return f"{game.side_names[board.turn]} plays {move}{remark}."


def source_in_words(result: SearchResult) -> str:
    return "taught" if result.source == "taught" else "book"


def summarise(config: Config, engine: Searcher, thought: SearchSnapshot) -> dict[str, str]:
    """Labelled lines. Scores are in pawns, for the side that the search moves for."""
    game, notation = engine.game, config.io_options.ui_options.move_notation
    board, result = thought.board, thought.result
    best = numbered_line(board.ply(), game.format_line(board, result.pv, notation))
    if result.source != "search":
        return {source_in_words(result).capitalize(): best}
    lines = {}
    if thought.assumed:
        before = board.copy(stack=1)
        before.pop()
        lines["Pondering"] = f"on {game.format_move(before, thought.assumed, notation)}"
    depth = f"{result.depth}/{result.selective_depth}" if result.selective_depth > result.depth else result.depth
    lines["Depth"] = f"{depth}, {result.nodes:,} positions"
    if result.mate is not None:
        lines["Score"] = f"{game.side_names[board.turn == (result.mate > 0)]} has mate in {abs(result.mate)}"
    elif result.centipawns is not None:
        total = round(result.centipawns)
        lines["Score"] = f"{total / 100:+.2f} for {game.side_names[board.turn]}"
        if engine.own_engine:
            material = round(_material_part(engine.own_engine, board, result.pv, result.centipawns))
            lines["Material"] = f"{material / 100:+.2f}, positional {(total - material) / 100:+.2f}"
    if thought.current_line:
        current = thought.current_line[: config.play.current_line_depth]
        lines["Current"] = " ".join(game.format_line(board, current, notation))
    if result.lines:
        lines["Best"] = best
    return lines


def _material_part(engine: Engine, board: Board, line: Sequence[Move], score: float) -> float:
    end = board.copy(stack=False)
    for move in line:
        end.push(move)
    evaluation, sign = engine.evaluate(end), 1 if end.turn == board.turn else -1
    if (material := evaluation.criteria.get("material")) is None:
        return 0.0
    # A line may stop in the middle of an exchange, whose outcome is then what the score has beyond the evaluation.
    beyond = score - sign * evaluation.centipawns
    return sign * material.centipawns + (beyond if abs(beyond) > _LEAST_CAPTURE_CENTIPAWNS else 0)


def explain(config: Config, engine: Searcher, board: Board, result: SearchResult) -> str:
    """What the verbosity Verbose adds to a move."""
    if result.source != "search":
        return f"{source_in_words(result).capitalize()} move; match: {result.source}" + "".join(
            f"\n  {name}" for name in result.names
        )
    digits = config.io_options.ui_options.n_decimal_digits
    branching = result.nodes ** (1 / max(1, result.depth))
    summary = [f"{label}: {text}" for label, text in summarise(config, engine, SearchSnapshot(board, result)).items()]
    effort = f"Time: {result.seconds:.{digits}f} s, branching factor {branching:.{digits}f}"
    criteria = line_by_criteria(engine.own_engine, board, result.pv) if engine.own_engine else []
    return "\n".join([*summary, effort, *criteria])


def criteria_statistics(config: Config, engine: Engine, end: Board) -> str:
    """What the verbosity Deafening adds to the end of a game."""
    figure = f"z.{config.io_options.ui_options.n_decimal_digits}f"
    board, values = end.root(), dict[str, list[float]]()
    for move in end.move_stack:
        board.push(move)
        for name, share in engine.evaluate(board).criteria.items():
            values.setdefault(name, []).append(-share.value)
    rows = (
        f"  {name}: mean {statistics.fmean(each):{figure}}, standard deviation {statistics.pstdev(each):{figure}}"
        for name, each in values.items()
    )
    return "\n".join(["Criteria over the game, for the side that had just moved:", *rows])
