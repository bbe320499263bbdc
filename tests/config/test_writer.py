"""What is derived from the models: YAML, the schema and the list of numbers."""

import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tabiya import InputError, dump_config, load_config, with_overrides
from tabiya.config.loading.loader import config_from_data
from tabiya.config.loading.nodes import Mistakes, Place
from tabiya.config.loading.parameters import parameters
from tabiya.config.loading.reader import read_yaml
from tabiya.config.loading.schema import json_schema
from tabiya.config.loading.sources import find_config, preset_names
from tabiya.config.loading.writer import to_yaml

SCALARS = (
    st.text(max_size=8)
    | st.sampled_from(["no", "null", "1e5", "010", "a: b", "<<", "- x", "a #b", "1_0", "\u2028", " a"])
    | st.floats(-1e9, 1e9)
    | st.integers()
    | st.booleans()
    | st.none()
)
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=4), inner), max_leaves=15)


@given(st.dictionaries(SCALARS.map(str), DATA, min_size=1, max_size=4))
def test_what_is_written_reads_back_the_same_here_and_in_pyyaml(data):
    text = to_yaml(data, "a comment\nof two\x00 lines")
    assert read_yaml(text, Place("text", 1), Mistakes()).plain() == data
    assert yaml.safe_load(text) == data


@pytest.mark.parametrize("name", ["classic", "strong", "xiangqi", "gauntlet", "sweep", "outside"])
def test_a_dumped_or_shown_configuration_loads_as_it_was(load, validator, name):
    config = load_config(name)
    assert validator.is_valid(dump_config(config))
    assert config_from_data(json.loads(json.dumps(dump_config(config)))) == config
    assert load(to_yaml(config)) == config


def test_piece_square_tables_are_written_as_rows():
    text = to_yaml({"pieceSquareTables": {"endGame": {"pawn": [0.25, 1, 0, 0] * 8}}})
    assert text.splitlines()[3:] == ["      - [0.25,    1,    0,    0]"] * 8


@pytest.fixture(scope="module")
def validator():
    return jsonschema.Draft202012Validator(json_schema())


@pytest.mark.parametrize("name", preset_names())
def test_the_schema_allows_every_shipped_file(validator, name):
    written = read_yaml(find_config(name).read_text("utf-8"), Place(name, 1), Mistakes()).plain()
    assert [error.json_path for error in validator.iter_errors(written)] == []


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("searchOptions: {nullMove: true, timeControl: 10+1, searchDepth: {red: 2}}", True),
        ("evaluationOptions: {rankValues: {pawn: 0.2, cannon: {endGame: 0.4}}}", True),
        ("batch: {players: {a: {command: x}, b: {extends: strong, searchOptions: {nodes: 5}}}}", True),
        ("searchOptions: {nulMove: true}", False),
        ("evaluationOptions: {rankValues: {pawn: 2}}", False),
        ("batch: {players: {a: {searchOptions: {nodes: 0}}}}", False),
    ],
)
def test_the_schema_knows_short_forms_and_ranges(validator, text, is_valid):
    assert validator.is_valid(yaml.safe_load(text)) == is_valid


def test_parameters_have_their_values_types_and_ranges(load):
    config = load("searchOptions: {nullMove: {reduction: 3}}")
    [reduction] = parameters(config, "search_options.null_move.reduction")
    assert (reduction.path, reduction.value, reduction.is_integer) == ("searchOptions.nullMove.reduction", 3, True)
    pawn = parameters(config, "evaluationOptions.rankValues.pawn")
    assert [(each.path.split(".")[-1], each.value, each.is_integer, each.minimum, each.maximum) for each in pawn] == [
        ("middleGame", 0.1, False, 0, 1),
        ("endGame", 0.1, False, 0, 1),
    ]
    assert parameters(config, "searchOptions.quiescence") == []
    with pytest.raises(InputError, match="did you mean nullMove"):
        parameters(config, "searchOptions.nulMove")


def test_every_parameter_can_be_set_by_its_path(load):
    config = load("")
    changes = {each.path: each.maximum for each in parameters(config, "evaluationOptions.criteriaParameters")}
    changed = parameters(with_overrides(config, changes), "evaluationOptions.criteriaParameters")
    assert len(changes) > 100
    assert {each.path: each.value for each in changed} == changes
