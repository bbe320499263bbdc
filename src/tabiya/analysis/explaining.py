"""Evaluations and search results, for people and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from tabiya.analysis.wording import fraction_text, game_over_text, line_text, score_text, speed_text, table
from tabiya.config.loading.loader import load_config
from tabiya.config.models.network import HAND_WRITTEN_PRESETS
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.results import MATE_CENTIPAWNS, Evaluation, Line, SearchResult
from tabiya.games import Board, Game, Move, Outcome, game_for

_LEAST_SHARE = 1
"""Centipawns."""


def _verdict(outcome: Outcome | None) -> dict[str, object]:
    return {"result": outcome.result if outcome else "*", "reason": outcome.reason if outcome else None}


def evaluation_json(evaluation: Evaluation) -> dict[str, object]:
    return {
        "fitness": evaluation.fitness,
        "centipawns": evaluation.centipawns,
        "criteria": {name: asdict(share) for name, share in evaluation.criteria.items()},
        "scaling": evaluation.scaling,
        **_verdict(evaluation.outcome),
    }


def evaluation_lines(config: Config, board: Board, evaluation: Evaluation) -> list[str]:
    side, fitness = game_for(config).side_names[board.turn], fraction_text(config, evaluation.fitness)
    if verdict := game_over_text(config, board):
        return [verdict, f"Fitness for {side}: {fitness}"]
    rows = [["criterion", "value", "weight", "fitness", "centipawns"]]
    for name, share in evaluation.criteria.items():
        value, part = fraction_text(config, share.value), fraction_text(config, share.fitness)
        rows.append([name, value, f"{share.weight:g}", part, score_text(share.centipawns, None)])
    rows.append([f"total for {side}", "", "", fitness, score_text(evaluation.centipawns, None)])
    lines = table(rows, "<>>>>")
    if evaluation.scaling != 1:
        lines.append(f"The shares include an end-game scaling of {fraction_text(config, evaluation.scaling)}.")
    return lines


def hand_written_shares(config: Config, board: Board) -> dict[str, float]:
    """A network that plays alone has no criteria to show. These are the hand-written preset's, the largest first."""
    options = config.evaluation_options
    if not options.active_network or options.network_base:
        return {}
    preset = load_config(HAND_WRITTEN_PRESETS[config.game], {"variant": config.variant.value})
    shares = Engine(preset).evaluate(board).criteria
    ordered = sorted(shares, key=lambda name: -abs(shares[name].centipawns))
    return {name: shares[name].centipawns for name in ordered if abs(shares[name].centipawns) >= _LEAST_SHARE}


def hand_written_lines(config: Config, shares: Mapping[str, float]) -> list[str]:
    if not shares:
        return []
    meanings = {
        field.alias: field.description
        for field in type(config.evaluation_options.criteria_weights).model_fields.values()
    }
    rows = [[name, score_text(share, None), meanings[name] or ""] for name, share in shares.items()]
    preset = HAND_WRITTEN_PRESETS[config.game]
    heading = f"The network gives no reasons. This is what the criteria of {preset} see"
    return ["", heading, *table(rows, "<><")]


def worth_json(game: Game, worth: Mapping[int, float]) -> dict[str, object]:
    return {"networkWorth": {game.square_name(square): value for square, value in worth.items()}} if worth else {}


def worth_lines(game: Game, board: Board, worth: Mapping[int, float]) -> list[str]:
    """The board, with what each man is worth to the network beside him."""
    if not worth:
        return []
    men = {
        square: f"{letter}{round(worth[square]):+}" if square in worth else letter
        for square, letter in game.pieces(board).items()
    }
    rows = [
        [game.square_name(first)[1:], *(men.get(first + file, ".") for file in range(game.files))]
        for first in range(game.files * (game.ranks - 1), -1, -game.files)
    ]
    rows.append(["", *(game.square_name(file)[0] for file in range(game.files))])
    heading = "Each man's worth to the network: the centipawns that his owner would lose by it without him"
    return ["", heading, *table(rows, ">" + "<" * game.files)]


def line_by_criteria(engine: Engine, board: Board, moves: Sequence[Move]) -> list[str]:
    """A table of the fitness and each criterion's value after every move, for its mover."""
    config, board, plies = engine.config, board.copy(), []
    for move in moves:
        text = line_text(config, board, [move])
        board.push(move)
        plies.append((text, engine.evaluate(board)))
    rows = [["", *(text for text, _ in plies)], ["fitness", *(fraction_text(config, -e.fitness) for _, e in plies)]]
    for name in dict.fromkeys(name for _, evaluation in plies for name in evaluation.criteria):
        shares = (evaluation.criteria.get(name) for _, evaluation in plies)
        rows.append([name, *(fraction_text(config, -share.value) if share else "" for share in shares)])
    return table(rows, "<" + ">" * len(plies))


def _line_json(line: Line) -> dict[str, object]:
    pv = [move.uci() for move in line.pv]
    return {"move": pv[0], "pv": pv, "centipawns": line.centipawns, "mate": line.mate}


def search_json(config: Config, board: Board, result: SearchResult) -> dict[str, object]:
    outcome = game_for(config).outcome(board, config.draw_rules)
    has_lost = outcome is not None and outcome.winner is not None
    lines = [_line_json(line) for line in result.lines]
    score, mate = (-MATE_CENTIPAWNS, 0) if has_lost else (0, None)
    no_move: dict[str, object] = {"move": None, "pv": [], "centipawns": score, "mate": mate}
    if result.move and not lines:  # An outside program need not give a score.
        no_move |= {"move": result.move.uci(), "pv": [result.move.uci()], "centipawns": None}
    return {
        **(lines[0] if lines else no_move),
        "depth": result.depth,
        "selectiveDepth": result.selective_depth,
        "nodes": result.nodes,
        "seconds": result.seconds,
        "lines": lines,
        **({"tablebaseHits": result.tablebase_hits} if config.search_options.syzygy else {}),
        **_verdict(outcome),
    }


def iteration_text(config: Config, board: Board, result: SearchResult) -> str:
    best = result.lines[0]
    score, line = score_text(best.centipawns, best.mate), line_text(config, board, best.pv)
    return f"depth {result.depth:>2} {score:>9} {result.nodes:>14,} nodes {result.seconds:>8.2f} s  {line}"


def search_lines(config: Config, board: Board, result: SearchResult) -> list[str]:
    rows = [
        [f"{rank}.", score_text(line.centipawns, line.mate), line_text(config, board, line.pv)]
        for rank, line in enumerate(result.lines, 1)
    ]
    effort = f"depth {result.depth} ({result.selective_depth} at most), {speed_text(result.nodes, result.seconds)}"
    effort += f", {result.tablebase_hits:,} tablebase hits" if result.tablebase_hits else ""
    return [f"best move {line_text(config, board, result.pv[:1])}", *(table(rows, ">><") if rows else ()), effort]
