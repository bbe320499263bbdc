"""The plain search: its algorithms, orderings, table and draw rules."""

import itertools

import chess
import pytest

from tabiya import InputError
from tabiya.engine.limits import Limits
from tests.engine.positions import BUSY, MIDDLE_GAMES, fingerprint, make_engine

PLAIN = {"preferMovesTowardsCentre": False, "captureMoveSortAlgorithm": None, "retireKillerMovesAfter": None}
PLAIN |= {"transpositions": None}
ORDERINGS = [
    {"preferMovesTowardsCentre": True},
    {"captureMoveSortAlgorithm": "MVVLVA"},
    {"captureMoveSortAlgorithm": "SEE"},
    {"retireKillerMovesAfter": 3},
    {"transpositions": {"minimumTranspositionSearchDepth": 1}},
    {"sortOnStandardOpeningMoveFrequency": True, "ioOptions.pgnOptions": [{"databaseFilePath": "openings.pgn"}]},
    {"plyKillers": True},
    {"historyHeuristic": True},
    {"continuationHistory": True},
    {"captureHistory": True},
    {"stagedMoveGeneration": True},
    {"algorithm": "principalVariation"},
    {"iterativeDeepening": True, "refutationTable": True},
    {"iterativeDeepening": True, "aspirationWindows": {"minimumDepth": 2}},
]


def searches(**options):
    engine = make_engine("classic", **PLAIN | options)
    return [engine.search(chess.Board(fen), Limits(depth=4)) for fen in MIDDLE_GAMES[:3]]


@pytest.fixture(scope="module")
def minimax():
    return searches(algorithm="minimax")


def test_minimax_enters_every_position(minimax):
    core = make_engine().core
    core.set_fen(MIDDLE_GAMES[0])
    assert minimax[0].nodes == sum(core.library.perft(core.address, depth) for depth in range(5))


@pytest.mark.parametrize("ordering", ORDERINGS, ids=lambda ordering: "+".join(ordering))
def test_each_ordering_gives_minimaxs_score_in_a_different_number_of_nodes(minimax, ordering):
    plain, ordered = searches(), searches(**ordering)
    assert [each.centipawns for each in ordered] == [each.centipawns for each in minimax]
    assert [each.nodes for each in ordered] != [each.nodes for each in plain]
    assert all(ours.nodes < theirs.nodes for ours, theirs in zip(ordered, minimax, strict=True))


def test_the_line_leads_to_the_score(minimax):
    engine, board = make_engine("classic"), chess.Board(MIDDLE_GAMES[0])
    for move in minimax[0].pv:
        board.push(move)
    assert len(minimax[0].pv) == 4
    assert engine.evaluate(board).centipawns == pytest.approx(minimax[0].centipawns, abs=0.05)


def first_moves(fen, count, **options):
    core = make_engine(**PLAIN | options).core
    core.set_fen(fen)
    return [move.uci() for move in core.legal_moves()[:count]]


def test_the_static_orders_are_bishboshs():
    fen = "4k3/2p5/1r1q3n/P3P1P1/8/8/3R4/4K3 w - - 0 1"
    assert first_moves(fen, 4, captureMoveSortAlgorithm="MVVLVA") == ["e5d6", "d2d6", "a5b6", "g5h6"]
    assert first_moves(fen, 4, captureMoveSortAlgorithm="SEE") == ["e5d6", "d2d6", "a5b6", "g5h6"]
    # A losing capture stays among the quiet moves.
    assert first_moves("4k3/2p5/3p4/8/8/8/3R4/K7 w - - 0 1", 1, captureMoveSortAlgorithm="SEE")[0].startswith("a1")
    assert first_moves(chess.STARTING_FEN, 2, preferMovesTowardsCentre=True) == ["b1c3", "g1f3"]
    assert first_moves("8/P7/8/8/8/8/8/k1K5 w - - 0 1", 9)[-4:] == ["a7a8q", "a7a8r", "a7a8n", "a7a8b"]


@pytest.mark.parametrize("key", ["retireKillerMovesAfter", "transpositions.retireTranspositionsAfter"])
def test_what_is_remembered_retires_by_age(key):
    def nodes(after):
        engine, board, counts = make_engine("classic", **{f"searchOptions.{key}": after}), chess.Board(), []
        for _ in range(8):
            counts.append(engine.search(board, Limits(depth=5 if len(counts) == 0 else 4)).nodes)
            board.push(min(board.legal_moves, key=chess.Move.uci))
        return counts

    at_once, after_one, after_three = nodes(0), nodes(1), nodes(3)
    assert at_once[0] == after_one[0]
    assert at_once[1:] != after_one[1:]
    assert after_one[:3] == after_three[:3]


