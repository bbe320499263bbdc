import json
import math
import random
import sqlite3
from contextlib import closing

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.config.loading.loader import load_config
from tabiya.sessions.tuning import ScreenedPair
from tabiya.statistics.elo import score_of
from tabiya.support.errors import InputError
from tabiya.tuning.screening.effects import measure
from tabiya.tuning.screening.factors import Factors, draw_rivals
from tests.tuning.support import configured, history, inline_games, stop_at  # noqa: F401

NODES, REDUCTION, RAZORING = "searchOptions.nodes", "searchOptions.nullMove.reduction", "searchOptions.razoring"
VALUES = "tuning.screening.values"


def screening(values, game="chess", **options):
    options = {"values": values, "iterations": 2, "pairs": 2, "plies": 6} | options
    return configured({"tuning": {"method": "screening", "screening": options, "confirm": None}}, game)


def scores(config, path):
    tabiya.tune(config, session=path)
    return [pair.score for pair in history(path).screened]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A search of one node is far weaker than one of 60, and that than one of 600."""
    folder = tmp_path_factory.mktemp("screening")
    config = screening({NODES: [1, 600], RAZORING: [None]}, iterations=5, pairs=12, plies=20)
    config = tabiya.with_overrides(config, {"tuning.confirm": {"games": 6}})
    return tabiya.tune(config, folder / "out.yaml", folder / "s.tabiya", workers=2), folder


def test_it_keeps_a_gain_and_stops_playing_a_loss(finished):
    result, folder = finished
    decisions = {each.name: each.decision for each in result.effects}
    assert (decisions["nodes=1"], decisions["nodes=600"]) == ("dropped", "kept")
    levels = [{pair.first[0], pair.second[0]} for pair in history(folder / "s.tabiya").screened]
    assert {0, 1} in levels[:24]
    assert levels[-12:] == [{0, 2}] * 12
    assert result.confirmation.games == 6
    assert load_config(folder / "out.yaml").search_options.nodes == 600


def test_the_session_shows_the_effects(finished, capsys, tmp_path):
    result, session = finished[0], str(finished[1] / "s.tabiya")
    gain = next(each for each in result.effects if each.is_kept and each.key == NODES)
    assert {"key": NODES, "value": "600", "elo": gain.elo, "kept": True}.items() <= result.to_json()["effects"][
        1
    ].items()
    assert main(["report", session, "--output", str(tmp_path / "r.html")]) == 0
    assert gain.elo_text in (tmp_path / "r.html").read_text()
    assert gain.elo_text in result._repr_html_()
    assert [row["games"] for row in tabiya.table(session, "steps")] == [24] * 5


def test_a_stopped_screening_shows_its_state_and_resumes_to_the_same_result(tmp_path, capsys):
    config, path = screening({REDUCTION: [2, 5], RAZORING: [False]}, iterations=3), tmp_path / "broken.tabiya"
    with pytest.raises(KeyboardInterrupt):
        tabiya.tune(config, session=path, watcher=stop_at("Screening iterations", 2))
    assert main(["status", str(path)]) == 0
    shown = capsys.readouterr().out
    assert "screening tuning, 2 iterations so far" in shown
    assert "razoring=false" in shown
    assert scores(config, path) == scores(config, tmp_path / "unbroken.tabiya")
    assert len(scores(tabiya.with_overrides(config, {"tuning.screening.iterations": 4}), path)) == 8
    with pytest.raises(InputError, match=r"screening\.iterations cannot be less"):
        tabiya.tune(config, session=path)


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_a_search_scores_the_games_that_are_cut_short(game, tmp_path):
    cut = scores(screening({NODES: [3]}, game), tmp_path / "cut.tabiya")
    assert any(score * 4 % 1 for score in cut)
    whole = scores(screening({NODES: [3]}, game, plies=None), tmp_path / "whole.tabiya")
    assert not any(score * 4 % 1 for score in whole)


def test_a_larger_scale_brings_scores_nearer_to_a_draw(tmp_path):
    small, large = (scores(screening({NODES: [3]}, scale=each), tmp_path / f"{each}.tabiya") for each in (1e4, 1e5))
    assert any(score != 0.5 for score in small)
    assert [10 * (each - 0.5) for each in large] == pytest.approx([each - 0.5 for each in small], rel=0.01)


def test_a_hopeful_player_gains_nothing_by_its_own_scores(tmp_path):
    """It makes the same moves, but reports three times the centipawns."""
    config = screening({"evaluationOptions.pawnCentipawns": [300]}, plies=5)
    plain = {"searchOptions": {"searchDepth": 1}, "evaluationOptions.pawnCentipawns": 100}
    config = load_config("classic", plain | {"randomSeed": 1, "tuning": config.tuning.model_dump(mode="json")})
    assert scores(config, tmp_path / "s.tabiya") == pytest.approx([0.5] * 4)


def test_it_ends_when_every_value_has_lost(tmp_path):
    config = screening({NODES: [1]}, iterations=50, pairs=24, plies=16)
    result = tabiya.tune(config, session=tmp_path / "s.tabiya")
    assert (result.length, result.found_nothing) == (1, True)
    assert "every value is clearly worse" in result.ending


def test_of_each_key_the_best_value_is_kept_if_it_leads_by_a_standard_error():
    rng, elos = random.Random(1), [(0, 20, 40), (0, -15), (0, 0)]
    pairs = []
    for _ in range(400):
        first, second = draw_rivals([range(len(each)) for each in elos], rng)
        lead = sum(each[one] - each[other] for each, one, other in zip(elos, first, second, strict=True))
        pairs += [ScreenedPair(first, second, score_of(lead) + noise) for noise in (-0.2, 0.2)]
    effects = measure({"s.c": [7], "s.a": [1, 2], "s.b": [None]}, pairs)
    assert [(each.name, each.decision) for each in effects] == [
        ("a=1", ""),
        ("a=2", "kept"),
        ("b=null", "dropped"),
        ("c=7", ""),
    ]
    assert all(math.isfinite(each.standard_error) for each in effects)


def test_the_starting_value_and_a_repeated_one_are_not_played():
    assert Factors(screening({REDUCTION: [2, 4, 5, 2]})).open_levels(()) == [[0, 1, 3]]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({}, "give the values to try"),
        ({REDUCTION: [4]}, "has only its starting value"),
        ({REDUCTION: [99]}, "from 1 to 6"),
        ({REDUCTION: 3}, "expected a list of the values to try"),
        ({"searchOptions.razorng": [None]}, "razoring"),
        ({RAZORING: [None], f"{RAZORING}.maximumDepth": [2]}, "cannot vary apart"),
        ({"maximumPlies": [30]}, "belongs to the whole batch"),
        ({"ioOptions.uiOptions.nDecimalDigits": [2]}, "is not under"),
        ({"searchOptions.timeManagement.pace": [90]}, r"set tuning\.screening\.plies to null"),
        ({"searchOptions.iterativeDeepening": [False]}, "can change nothing"),
    ],
)
def test_bad_values_are_refused_before_a_session_is_made(values, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as refusal:
        tabiya.tune(screening(values), session=tmp_path / "s.tabiya")
    assert VALUES in str(refusal.value)
    assert not (tmp_path / "s.tabiya").exists()


def test_another_network_is_refused_since_every_player_has_the_starts_files():
    values = {"evaluationOptions.network.filePath": ["neural-5.network"]}
    with pytest.raises(InputError, match="needs a file that the start does not use"):
        Factors(load_config("neural", {VALUES: values}))


def test_a_damaged_pair_is_reported(tmp_path):
    config, path = screening({REDUCTION: [2]}), tmp_path / "s.tabiya"
    tabiya.tune(config, session=path)
    with closing(sqlite3.connect(path)) as database, database:
        damage = json.dumps([[[5], [0], 0.5]] * 2), "tuning/screened/0000000"
        assert database.execute("UPDATE records SET json = ? WHERE name = ?", damage).rowcount == 1
    with pytest.raises(InputError, match="damaged"):
        history(path)
