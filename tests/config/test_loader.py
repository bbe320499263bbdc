"""Layers: extends, overrides and their mistakes."""

import json

import numpy as np
import pytest

from tabiya import InputError, dump_config, load_config, with_overrides
from tabiya.config.loading.hints import how_to_scale
from tabiya.config.loading.loader import config_from_data, load_with_settings

TABLES = {piece: [0.5] * 32 for piece in ("pawn", "knight", "bishop", "rook", "queen", "king")}
WITH_TABLES = json.dumps({"evaluationOptions": {"pieceSquareTables": {"middleGame": TABLES}}})


@pytest.fixture
def extend(write, load):
    def extend(base, text, overrides=None):
        write("base.yaml", base)
        return load(f"extends: base.yaml\n{text}", overrides)

    return extend


def limits(config):
    search = config.search_options
    return search.search_depth, search.nodes, search.time_control and str(search.time_control)


def test_spellings_and_letter_case(load):
    plain = load("searchOptions: {captureMoveSortAlgorithm: SEE}\nioOptions: {maximumPGNNames: 2}")
    other = load("search_options: {capture_move_sort_algorithm: see}\nio_options.maximum_pgn_names: 2\ngame: Chess")
    assert other == plain != load("")


def test_mappings_merge_lists_replace_and_null_switches_off(extend):
    config = extend(
        "searchOptions: {threads: 2, quiescence: true, extensions: {checkEvasion: true, oneReply: true}}\n"
        "evaluationOptions: {criteriaWeights: {mobility: 0.1, defence: 0.2}}\nplay: {humans: [white, black]}",
        "searchOptions: {quiescence: null, extensions: {oneReply: null}}\n"
        "evaluationOptions: {criteriaWeights: {mobility: null}}\nplay: {humans: [black]}",
    )
    search, weights = config.search_options, config.evaluation_options.criteria_weights
    assert (search.threads, search.quiescence, config.play.humans) == (2, None, ("black",))
    assert (search.extensions.check_evasion, search.extensions.one_reply) == (True, False)
    assert (weights.material, weights.mobility, weights.defence) == (1, 0, 0.2)


@pytest.mark.parametrize(
    ("value", "reduction"), [("true", 5), ("{minimumDepth: 3}", 5), ("{reduction: 1}", 1), ("false", None)]
)
def test_a_switch_keeps_its_inherited_parameters(extend, value, reduction):
    config = extend("searchOptions: {nullMove: {reduction: 5}}", f"searchOptions: {{nullMove: {value}}}")
    assert getattr(config.search_options.null_move, "reduction", None) == reduction


def test_one_phase_of_an_inherited_value_can_change(extend):
    values = extend(
        "evaluationOptions: {rankValues: {pawn: 0.2}}",
        "evaluationOptions: {rankValues: {pawn: {endGame: 0.3}, rook: {end_game: 0.6}}}",
    ).evaluation_options.rank_values
    assert (values.pawn.middle_game, values.pawn.end_game) == (0.2, 0.3)
    assert (values.rook.middle_game, values.rook.end_game) == (0.525, 0.6)


@pytest.mark.parametrize(
    ("text", "overrides", "expected"),
    [
        ("", {}, (3, 100, "40/60+1")),
        ("searchOptions: {nodes: 7}", {}, (None, 7, None)),
        ("searchOptions: {nodes: null}", {}, (3, None, "40/60+1")),
        ("searchOptions: {timeControl: {seconds: 5}}", {}, (None, None, "5")),
        ("searchOptions: {nodes: 7}", {"searchOptions.searchDepth": 2}, (2, None, None)),
        ("", {"searchOptions.searchDepth": 2, "searchOptions.nodes": 9}, (2, 9, None)),
        ("", {"searchOptions.timeControl.increment": 2}, (3, 100, "40/60+2")),
        ("", {"searchOptions.timeControl.mode": "infinite"}, (None, None, "infinite")),
    ],
)
def test_limits_are_inherited_as_a_group(extend, text, overrides, expected):
    base = "searchOptions: {searchDepth: 3, nodes: 100, timeControl: 40/60+1}"
    assert limits(extend(base, text, overrides)) == expected


def test_a_depth_by_colour_is_replaced_whole(extend):
    config = extend("searchOptions: {searchDepth: {white: 2}}", "searchOptions: {searchDepth: {black: 3}}")
    assert dict(config.search_options.search_depth) == {"white": None, "black": 3}


