"""Users' search rules. Compiling one costs most of a second, so each serves several tests through its parameters."""

import json
import math
import shutil

import chess
import pytest

import tabiya
from tabiya import Engine, InputError, Limits, load_config, with_overrides
from tabiya.cli.app import main
from tabiya.config.loading.parameters import parameters
from tabiya.config.models import custom_rules, evaluation
from tabiya.engine.counters import read_counters
from tabiya.experiments.design import draw_up
from tabiya.kernel import model
from tabiya.kernel.search import rule_records
from tabiya.tuning.spsa.steps import Spsa
from tests.engine.positions import MIDDLE_GAMES, fingerprint
from tests.experiments.helpers import inline  # noqa: F401
from tests.support import ROOT

RULES = "searchOptions.customRules"
LAZY = f"{RULES}.lazy"
SHIPPED = str(ROOT / "config" / "examples" / "rules.py")
FENS = (*MIDDLE_GAMES, "8/5pk1/6p1/7p/2R4P/1P3KP1/5P2/8 w - - 0 60", "r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1")
SOURCE = """
from tabiya.bitboards.chess import KNIGHT, kind_at

def orderMove(node, move, parameters):
    if move.piece == KNIGHT == kind_at(node.position, move.origin) and move.target == 23:
        return parameters.answer * 1e9

def skipMove(node, move, parameters):
    return 1 // parameters.answer == 1

def changeDepth(node, move, parameters):
    return parameters.answer

def endNode(node, parameters):
    return parameters.answer * 1e9
"""


@pytest.fixture(scope="module")
def answering(tmp_path_factory):
    """Makes a configuration whose rule for a hook always gives the same answer."""
    (path := tmp_path_factory.mktemp("rules") / "always.py").write_text(SOURCE)

    def make(hook, answer, preset="classic"):
        rule = {"filePath": str(path), "hook": hook, "function": hook, "parameters": {"answer": answer}}
        return load_config(preset, {f"{RULES}.mine": rule})

    return make


PLAIN_FUTILITY = {"opponentWorsening": False, "correctionShare": 0}
"""The rule leaves out these refinements."""


def rewritten(config, technique, function, hook):
    values = getattr(config.search_options, function).model_dump(exclude_none=True)
    rule = {"filePath": SHIPPED, "hook": hook, "parameters": {name: int(value) for name, value in values.items()}}
    return with_overrides(config, {f"searchOptions.{technique}": None, f"{RULES}.{function}": rule})


@pytest.mark.parametrize(
    ("preset", "technique", "function", "hook", "changes"),
    [
        ("strong", "reverseFutility", "reverse_futility", "endNode", PLAIN_FUTILITY),
        ("strong", "lateMovePruning", "late_move_pruning", "skipMove", {}),
        ("strong", "lateMovePruning", "late_move_pruning", "skipMove", {"spareChecks": False, "base": 5}),
        ("xiangqi", "reverseFutility", "reverse_futility", "endNode", PLAIN_FUTILITY),
        ("xiangqi", "lateMovePruning", "late_move_pruning", "skipMove", {}),
    ],
)
def test_a_technique_rewritten_as_a_rule_searches_the_same_nodes(preset, technique, function, hook, changes):
    config = load_config(preset, {f"searchOptions.{technique}": changes or True})
    built_in, own = Engine(config), Engine(rewritten(config, technique, function, hook))
    for board in map(chess.Board, FENS) if preset == "strong" else [built_in.game.board()]:
        first, second = (engine.search(board, Limits(depth=8)) for engine in (built_in, own))
        assert (first.nodes, first.lines) == (second.nodes, second.lines)
    assert read_counters(own).events[f"customRules.{function}"] == read_counters(built_in).events[technique] > 100


def search(config, fen=chess.STARTING_FEN, depth=3):
    return Engine(config).search(chess.Board(fen), Limits(depth=depth))


def test_a_bonus_changes_the_order_and_not_the_score(answering):
    plain, first, last = (search(answering("orderMove", answer)) for answer in (0, 1, -1))
    assert plain.nodes == search(load_config("classic")).nodes != first.nodes
    assert plain.centipawns == first.centipawns == last.centipawns


def test_skipping_every_move_keeps_the_roots_and_one_in_each_other_node(answering):
    assert search(answering("skipMove", 1)).nodes == 1 + 20 * 3


def test_skipping_every_move_imagines_no_mate(answering):
    # After most moves, Black's first reply allows mate on the back rank.
    assert search(answering("skipMove", 1), "7k/1p4pp/8/8/8/8/6PP/1K2R3 b - - 0 1", 5).mate is None
    assert search(answering("skipMove", 1), "7k/1p4pp/8/8/8/8/4P3/1K2R3 w - - 0 1", 5).mate is None


def test_changes_of_depth_stop_at_the_horizon_and_at_twice_the_depth(answering):
    classic = load_config("classic")
    for answer, depth in ((-(10**9), 1), (0, 2), (1, 4), (10**9, 4)):
        result, plain = search(answering("changeDepth", answer), depth=2), search(classic, depth=depth)
        assert (result.nodes, result.centipawns) == (plain.nodes, plain.centipawns)


@pytest.mark.parametrize("answer", [-1, 1])
def test_ending_every_node_neither_hides_a_checkmate_nor_invents_one(answering, answer):
    ended = search(answering("endNode", answer))
    assert (ended.nodes, ended.mate, math.copysign(1, ended.centipawns)) == (21, None, -answer)
    assert search(answering("endNode", answer), "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1").mate == 1


@pytest.mark.parametrize("hook", custom_rules.Hook)
@pytest.mark.parametrize("answer", [-(10**9), 1, 10**9])
def test_no_answer_breaks_the_full_search(answering, hook, answer):
    engine = Engine(answering(str(hook), answer, "strong"))
    for board in map(chess.Board, FENS):
        assert board.variation_san(engine.search(board, Limits(nodes=3000)).lines[0].pv)


