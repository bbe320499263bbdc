"""The selective search: every switch and every parameter does something, and no mixture of them breaks it."""

import random

import chess
import pytest
from pydantic.alias_generators import to_camel

from tabiya import load_config
from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.parameters import parameters
from tabiya.config.models.search import SearchOptions
from tabiya.config.models.techniques import Extensions
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tests.engine.positions import MIDDLE_GAMES, fingerprint, make_engine, random_boards

_NAMES = list(SearchOptions.model_fields)
_FIRST, _LAST = _NAMES.index("ply_killers"), _NAMES.index("extensions")
SWITCHES = [to_camel(name) for name in _NAMES[_FIRST:_LAST]]
SWITCHES += [f"extensions.{to_camel(name)}" for name in Extensions.model_fields if name != "check_evasion_depth"]
FENS = (*MIDDLE_GAMES, "r1b2rk1/pp3ppp/2n5/q2pN2Q/8/2PB4/P4PPP/R3R1K1 b - - 0 15", "6k1/8/5K2/8/8/8/8/1R6 b - - 0 1")
FENS += ("8/5pk1/3r2p1/7p/2R4P/1P3KP1/5P2/8 w - - 30 60",)
MATES = [
    ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 1),
    ("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1", 2),
    ("r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1", 2),
]


EAGER = {
    "probCut": {"minimumDepth": 3},
    "internalIterativeReduction": {"minimumDepth": 2},
    "historyPruning": {"thresholdPerPly": 100},
    "hindsight": {"reduction": 1},
    "failLowBonus": {"minimumDepth": 1},
    "extensions.singular": {"minimumDepth": 2},
}
"""Settings at which these techniques fire in a shallow search."""
NEED_HISTORY = ("historyPruning", "surpriseBonus", "failLowBonus", "historyAgeing")


def switched(names, value=True):
    return {f"searchOptions.{name}": value for name in names}


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_changes_the_search_and_counts_its_firings(switch):
    base = {"iterativeDeepening": True, "transpositions": True, "nullMove": switch == "adaptiveNullMove"}
    base |= {"lateMoveReductions": switch == "hindsight", "aspirationWindows": switch == "cutoffDamping"}
    base |= {"historyHeuristic": switch in NEED_HISTORY, "searchDepth": 4}
    engine = make_engine("classic", **base | switched([switch], EAGER.get(switch, True)))
    fens = FENS[:1] if switch == "nullMoveQuiescence" else FENS
    assert fingerprint(engine, fens=fens) != fingerprint(make_engine("classic", **base), fens=fens)
    counters, events = engine.core.control.counters, engine.core.library.manifest["events"]
    assert sum(counters[index] for index, (name, _) in enumerate(events) if name == switch) > 0


def test_searching_again_more_deeply_is_bounded_like_an_extension():
    options = {"iterativeDeepening": True, "transpositions": True, "lateMoveReductions": {"deeperMargin": 0}}
    engine = make_engine("classic", hindsight=EAGER["hindsight"], **options)
    assert engine.search(chess.Board(FENS[0]), Limits(depth=4, nodes=300_000)).selective_depth <= 8


def _everything_on():
    extras = ["extensions.recapture", "extensions.kingThreat", "extensions.pieceEvading"]
    extras += ["pawnHistory", "evaluationHistory", "surpriseBonus", "reverseFutility.opponentWorsening"]
    extras += ["failLowBonus", "historyAgeing", "cutoffDamping", "materialScaling"]
    options = switched(extras) | {"searchOptions.nodes": 12_000, "searchOptions.extensions.singular.minimumDepth": 3}
    return load_config(
        "strong", options | switched(["probCut"], EAGER["probCut"]) | switched(["historyPruning.thresholdPerPly"], 500)
    )


_ELSEWHERE = (
    "searchDepth",
    "nodes",
    "threads",
    "drawScore",
    "timeManagement",
    "timeControl",
    "zobristSeed",
    "megabytes",
)
PARAMETERS = [
    parameter
    for parameter in parameters(_everything_on(), "searchOptions")
    if not any(name in parameter.path for name in _ELSEWHERE)
]


@pytest.fixture(scope="module")
def usual_prints():
    engine = Engine(_everything_on())
    return {fen: fingerprint(engine, fens=[fen]) for fen in FENS}