def test_openings_are_replaced_whole(extend):
    base = "batch: {openings: {file: a.pgn, plies: 4}}"
    assert extend(base, "batch: {openings: {file: b.pgn}}").batch.openings.plies is None
    assert extend(base, "", {"batch.openings.randomPlies": 2}).batch.openings.file is None
    assert extend(base, "", {"batch.openings.plies": 6}).batch.openings.file.name == "a.pgn"


def test_paths_are_relative_to_the_file_that_names_them(write, load, tmp_path):
    write("sub/deep/first.yaml", "batch: {openings: {file: ../a.pgn}}")
    write("sub/second.yaml", "extends: deep/first\nioOptions: {learning: {filePath: taught.book}}")
    config = load("extends: sub/second.yaml", {"tuning.data": ["c.epd"]})
    assert config.batch.openings.file == tmp_path / "sub" / "a.pgn"
    assert config.io_options.learning.file_path == tmp_path / "sub" / "taught.book"
    assert config.tuning.data == (tmp_path / "c.epd",)


@pytest.mark.parametrize(
    ("preset", "name"), [("neural", "wide-8bit.network"), ("xiangqi-neural", "xiangqi-neural-3.network")]
)
def test_a_presets_network_is_written_by_its_bare_name(preset, name):
    """A path into one installation would make the resolved preset useless in another."""
    assert dump_config(load_config(preset))["evaluationOptions"]["network"]["filePath"] == name


def test_a_shipped_book_is_found_and_written_by_its_bare_name(write, load, tmp_path):
    text = "batch: {openings: {file: openings.pgn}}"
    assert load(text).batch.openings.file.is_file()
    assert dump_config(load(text))["batch"]["openings"]["file"] == "openings.pgn"
    write("openings.pgn", "")
    assert load(text).batch.openings.file == tmp_path / "openings.pgn"


def test_a_file_may_extend_the_preset_of_its_own_name(write):
    assert load_config(write("selfplay.yaml", "extends: selfplay")) == load_config("selfplay")


def test_cycles_and_long_chains_are_refused(write, refusal):
    write("other.yaml", "\nextends: my.yaml")
    assert refusal("extends: other.yaml") == (
        "other.yaml:2: extends: these files extend each other in a cycle: my.yaml -> other.yaml -> my.yaml"
    )
    for number in range(30):
        write(f"{number}.yaml", f"extends: {number + 1}.yaml")
    assert "at most 20 files" in refusal("extends: 0.yaml")


def test_every_mistake_is_told_at_once_with_file_line_key_and_what_is_allowed(write, refusal):
    write("base.yaml", "searchOptions:\n  algorithm: off\n")
    message = refusal(
        "extends: base.yaml\nnodes: 3\nsearchOptions:\n  nulMove: true\nevaluationOptions:\n  rankValues: {pawn: 3}\n"
        "ioOptions:\n  pgnOptions:\n    - {minimumPlies: 2}\n",
        {"randomSeed": "x"},
    )
    assert {line.strip() for line in message.splitlines()[1:]} == {
        "base.yaml:2: searchOptions.algorithm: off is not allowed; expected minimax, alphaBeta or principalVariation",
        "my.yaml:2: nodes: unknown key here; did you mean searchOptions.nodes?",
        "my.yaml:4: searchOptions.nulMove: unknown key; did you mean nullMove?",
        "my.yaml:6: evaluationOptions.rankValues.pawn: 3 is not allowed; expected a number from 0 to 1; "
        + how_to_scale({}),
        "my.yaml:9: ioOptions.pgnOptions.0.databaseFilePath: this key is required; expected a path",
        f'overrides: randomSeed: "x" is not allowed; expected a whole number from 0 to {2**63 - 1:,} or null',
    }


def test_a_bad_cell_is_placed_on_its_own_row(write, refusal):
    write("base.yaml", WITH_TABLES)
    rows = "".join(f"\n  - [0, {7 if row == 5 else 1}, 0, 0]" for row in range(8))
    message = refusal(f"extends: base.yaml\nevaluationOptions.pieceSquareTables.endGame.rook:{rows}")
    assert message.startswith("my.yaml:8: evaluationOptions.pieceSquareTables.endGame.rook.21: 7 is not allowed")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("evaluationOptions: {rankValues: {cannon: 0.4}}", "cannon: this key belongs to xiangqi"),
        ("game: xiangqi\nevaluationOptions: {criteriaWeights: {castlingPotential: 1}}", "this key belongs to chess"),
        ("ioOptions: {uiOptions: {moveNotation: wxf}}", "wxf belongs to xiangqi"),
        ("game: xiangqi\nioOptions: {uiOptions: {moveNotation: Smith}}", "Smith belongs to chess"),
        ("game: shogi", "my.yaml:1: game: shogi is not allowed; expected chess or xiangqi"),
    ],
)
def test_keys_and_notations_of_the_other_game_are_named_as_such(refusal, text, expected):
    assert expected in refusal(text)


