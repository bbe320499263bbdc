"""Gathers the sections of a session's page."""

from collections import deque
from typing import Any, cast

from markupsafe import Markup

from tabiya.experiments.play_summary import PlaySummary
from tabiya.experiments.programs import Programs
from tabiya.experiments.tally import Tally
from tabiya.reports import players, scores, tuning, viewer
from tabiya.reports.networks import NetworkSection
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.listing import open_series
from tabiya.sessions.played_game import KIND
from tabiya.sessions.played_series import PlayedSeries
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import RESULT, SPSA, TuningHistory
from tabiya.tuning.verdicts import how_it_was_decided, proven_sign, verdict
from tabiya.version import __version__
from tabiya.web.assets import script_json
from tabiya.web.templating import fill


def page_values(session: Session, batch_name: str | None, most_games: int) -> dict[str, Any]:
    history = TuningHistory.read(session)
    values: dict[str, Any] = {"version": __version__, "file": session.path.name, "summary": None, "tuning": None}
    values["release"] = session.release
    if session.kind == KIND:
        return values | _person_values(cast(PlayedSeries, open_series(session, batch_name)), most_games)
    if history is None or batch_name or batch_names(session):
        batch = StoredBatch(session, batch_name or (history.confirmation if history else None))
        values |= _batch_values(batch, most_games, history is not None and batch.name == history.confirmation)
    if history is not None:
        values |= _tuning_values(session, history)
    return values


def render(session: Session, batch_name: str | None, most_games: int) -> str:
    template = "person.html" if session.kind == KIND else "page.html"
    return fill(template, page_values(session, batch_name, most_games), "batch_viewer.js")


def _person_values(series: PlayedSeries, most_games: int) -> dict[str, Any]:
    """The board has the latest games."""
    shown = deque(series.numbered(), most_games)
    return {
        "title": series.title,
        "first_side": series.game.side_names[True],
        "second_side": series.game.side_names[False],
        "person": PlaySummary.of(series),
        "shown_games": len(shown),
        "viewer_data": Markup(script_json(viewer.games_data(series.game, shown))),
    }


def _batch_values(batch: StoredBatch, most_games: int, is_closing_match: bool) -> dict[str, Any]:
    summary = Tally(batch).summary()
    games = viewer.viewer_data(batch, most_games)
    return {
        "title": summary.name,
        "game": batch.game.title,
        "seed": summary.seed,
        "batch": batch.name,
        "first_side": batch.game.side_names[True],
        "summary": summary,
        "pairing_bars": scores.bars(
            summary.pairings, proven_sign(summary.pairings[0].pairs) if is_closing_match else None
        ),
        "rating_bars": scores.bars(summary.ratings),
        "conditions": scores.condition_charts(batch, summary),
        "sweeps": scores.sweep_charts(batch, summary),
        "test_chart": scores.test_chart(summary),
        "comparison": players.compare(batch),
        "shown_games": len(games["games"]),
        "viewer_data": Markup(script_json(games)),
    }


def _tuning_values(session: Session, history: TuningHistory) -> dict[str, Any]:
    match = Tally(StoredBatch(session, history.confirmation)).summary().pairings[0] if history.confirmation else None
    config, caution = history.config_data, " The match is not over yet." if match and not match.finished else ""
    return {
        "title": config.get("name") or session.path.stem,
        "game": config["game"],
        "seed": config["randomSeed"],
        "networks": NetworkSection.of(session, history) if history.method == "neural" and history.steps else None,
        "tuning": tuning.TuningSection.of(history, match, session.get(RESULT) is not None),
        "tuned_programs": Programs.read(session, SPSA),
        "verdict": verdict(match, history.is_guarded, history.found_nothing) + caution,
        "how_decided": how_it_was_decided(match, history.is_guarded),
    }