@pytest.mark.parametrize("preset", ["classic", "strong"])
def test_incremental_evaluation_changes_nothing(preset):
    from_scratch = make_engine(preset, nodes=8000, **{"evaluationOptions.incrementalEvaluation": False})
    assert not from_scratch.core.model.incremental
    assert fingerprint(from_scratch) == fingerprint(make_engine(preset, nodes=8000))


@pytest.mark.parametrize("preset", ["classic", "strong"])
def test_a_new_game_forgets_everything(preset):
    engine = make_engine(preset, nodes=2000)
    prints = fingerprint(engine, fens=[BUSY, MIDDLE_GAMES[0], BUSY])
    assert prints[:2] == prints[4:] == fingerprint(make_engine(preset, nodes=2000), fens=[BUSY])


@pytest.mark.parametrize("nodes", [1, 2, 17, 300, 5000, 150_000])
def test_a_node_limit_is_exact_and_always_gives_a_legal_move(nodes):
    board = chess.Board(BUSY)
    result = make_engine("strong", nodes=nodes).search(board)
    assert result.nodes == nodes
    assert board.is_legal(result.move)


@pytest.mark.parametrize(("preset", "table"), list(itertools.product(["classic", "strong"], [True, None])))
def test_mate_distances_survive_the_table(preset, table):
    engine, board = make_engine(preset, transpositions=table), chess.Board("7k/8/8/5K2/8/8/8/R7 w - - 0 1")
    mates = []
    for move in ("f5g6", "h8g8", "a1a8"):
        mates.append(engine.search(board, Limits(depth=8)).mate)
        board.push_uci(move)
    assert mates == [2, -1, 1]
    assert engine.search(board).move is None


def score_of(engine, board, move):
    return engine.search(board, Limits(depth=1, root_moves=(chess.Move.from_uci(move),)))


def test_mate_on_the_last_move_beats_the_fifty_move_draw():
    engine, board = make_engine(), chess.Board("6k1/8/6K1/8/8/8/8/R7 w - - 99 80")
    assert score_of(engine, board, "a1a8").mate == 1
    assert score_of(engine, board, "a1a2").centipawns == 0
    assert score_of(make_engine(**{"drawRules.reversibleMoves": 75}), board, "a1a2").centipawns == 525


@pytest.mark.parametrize(("rank", "drawn_at"), [("k3r1n1", 9), ("k1r3n1", 10)])
def test_an_illegal_en_passant_capture_hides_no_repetition(rank, drawn_at):
    engine = make_engine(trapRepeatedPositions=False)
    board, draws = chess.Board(f"{rank}/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1"), []
    for move in ["d7d5", *["g1f3", "g8f6", "f3g1", "f6g8"] * 2, "g1f3"]:
        draws.append(score_of(engine, board, move).centipawns == 0)
        board.push_uci(move)
    assert draws.index(True) + 1 == drawn_at


@pytest.mark.parametrize(
    ("men", "is_drawn"),
    [
        ("4k3/8/8/8/8/4B3/8/2B1K3", True),
        ("4k3/8/8/8/8/8/8/1N2K3", True),
        ("4k3/8/8/8/8/3B4/8/2B1K3", False),
        ("4k3/8/8/8/8/8/8/1N2K1N1", False),
    ],
)
def test_insufficient_material(men, is_drawn):
    assert (score_of(make_engine(), chess.Board(f"{men} w - - 0 1"), "e1e2").centipawns == 0) == is_drawn


def test_several_lines_are_the_best_moves_in_order():
    engine, board = make_engine("classic", transpositions=None), chess.Board(MIDDLE_GAMES[2])
    scores = [engine.search(board, Limits(depth=3, root_moves=(move,))).centipawns for move in board.legal_moves]
    lines = engine.search(board, Limits(depth=3, multipv=500)).lines
    assert [line.centipawns for line in lines] == sorted(scores, reverse=True)
    assert {line.pv[0] for line in lines} == set(board.legal_moves)


@pytest.mark.parametrize("nodes", range(3000, 30000, 2500))
def test_several_lines_are_in_order_wherever_the_search_stops(nodes):
    lines = make_engine("strong").search(chess.Board(), Limits(nodes=nodes, multipv=3)).lines
    assert len({line.pv[0] for line in lines}) == 3
    assert lines[0].centipawns >= lines[1].centipawns >= lines[2].centipawns


def test_root_moves_must_include_a_legal_one():
    with pytest.raises(InputError, match="legal"):
        score_of(make_engine(), chess.Board(), "e2e5")
