import json
from pathlib import Path

import pytest

from tabiya import dump_config, load_config, with_overrides
from tabiya.config.loading.loader import config_from_data
from tabiya.config.loading.players import resolve_player

BATCH = """
name: match
randomSeed: 3
drawRules: {repetitions: 4}
searchOptions: {timeControl: 5+1, quiescence: true}
ioOptions: {persistence: {filePath: match.tabiya}}
batch:
  games: 10
  players:
    base:
    deeper: {searchOptions: {searchDepth: 5, quiescence: false}}
    slower: {searchOptions.timeControl.increment: 2}
    tuned: {extends: sub/tuned.yaml}
    own limit: {extends: sub/tuned.yaml, searchOptions: {nodes: 9, threads: 3}}
    program: {command: bin/engine --fast, options: {Book: off, Threads: 1}, searchOptions: {nodes: 4}}
"""
TUNED = """
name: other
randomSeed: 99
drawRules: {repetitions: 5}
searchOptions: {searchDepth: 9, threads: 2}
ioOptions: {learning: {filePath: taught.book}}
batch: {games: 2}
"""


@pytest.fixture(params=["as loaded", "from a dump, without its files"])
def batch(request, write, load):
    write("sub/tuned.yaml", TUNED)
    config = load(BATCH)
    if request.param == "as loaded":
        return config
    Path("sub/tuned.yaml").unlink()
    stored = config_from_data(json.loads(json.dumps(dump_config(config))))
    assert stored == config
    return stored


def test_a_player_is_the_enclosing_file_with_its_overrides(batch):
    base, deeper, slower = (resolve_player(batch, name).search_options for name in ("base", "deeper", "slower"))
    assert base == batch.search_options
    assert (deeper.search_depth, deeper.time_control, deeper.quiescence) == (5, None, None)
    assert str(slower.time_control) == "5+2"


def test_a_player_that_extends_takes_only_the_limits_and_the_rules(batch, tmp_path):
    tuned = resolve_player(batch, "tuned")
    search = tuned.search_options
    assert (search.threads, search.quiescence, search.search_depth, str(search.time_control)) == (2, None, None, "5+1")
    assert (tuned.random_seed, tuned.draw_rules.repetitions) == (3, 4)
    assert tuned.io_options.learning.file_path == tmp_path / "sub" / "taught.book"
    own = resolve_player(batch, "own limit").search_options
    assert (own.threads, own.nodes, own.time_control) == (3, 9, None)


def test_the_batch_does_not_reach_its_players(batch):
    for name in batch.batch.players:
        player = resolve_player(batch, name)
        assert (player.name, player.batch.games, player.io_options.persistence.file_path) == (name, 1, None)


def test_later_limits_reach_the_players_that_have_none(batch):
    changed = with_overrides(batch, {"searchOptions.nodes": 50})
    assert [resolve_player(changed, name).search_options.nodes for name in ("base", "tuned", "own limit")] == [
        50,
        50,
        9,
    ]


def test_an_outside_engine_is_found_from_the_file(batch, tmp_path):
    program = resolve_player(batch, "program").engine
    assert (program.command, program.options) == (f"{tmp_path}/bin/engine --fast", {"Book": "off", "Threads": 1})
    assert resolve_player(batch, "program").search_options.nodes == 4
    assert resolve_player(batch, "tuned").engine is None


def test_inherited_players_can_be_changed_and_removed(write, load):
    write("base.yaml", "batch: {players: {a: {searchOptions: {nodes: 5, threads: 2}}, b: {}}}")
    config = load("extends: base.yaml\nbatch: {players: {a: {searchOptions: {searchDepth: 2}}, b: null, c: {}}}")
    search = resolve_player(config, "a").search_options
    assert (list(config.batch.players), search.nodes, search.search_depth, search.threads) == (["a", "c"], None, 2, 2)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("{searchOptions: {threads: 0}}", "my.yaml:3: batch.players.a.searchOptions.threads: 0 is not allowed"),
        ("{comand: x}", "my.yaml:3: batch.players.a.comand: unknown key; did you mean command?"),
        ("{maximumPlies: 9}", "maximumPlies: not allowed in a player: this key belongs to the whole batch"),
        ("{extends: absent.yaml}", "my.yaml:3: batch.players.a.extends: there is no file or preset named absent.yaml"),
        ("{extends: bad.yaml}", "bad.yaml:2: "),
        ("{extends: other-game.yaml}", "other-game.yaml is for xiangqi, and this batch's game is chess"),
        ("{protocol: uci}", "batch.players.a.command: this key is required"),
        ("{command: x, searchOptions: {threads: 2}}", "another program takes only limits"),
        ("strong", "such as {extends: strong}"),
    ],
)
def test_players_are_checked_at_load(write, refusal, entry, expected):
    write("bad.yaml", "name: x\nsearchOptions: {threads: 0}")
    write("other-game.yaml", "game: xiangqi")
    assert expected in refusal(f"batch:\n  players:\n    a: {entry}")


def test_an_inherited_mistake_is_told_once(refusal):
    message = refusal(
        "searchOptions: {threads: 0}\nbatch: {players: {a: {}, b: {}}, sweep: {searchOptions.nodes: [1, 2]}}"
    )
    assert message.startswith("my.yaml:1: searchOptions.threads: ")
    assert "\n" not in message


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ("searchOptions.nodes:\n      - 1\n      - 0", "my.yaml:5: batch.sweep.searchOptions.nodes: 0 is not allowed"),
        ("searchOptions.node: [1]", "did you mean nodes?"),
        ("searchOptions.nodes: 1", "expected a list of the values to try"),
        ("randomSeed: [1, 2]", "cannot be swept"),
        (f"searchOptions.nodes: {list(range(1, 502))}", "at most 500 values"),
    ],
    ids=lambda text: text[:30],
)
def test_sweeps_are_checked_at_load(refusal, sweep, expected):
    assert expected in refusal(f"batch:\n  sweep:\n    {sweep}")


@pytest.mark.parametrize(
    "entry",
    [
        {"searchOptions.nullMove.reduction": 2},
        {"searchOptions.timeControl.increment": 2},
        {"searchOptions.nodes": 5, "evaluationOptions.pieceSquareTables.middleGame.pawn.12": 0.01},
        {"extends": "classic"},
        {"command": "program -x", "options": {"Hash": 1}},
    ],
)
def test_a_player_is_validated_once_and_as_a_stored_batch_would_resolve_it(entry):
    config = load_config("strong", {"searchOptions.timeControl": "10+1", "batch.players.a": entry})
    player = resolve_player(config, "a")
    assert player is resolve_player(config, "a")
    assert player == resolve_player(config_from_data(dump_config(config)), "a")


def test_players_follow_a_change_to_the_file_that_holds_them():
    config = load_config("strong", {"randomSeed": 1, "batch.players.a": {}})
    changed = with_overrides(config, {"randomSeed": 2}), config.model_copy(update={"random_seed": 2})
    assert [resolve_player(each, "a").random_seed for each in (config, *changed)] == [1, 2, 2]
