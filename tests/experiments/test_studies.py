"""Conditions, and studies that grow."""

import re
from pathlib import Path

import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data
from tabiya.experiments.design import draw_up
from tests.experiments.helpers import (  # noqa: F401
    inline,
    scripted,
    small,
    small_config,
    stored_games,
    use_pool,
    without_times,
    write_config,
)

DEPTH, WEIGHT = "searchOptions.searchDepth", "evaluationOptions.criteriaWeights.mobility"
RIVALS = {"mobile": {WEIGHT: 0.5}, "plain": {}}


def study(games=2, keys=(), **batch):
    return small_config({"games": games, **batch}, maximumPlies=14, **dict(keys))


def scores(summary):
    """Without the times."""
    data = summary.to_json()
    return [{**each, "firstCost": None, "secondCost": None} for each in data["pairings"]], data["ratings"]


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_a_condition_applies_to_both_players_from_the_same_openings(game):
    players = {"a": {}, "b": {"searchOptions.quiescence": True}}
    summary = tabiya.run(study(players=players, conditions={DEPTH: [1, 2]}, keys={"game": game}), "s.tabiya")
    assert [(each.first, each.second, each.conditions) for each in summary.pairings] == [
        ("a", "b", {DEPTH: 1}),
        ("a", "b", {DEPTH: 2}),
    ]
    assert [(each.first_cost.depth, each.second_cost.depth) for each in summary.pairings] == [(1, 1), (2, 2)]
    games = stored_games("s.tabiya")
    assert len({each.record.opening for each in games}) == 1
    assert [each.white for each in games[:2]] == ["a [searchDepth=1]", "a [searchDepth=2]"]
    rows = tabiya.table("s.tabiya", "pairings")
    assert [(row["conditions"], row[DEPTH]) for row in rows] == [({DEPTH: 1}, 1), ({DEPTH: 2}, 2)]
    assert tabiya.verify("s.tabiya").passed


def test_the_summary_and_the_chart_have_a_line_for_each_variant(command):
    write_config("s.yaml", {"games": 2, "sweep": {WEIGHT: [0.1, 0.5]}, "conditions": {DEPTH: [1, 2]}})
    out = command("run", "s.yaml").out
    assert re.search(r"Elo \(95%\) +searchDepth=1 +searchDepth=2", out)
    figure = tabiya.figures("s.tabiya")[DEPTH]
    assert [text.get_text() for text in figure.legends[0].texts] == ["mobility=0.1", "mobility=0.5"]
    assert list(figure.axes[0].get_xticks()) == [1, 2]
    tabiya.report("s.tabiya", "s.html")
    assert f'aria-label="Elo against {DEPTH}"' in Path("s.html").read_text("utf-8")


def test_each_condition_has_its_own_ratings():
    players = RIVALS | {"more": {WEIGHT: 1}}
    ratings = tabiya.run(study(players=players, conditions={DEPTH: [1, 2]}), "s.tabiya").ratings
    assert [each.name.partition(" ")[2] for each in ratings] == ["[searchDepth=1]"] * 3 + ["[searchDepth=2]"] * 3


def test_a_limit_applies_to_an_outside_program_too():
    drawn = draw_up(study(players={"it": scripted("-"), "own": {}}, conditions={"searchOptions.nodes": [5, 9]}))
    assert [each.search_options.nodes for each in drawn.players.values()] == [5, 9, 5, 9]


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ({"conditions": {"searchOptions.serchDepth": [1]}}, "searchDepth"),
        ({"conditions": {DEPTH: []}}, "expected a list"),
        ({"conditions": {DEPTH: [1, -4]}}, "searchDepth"),
        ({"conditions": {DEPTH: [1, 1]}}, "searchDepth=1 comes twice"),
        ({"conditions": {"maximumPlies": [5, 6]}}, "belongs to the whole batch"),
        ({"conditions": {"searchOptions.usePondering": [True]}}, "can change nothing"),
        ({"players": RIVALS, "conditions": {WEIGHT: [0.1]}}, f"overrides {WEIGHT}, in which mobile differs from plain"),
        ({"sweep": {"searchOptions.nodes": [9]}, "conditions": {DEPTH: [2]}}, "overrides searchOptions"),
        ({"players": {"it": scripted("-"), "own": {}}, "conditions": {WEIGHT: [1]}}, "cannot apply to it"),
        ({"conditions": {"searchOptions.nodes": list(range(1, 999)), WEIGHT: [0.5] * 20}}, "the limit is 10,000"),
    ],
)
def test_bad_conditions_are_refused_before_any_game(batch, message):
    with pytest.raises(tabiya.InputError, match=message):
        tabiya.run(config_from_data(small(batch)), "s.tabiya")
    assert not Path("s.tabiya").exists()