@pytest.mark.parametrize(
    ("hook", "words"),
    [("orderMove", "ordered"), ("skipMove", "skipped"), ("changeDepth", "extended 1"), ("endNode", "ended")],
)
def test_it_is_counted_and_named(answering, hook, words, capsys):
    rule = answering(hook, 1).search_options.custom_rules["mine"].model_dump_json()
    options = ["classic", "--depth", "2", "--set", f"{RULES}.mine={rule}"]
    assert main(["analyse", *options, "--stats", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["stats"]["techniques"]["customRules.mine"] > 0
    assert main(["tree", *options, "--search"]) == 0
    named = [line for line in capsys.readouterr().out.splitlines() if f"{words} by customRules.mine" in line]
    assert named
    assert hook != "orderMove" or ["g1h3" in line for line in named] == [True]


def test_its_parameters_are_keys_with_ranges():
    config = load_config("custom-rule", {f"{LAZY}.parameters.share": 0.5})
    assert [(each.path, each.is_integer, each.minimum, each.maximum) for each in parameters(config, RULES)] == [
        (f"{LAZY}.parameters.depth", True, 1, 8),
        (f"{LAZY}.parameters.margin", True, 0, 400),
        (f"{LAZY}.parameters.share", False, -math.inf, math.inf),
    ]
    plus, minus = (with_overrides(config, side) for side in Spsa.of(config).sides(1, 0, [8, 0, 0.5]))
    assert fingerprint(Engine(plus)) != fingerprint(Engine(minus))


def test_it_is_ablated():
    players = draw_up(load_config("custom-rule", {"batch": {"players": None, "sprt": None, "ablation": True}})).players
    assert [name for name, each in players.items() if not each.search_options.active_custom_rules] == ["no lazy"]


def test_it_is_swept_and_resumed_from_the_session_alone_with_consent(tmp_path):
    copy, session = shutil.copy(SHIPPED, tmp_path), tmp_path / "sweep.tabiya"
    batch = {"games": 2, "players": None, "sprt": None, "sweep": {f"{LAZY}.parameters.margin": [0]}}
    changes = {f"{LAZY}.filePath": copy, "batch": batch, "maximumPlies": 6}
    tabiya.run(load_config("custom-rule", changes), session)
    (tmp_path / "rules.py").unlink()
    with pytest.raises(InputError, match=r"(?s)the Python code of its rule lazy:.*def lazy"):
        tabiya.resume(session, games=4)
    assert tabiya.resume(session, games=4, trust=True).games == 4


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("parameters.margin", 401, "margin is 401, outside its range of 0 to 400"),
        ("parameters.margin", "wide", "expected a number from"),
        ("parameters.lambda", 1, "lambda is a word of Python's"),
        ("ranges.margin", [400, 0], "least value first"),
        ("ranges.margin", [0], "at least 2 items"),
        ("ranges.marjin", [0, 1], "ranges has marjin, but parameters does not"),
        ("hook", "prune", "expected orderMove, skipMove, changeDepth or endNode"),
    ],
)
def test_a_wrong_key_is_refused(key, value, message):
    with pytest.raises(InputError, match=message):
        load_config("custom-rule", {f"{LAZY}.{key}": value})


def engine_of(folder, hook, text):
    (path := folder / "mine.py").write_text(f"def mine{text}\n")
    return Engine(load_config("classic", {f"{RULES}.mine": {"filePath": str(path), "hook": hook}}))


@pytest.mark.parametrize(
    ("hook", "text", "message"),
    [
        ("skipMove", "(node, p): return 0", r"1: mine must take three arguments, \(node, move, parameters\)"),
        ("endNode", "(node, p):\n return node.dept", "2: node has no dept; it has position, depth, ply"),
        ("skipMove", "(node, move, p):\n return move.to", "2: move has no to; it has number, origin"),
        ("endNode", "(node, p):\n return p.margin", "2: the rule has no parameter margin; it has none"),
        ("endNode", "(node, p):\n node.depth = 0", "2: a rule can only read"),
        ("endNode", "(node, p):\n if node.ply: return False\n return 1.5", "1: mine must return a score in centipawns"),
        ("changeDepth", "(node, move, p): return node.depth / 2", "1: mine must return a whole number of plies"),
    ],
)
def test_code_that_cannot_compile_is_named_by_file_and_line(tmp_path, hook, text, message):
    with pytest.raises(InputError, match=rf"mine\.py:{message}"):
        engine_of(tmp_path, hook, text)


def test_loops_without_end_are_a_fault(tmp_path):
    text = "(node, p):\n for _ in range(500):\n  for _ in range(500): pass"
    with pytest.raises(InputError, match=r"mine\.py:3: this loop has not ended after 100,000 turns \(running mine\)"):
        engine_of(tmp_path, "endNode", text).search(chess.Board(), Limits(depth=2))


def test_a_fault_at_one_value_of_a_parameter_spares_the_others(answering):
    with pytest.raises(InputError, match=r"always\.py:9: integer division by zero \(running skipMove\)"):
        search(answering("skipMove", 0))
    assert search(answering("skipMove", 1)).move


def test_the_models_and_the_kernel_agree_on_limits():
    assert (len(custom_rules.Hook), custom_rules.MAXIMUM_RULES) == (rule_records.HOOKS, rule_records.MAXIMUM_RULES)
    assert custom_rules.MAXIMUM_PARAMETERS == rule_records.MAXIMUM_PARAMETERS
    assert evaluation.MAXIMUM_CUSTOM_CELLS == model.MAXIMUM_CUSTOM_CELLS
