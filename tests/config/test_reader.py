"""YAML as people really save it, and as nobody should."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabiya import InputError, load_config
from tabiya.config.loading.loader import config_from_layer
from tabiya.config.loading.nodes import Mistakes, Place
from tabiya.config.loading.reader import read_yaml

TEXT = "randomSeed: 1\nname: Réti\nsearchOptions:\n  nodes: 5\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", " \t\n\t\n\t# note\n").encode(),
        f"%YAML 1.2\n---\n{TEXT}...\n---\n".encode(),
        TEXT.rstrip().encode(),
        TEXT.replace(" ", "\xa0").encode(),
    ],
)
def test_a_file_loads_however_it_was_saved(load, data):
    config = load(data)
    assert (config.random_seed, config.name, config.search_options.nodes) == (1, "Réti", 5)


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "searchOptions:\n  # nodes: 5\nbatch:\n"])
def test_an_empty_file_or_section_keeps_the_defaults(load, text):
    assert load(text) == load("{}")


@pytest.mark.parametrize(("word", "value"), [("1e5", 100_000), ("010", 10), ("1_000", 1000), ("2.0", 2), ("0x10", 16)])
def test_whole_numbers(load, word, value):
    nodes = load(f"searchOptions: {{nodes: {word}}}").search_options.nodes
    assert (nodes, type(nodes)) == (value, int)


def test_an_exponent_is_a_number(load):
    config = load("evaluationOptions: {criteriaWeights: {mobility: 1e-3}}")
    assert config.evaluation_options.criteria_weights.mobility == 0.001


@pytest.mark.parametrize("word", ["off", "no", "true", "007", "1.10", "1:30", "2024-01-01", ".nan"])
def test_text_stays_as_written(load, word):
    assert load(f"name: {word}").name == word


def test_yes_and_off_serve_where_a_key_is_a_switch(load):
    search = load("searchOptions: {usePondering: yes, trapRepeatedPositions: off, quiescence: on}").search_options
    assert (search.use_pondering, search.trap_repeated_positions, search.quiescence is None) == (True, False, False)


@pytest.mark.parametrize("word", ["no", "false", "true", "1:30", ".nan", ".inf", "1.5", "[3]", "9" * 5000], ids=len)
def test_what_is_not_a_depth_is_refused(refusal, word):
    message = refusal(f"name: x\nsearchOptions: {{searchDepth: {word}}}")
    assert message.startswith("my.yaml:2: searchOptions.searchDepth: ")
    assert "a whole number from 1 to" in message
    assert len(message) < 250


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("randomSeed: 1\nname: x\nrandomSeed: 2", "my.yaml:3: randomSeed: given twice, first on line 1"),
        ("randomSeed: 1\nrandom_seed: 2", "my.yaml:2: random_seed: given twice, first as randomSeed on line 1"),
        ("searchOptions:\n\tnodes: 3", "my.yaml:2: a tab cannot indent YAML; use spaces"),
        ('name: x\nextends: "C:\\Users\\x"', "my.yaml:2: inside double quotes a backslash starts an escape"),
        ('batch: {openings: {file: "C:\\books\\new.pgn"}}', "batch.openings.file: this path holds a control character"),
        ("searchOptions: {usePondering: 1}", "expected true or false"),
        ("evaluationOptions: {criteriaParameters: {kingSafety: {zoneAttacks: [5 -5, 0]}}}", "is a comma missing?"),
        ("name: a\n---\nname: b", "my.yaml:3: a second document"),
        ("name: [a\nrandomSeed: 1\n", "begins on line 1"),
        ("- name: a", "my.yaml:1: expected keys and values"),
        ("<?xml version='1.0'?>\n<options/>", "tabiya config import"),
        ("name: !!python/name:os.getcwd ''", "is not allowed"),
        ("name: *other", "names no anchor"),
        ("name: &loop [*loop]", "names no anchor that ends before it"),
        ("? [a]\n: b", "a key must be a word"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "is this a YAML file?"),
        ("name: x\n".encode("utf-16")[:-1], "is this a YAML file?"),
    ],
)
def test_a_fault_names_its_place_and_remedy(refusal, text, expected):
    assert expected in refusal(text)


def test_a_merge_may_be_overridden(load):
    search = load("x-base: &base {nodes: 5, threads: 2}\nsearchOptions: {<<: *base, nodes: 7}").search_options
    assert (search.nodes, search.threads) == (7, 2)


def alias_chain(first, link, length):
    links = (f"x-{n}: &a{n} {link.replace('@', f'*a{n - 1}')}" for n in range(1, length))
    return "\n".join([f"x-0: &a0 {first}", *links])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (alias_chain("[1]", "[@, @, @, @, @, @, @, @, @]", 30), "more than 200,000 values"),
        (alias_chain("a" * 100_000, "[@, @, @, @, @, @, @, @, @]", 4), "more than 200,000 values"),
        (alias_chain("[1]", "[@]", 3000), "more than 40 levels"),
        ("name: " + "[" * 100_000, "more than 40 levels"),
        ("#" * 2_000_001, "at most 2,000,000 bytes"),
        ("searchOptions" + ".a" * 400 + ": 1", "unknown key"),
    ],
    ids=["aliases", "aliased text", "nested aliases", "nesting", "size", "dotted key"],
)
def test_absurd_files_are_refused_against_stated_limits(refusal, text, expected):
    assert expected in refusal(text)


def test_a_folder_or_a_missing_file_is_refused(write):
    write("folder/my.yaml", "")
    with pytest.raises(InputError, match="folder is a folder"):
        load_config("folder")
    with pytest.raises(InputError, match="no file or preset named selfply; did you mean selfplay"):
        load_config("selfply")


KEYS = st.sampled_from(
    [
        *("searchOptions", "evaluationOptions", "ioOptions", "batch", "players", "sweep", "extends", "nodes", "0", "a"),
        *("timeControl", "searchDepth", "rankValues", "pawn", "middleGame", "pieceSquareTables", "pgnOptions", "game"),
        *(
            "command",
            "openings",
            "tuning",
            "parameters",
            "customCriteria",
            "nullMove",
            "batch.players.a",
            "batch.sweep",
        ),
        *("searchOptions.nodes", "batch.sweep.searchOptions.timeControl", "ioOptions.pgnOptions.0", "batch.players"),
        *("batch.players.a.searchOptions", "batch.players.a.command", "batch.players.a.extends", "tuning.parameters"),
    ]
)
VALUES = st.recursive(
    st.sampled_from(["1", "-1", "null", "", "true", "false", "a", "'1+1'", "{}", "[]", "1e999"]),
    lambda inner: (
        st.lists(inner.filter(bool), max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(KEYS, inner, max_size=3).map(
            lambda items: "{" + ", ".join(f"{key}: {value}" for key, value in items.items()) + "}"
        )
    ),
    max_leaves=6,
)


@given(st.lists(st.dictionaries(KEYS, VALUES, min_size=1, max_size=3), min_size=5, max_size=5))
def test_any_mapping_loads_or_is_refused_with_a_place(mappings):
    for mapping in mappings:
        text = "\n".join(f"{key}: {value}" for key, value in mapping.items())
        try:
            config_from_layer(read_yaml(text, Place("any.yaml", 1), Mistakes()), Mistakes())
        except InputError as error:
            assert "any.yaml:" in str(error)
