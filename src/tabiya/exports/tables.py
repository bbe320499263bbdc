"""A session as plain rows, for pandas and Polars.

Polars takes a column's type from its first rows, and fails on a later number if those were None. So a missing number
is NaN, in a column of floats, and missing text is empty.
"""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import chain, cycle
from math import nan
from typing import Any

from tabiya.experiments.summary import MoveCost
from tabiya.experiments.tally import Tally
from tabiya.exports.game_formats import game_row
from tabiya.exports.games import streamed
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.listing import all_series
from tabiya.sessions.records import Opening
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import Step, TuningHistory
from tabiya.statistics.elo import Estimate, estimate
from tabiya.support.errors import InputError

Row = dict[str, Any]
_PAIR_COLUMNS = ("pairs0", "pairs0.5", "pairs1", "pairs1.5", "pairs2")
_ESTIMATES = ("elo", "eloLow", "eloHigh", "eloError", "normalizedElo", "normalizedEloError", "los", "llr")
_NO_COST = MoveCost(nan, nan, nan)


def table(session: str | os.PathLike[str], name: str, batch: str | None = None) -> Iterator[Row]:
    """Stream the rows of ``games``, ``moves``, ``pairings`` or ``steps``. ``batch`` is as for `read_games`."""
    if name not in (*_TABLES, "steps"):
        raise InputError(f"a table's name is one of {', '.join(_TABLES)} and steps, not {name!r}")

    def rows(store: Session) -> Iterator[Row]:
        if name == "steps":
            return _steps(store)
        return chain.from_iterable(map(_TABLES[name], all_series(store, batch)))

    return streamed(session, rows)


def _games(series: Series) -> Iterator[Row]:
    for number, stored in series.numbered():
        points = nan if stored.record.result == "*" else stored.record.white_points
        yield {"batch": series.name, **game_row(series.game, number, stored), "whitePoints": points}


def _moves(series: Series) -> Iterator[Row]:
    batch = series.name
    for number, (_, white, black, record) in series.numbered():
        sides = [("white", white), ("black", black)]
        turns = cycle(sides if Opening(record.opening.fen).turn else sides[::-1])
        for ply, (played, (side, player)) in enumerate(zip(record.all_moves, turns, strict=False), 1):
            yield {
                "batch": batch,
                "game": number,
                "ply": ply,
                "side": side,
                "player": player,
                "move": played.move,
                "centipawns": _number(played.centipawns),
                "mate": _number(played.mate),
                "depth": played.depth,
                "nodes": played.nodes,
                "seconds": played.seconds,
                "book": played.book,
            }


def _pairings(series: Series) -> Iterator[Row]:
    pairings = Tally(series).summary().pairings if isinstance(series, StoredBatch) else ()
    settings = [{**each.varied, **each.conditions} for each in pairings]
    varied = {key: _varied_column(key, settings) for key in dict.fromkeys(chain.from_iterable(settings))}
    for index, pairing in enumerate(pairings):
        data = pairing.to_json()
        row = {"batch": series.name, "pairing": index + 1, "first": pairing.first, "second": pairing.second}
        row |= {key: column[index] for key, column in varied.items()}
        row |= {key: data[key] for key in ("conditions", "finished", "games", "wins", "draws", "losses", "repeats")}
        row |= dict(zip(_PAIR_COLUMNS, pairing.pairs, strict=True))
        row |= {key: _number(data[key]) for key in _ESTIMATES}
        for side, cost in (("first", pairing.first_cost), ("second", pairing.second_cost)):
            row |= {f"{side}{key.capitalize()}": value for key, value in vars(cost or _NO_COST).items()}
        yield row | {key: data[key] or "" for key in ("verdict", "note")}


def _varied_column(key: str, pairings: Sequence[Row]) -> list[Any]:
    """Numbers where the key is only given numbers; otherwise text, spelt as in JSON."""
    values = [each[key] for each in pairings if key in each]
    if all(type(value) is int for value in values) and len(values) == len(pairings):
        return values
    if all(type(value) in (int, float) for value in values):
        return [_number(each.get(key)) for each in pairings]
    cells = (each.get(key, "") for each in pairings)
    return [cell if isinstance(cell, str) else json.dumps(cell) for cell in cells]


def _steps(session: Session) -> Iterator[Row]:
    """Each iteration of SPSA or a screening, or each round of another method, with the values that it led to."""
    if (history := TuningHistory.read(session)) is None:
        raise InputError(f"{session.path}: only a tuning has steps, and this is no tuning's session")
    return _step_rows(history)


def _step_rows(history: TuningHistory) -> Iterator[Row]:
    fits = {fit.number or place: fit for place, fit in enumerate(history.rounds, 1)}
    rows: list[Row] = [{"netWins": each.net_wins} for each in history.iterations]
    rows += [_loop_row(each) for each in history.steps] or [{"games": each.games} for each in history.rounds]
    rows += [{"games": 2 * history.screening.pairs} for _ in history.screened[:: history.screening.pairs]]
    for number, row in enumerate(rows, 1):
        if fits:
            fit = fits.get(number)
            cells = (fit.positions, fit.loss_before, fit.loss_after) if fit else (None,) * 3
            row |= dict(zip(("positions", "lossBefore", "lossAfter"), map(_number, cells), strict=True))
        yield {"step": number, **row, **{key: path[min(number, len(path) - 1)] for key, path in history.paths.items()}}


def _loop_row(step: Step) -> Row:
    """With the Elo of its last match, which is the one that won if any did."""
    match = estimate(step.trials[-1].pairs) if step.trials else Estimate(0)
    elos = {"elo": _number(match.elo), "eloLow": _number(match.elo_low), "eloHigh": _number(match.elo_high)}
    return {"source": step.source, "games": step.games, "accepted": step.accepted is not None, **elos}


def _number(value: float | None) -> float:
    return nan if value is None else float(value)


_TABLES = {"games": _games, "moves": _moves, "pairings": _pairings}