SPRT = {"sprt": {"elo0": 0, "elo1": 500}, "games": 6}
OTHER_WEIGHT = "evaluationOptions.criteriaWeights.material"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {"sweep": {WEIGHT: [0.5]}, "conditions": {DEPTH: [2]}},
            {"sweep": {WEIGHT: [0.1, 0.5]}, "conditions": {DEPTH: [1, 2]}},
        ),
        ({"players": RIVALS}, {"players": {"mobile": RIVALS["mobile"], "more": {WEIGHT: 1}, "plain": {}}}),
        ({"players": RIVALS}, {"players": RIVALS, "conditions": {DEPTH: [2, 1]}, "games": 4}),
        ({"sweep": {WEIGHT: [0.5]}}, {"sweep": {OTHER_WEIGHT: [0.5, 1], WEIGHT: [0.5]}, "sweepMode": "grid"}),
        ({"sweep": {DEPTH: [2]}, **SPRT}, {"sweep": {DEPTH: [3, 2]}, **SPRT}),
    ],
)
def test_a_study_that_grows_plays_only_what_is_new_and_ends_as_if_run_whole(monkeypatch, before, after):
    whole = tabiya.run(study(**after), "whole.tabiya")
    first = tabiya.run(study(**before), "s.tabiya")
    tabiya.backup("s.tabiya", "copy.tabiya")
    pool = use_pool(monkeypatch)
    assert scores(tabiya.run(study(**after), "s.tabiya")) == scores(whole)
    assert len(pool.played) == whole.games - first.games
    assert tabiya.export("s.tabiya") == tabiya.export("whole.tabiya")
    assert tabiya.session_config("s.tabiya") == tabiya.session_config("whole.tabiya")
    tabiya.backup("s.tabiya", "copy.tabiya", replace=True)


def test_a_game_under_way_moves_with_its_pairing(monkeypatch):
    after = study(sweep={WEIGHT: [0.1, 0.5]})
    tabiya.run(after, "whole.tabiya")
    use_pool(monkeypatch, stop_after=3)
    with pytest.raises(KeyboardInterrupt):
        tabiya.run(study(sweep={WEIGHT: [0.5]}), "s.tabiya")
    pool = use_pool(monkeypatch)
    tabiya.run(after, "s.tabiya")
    assert [key.pairing for key, job in pool.played if job.moves] == [1]
    assert without_times("s.tabiya") == without_times("whole.tabiya")


@pytest.mark.parametrize(
    ("after", "key"),
    [
        ({"players": RIVALS, "conditions": {DEPTH: [2, 3]}}, f"batch.conditions.{DEPTH}"),
        ({"players": RIVALS | {"mobile": {WEIGHT: 0.4}, "new": {}}}, f"batch.players.mobile.{WEIGHT}"),
        ({"players": dict(reversed(RIVALS.items()))}, "the order of batch.players"),
        ({"players": {"new": {WEIGHT: 1}} | RIVALS, "design": "gauntlet"}, "batch.design"),
        ({"players": RIVALS | {"new": {}}, "openings": {"randomPlies": 2}}, "batch.openings.randomPlies"),
    ],
)
def test_a_change_that_would_alter_or_drop_games_is_refused_by_its_key(after, key):
    before = {"players": RIVALS, "conditions": {DEPTH: [1, 2]}}
    tabiya.run(study(**before), "s.tabiya")
    stored = Path("s.tabiya").read_bytes()
    with pytest.raises(tabiya.InputError, match=f"configuration:\n  {key}: was"):
        tabiya.run(study(**before | after), "s.tabiya")
    assert Path("s.tabiya").read_bytes() == stored


def test_a_gauntlet_of_outside_programs_grows_and_keeps_their_records():
    def gauntlet(nodes, *names):
        players = {"own": {}} | {name: scripted("-", features=name) for name in names}
        return study(players=players, design="gauntlet", conditions={"searchOptions.nodes": nodes})

    tabiya.run(gauntlet([9], "b"), "s.tabiya")
    summary = tabiya.run(gauntlet([5, 9], "a", "b"), "s.tabiya")
    begun = {name: [each.games_before for each in versions] for name, versions in summary.programs.versions.items()}
    assert begun == {"a [nodes=5]": [2], "a [nodes=9]": [2], "b [nodes=5]": [2], "b [nodes=9]": [0]}
    assert summary.games == 8


def test_an_edited_book_does_not_slip_in_with_a_new_player():
    book = {"ioOptions": {"pgnOptions": [{"databaseFilePath": str(Path("book.pgn").absolute())}]}}
    Path("book.pgn").write_text("1. e4 e5 *\n")
    tabiya.run(study(players=RIVALS, keys=book), "s.tabiya")
    Path("book.pgn").write_text("1. d4 d5 *\n")
    with pytest.raises(tabiya.InputError, match=r"book\.pgn has changed"):
        tabiya.run(study(players=RIVALS | {"more": {WEIGHT: 1}}, keys=book), "s.tabiya")
    assert len(tabiya.status("s.tabiya").pairings) == 1


def test_results_are_headed_by_the_users_file():
    text = "{extends: classic, maximumPlies: 4, searchOptions: {searchDepth: 1}"
    Path("question.yaml").write_text(text + "}")
    Path("named.yaml").write_text(text + ", name: classic}")
    assert [tabiya.run(name).name for name in ("question.yaml", "named.yaml")] == ["question", "classic"]
    assert '[Event "question"]' in tabiya.export("question.tabiya")