@pytest.mark.parametrize("parameter", PARAMETERS, ids=lambda parameter: parameter.path)
def test_each_parameter_changes_the_search(parameter, usual_prints):
    extremes = [value for value in (parameter.minimum, parameter.maximum) if value != parameter.value]
    engines = (Engine(with_overrides(_everything_on(), {parameter.path: int(value)})) for value in extremes)
    assert any(fingerprint(engine, fens=[fen]) != usual_prints[fen] for engine in engines for fen in FENS)


_MARGINS_THAT_MAY_BE_NULL = (
    "quiescence.exchangeMargin",
    "futilityPruning.captureMargin",
    "probCut.tableMargin",
    "extensions.singular.tripleMargin",
)


@pytest.mark.parametrize(
    ("key", "first", "second"),
    [
        ("quiescence.skipLosingCaptures", True, False),
        ("quiescence.deltaMargin", 150, None),
        ("quiescence.maximumCaptures", 2, None),
        *((key, first, second) for key in _MARGINS_THAT_MAY_BE_NULL for first, second in ((0, None), (0, 150))),
        ("extensions.checkEvasionDepth", 0, None),
        ("extensions.checkEvasionDepth", 0, 3),
        ("quiescence.spareChecks", True, False),
        ("quiescence.checksAfterPass", True, False),
        ("lateMovePruning.spareChecks", True, False),
        ("lateMovePruning.improvingAboveBeta", True, False),
        ("historyPruning.spareChecks", True, False),
        ("staticExchangePruning.spareChecks", True, False),
        ("extensions.singular.multiCut", True, False),
        ("extensions.singular.doubleMargin", 0, None),
        ("extensions.singular.shallowMargin", 0, None),
        ("extensions.singular.shallowMargin", 0, 400),
        ("reverseFutility.opponentWorsening", True, False),
        ("nullMove.onlyAtCutNodes", True, False),
        ("futilityPruning.skipRest", True, False),
        ("lateMoveReductions.teachContinuations", True, False),
        ("nullMoveQuiescence.depth", 1, 2),
        ("transpositions.megabytes", 1, 16),
    ],
)
def test_the_remaining_options_change_the_search(key, first, second):
    limits = Limits(nodes=200_000 if "megabytes" in key else 40_000)
    prints = [fingerprint(make_engine("strong", **switched([key], each)), limits, FENS) for each in (first, second)]
    assert prints[0] != prints[1]


@pytest.mark.parametrize("seed", range(24))
def test_any_mixture_gives_legal_lines_and_finds_short_mates(seed):
    generator = random.Random(seed)
    options = {f"searchOptions.{name}": generator.random() < 0.5 for name in [*SWITCHES, "transpositions"]}
    options["algorithm"] = generator.choice(["alphaBeta", "principalVariation", "principalVariation", "minimax"])
    options["captureMoveSortAlgorithm"] = generator.choice(["MVVLVA", "SEE", None])
    engine = make_engine(generator.choice(["classic", "strong"]), **options)
    for board in random_boards(seed, 1, plies=120):
        if len(board.move_stack) % 10 == 9:
            result = engine.search(board, Limits(nodes=generator.randrange(1, 4000), multipv=generator.choice([1, 3])))
            assert all(board.variation_san(line.pv) for line in result.lines)
    for fen, moves in MATES:
        assert engine.search(chess.Board(fen), Limits(nodes=3_000_000, mate=moves)).mate == moves


def test_pruning_does_not_hide_a_mate_behind_a_quiet_sacrifice():
    board = chess.Board("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1")
    assert make_engine("strong").search(board, Limits(nodes=1_000_000, mate=2)).mate == 2


@pytest.mark.parametrize("fen", ["8/1K4B1/8/8/2B5/k7/8/8 w - - 0 1", "8/8/3B3k/K7/8/8/6B1/8 w - - 0 1"])
def test_a_remembered_mate_does_not_recede_until_it_passes_for_an_evaluation(fen):
    engine, board = make_engine("strong"), chess.Board(fen)
    while not board.is_game_over() and board.fullmove_number <= 35:
        result = engine.search(board, Limits(nodes=60_000))
        assert abs(result.mate) <= 50 if result.mate else abs(result.centipawns) < 3000
        board.push(result.move)
    assert board.is_checkmate()