def test_the_keys_to_tune_are_checked_at_load(refusal):
    message = refusal("tuning:\n  parameters: [searchOptions.nulMove]")
    assert message == "my.yaml:2: tuning.parameters.searchOptions.nulMove: unknown key; did you mean nullMove?"


def test_each_game_has_its_own_default_notation(load):
    notations = [load(f"game: {game}").io_options.ui_options.move_notation for game in ("chess", "xiangqi")]
    assert [notation.name for notation in notations] == ["SMITH", "ICCS"]


def test_a_stored_configuration_reads_no_files(write):
    write("base.yaml", "")
    with pytest.raises(InputError, match="cannot extend a file"):
        config_from_data({"extends": "base.yaml"})


def test_overrides_reach_single_cells_and_take_numpy_numbers(load):
    config, table = load(WITH_TABLES), "evaluationOptions.pieceSquareTables.middleGame.pawn"
    changed = with_overrides(
        config, {f"{table}.3": np.float32(0.25), f"{table}[4]": 1, "searchOptions": {"nodes": np.int64(3)}}
    )
    assert changed.evaluation_options.piece_square_tables.middle_game.pawn[2:6] == (0.5, 0.25, 1, 0.5)
    assert changed.search_options.nodes == 3
    assert config.search_options.nodes is None
    with pytest.raises(InputError, match="no such item; the list has 32"):
        with_overrides(config, {f"{table}.32": 0})


def test_settings_are_read_as_yaml_or_as_plain_text(write):
    settings = [
        "name=a: #1=b",
        "searchOptions.nodes=5",
        "searchOptions.nodes=1e3",
        "searchOptions.nullMove={reduction: 1}",
        "batch.sweep.searchOptions.retire_killer_moves_after=[null, 1]",
        "tuning.spsa.perturbations.searchOptions.nullMove.reduction=1",
        "batch.players.a.command=engine",
        "batch.players.a.options.eval.weight=2",
    ]
    config = load_with_settings(write("my.yaml", ""), settings, {"randomSeed": ("--seed", 4)})
    assert (config.name, config.random_seed, config.search_options.nodes) == ("a: #1=b", 4, 1000)
    assert config.search_options.null_move.reduction == 1
    assert config.batch.sweep == {"searchOptions.retireKillerMovesAfter": [None, 1]}
    assert config.tuning.spsa.perturbations == {"searchOptions.nullMove.reduction": 1}
    assert config.batch.players["a"] == {"command": "engine", "options": {"eval.weight": 2}}


@pytest.mark.parametrize(
    "overrides",
    [
        {"searchOptions.nullMove.reduction": 1, "evaluationOptions.rankValues.pawn.endGame": 0.2},
        {"searchOptions.timeControl.increment": 2, "searchOptions.extensions": None},
        {"searchOptions.nodes": 5, "evaluationOptions.pieceSquareTables.middleGame.pawn.9": 0.25},
    ],
)
def test_overrides_give_what_the_same_layer_gives_at_load(load, overrides):
    text = "extends: strong\nsearchOptions: {timeControl: 5+1}"
    assert with_overrides(load(text), overrides) == load(text, overrides) != load(text)


def test_a_variant_does_not_check_the_sweep_again(load):
    config = load("batch: {sweep: {searchOptions.nodes: [1, 2]}}")
    assert with_overrides(config, {"searchOptions.nodes": 1}).batch is config.batch
    with pytest.raises(InputError, match=r"batch\.sweep\.searchOptions\.threads: 0 is not allowed"):
        with_overrides(config, {"batch.sweep.searchOptions.threads": [0]})


@pytest.mark.parametrize(("key", "value"), [("threads", "2"), ("threads", 0), ("thread", 2), ("usePondering", "yes")])
def test_a_mistake_in_a_whole_dump_is_refused(load, key, value):
    data = dump_config(load(""))
    data["searchOptions"][key] = value
    with pytest.raises(InputError, match=rf"the stored configuration: searchOptions\.{key}: "):
        config_from_data(data)


def test_many_unknown_keys_give_a_short_message(refusal):
    message = refusal("batch: {players: {a: {}, b: {}}}\n" + "".join(f"key{n}: 1\n" for n in range(2000)))
    assert len(message.splitlines()) == 32
    assert message.endswith("and more")
