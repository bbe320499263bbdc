import random
import threading

import chess
import pytest

import tabiya
from tabiya.games import get_game
from tabiya.problems.stipulation import Stipulation
from tests.problems import brute
from tests.problems.positions import random_position

ROOK_MATE = "7k/8/8/5K2/8/8/8/R7 w - - 0 1"
WAITING_SELFMATE = "8/8/8/1N6/4R3/7p/2R3PP/5kBK w - - 0 1"
ENDLESS = (chess.STARTING_FEN, "#30")


def solve(position, stipulation, **options):
    return tabiya.solve("chess", position, stipulation, **options)


def keys(answer):
    return sorted(move.uci() for move in answer.keys)


def assert_agrees_with_brute_force(answer, stalemate_loses=False):
    board, stipulation = answer.board.copy(), answer.stipulation
    if stipulation.kind == "h":
        lines = brute.helpmates(board, stipulation.plies, stalemate_loses=stalemate_loses)
        assert (set(answer.solutions), answer.solution_count) == (lines, len(lines)), board.fen()
        expected = {line[0] for line in lines}
    else:
        selfmate = stipulation.kind == "s"
        expected = brute.keys(board, stipulation.moves, selfmate=selfmate, stalemate_loses=stalemate_loses)
    assert set(answer.keys) == expected, board.fen()
    assert answer.status == ("solved" if expected else "no solution")
    assert answer.is_complete


@pytest.mark.parametrize(
    ("stipulation", "men", "count"),
    [("#1", 12, 6), ("#2", 7, 6), ("#3", 2, 1), ("h#1", 8, 6), ("h#1.5", 3, 3),
     ("h#2", 2, 1)],
)  # fmt: skip
def test_random_positions_agree_with_brute_force(stipulation, men, count):
    """As many with a solution as without."""
    rng, wanted = random.Random(stipulation), {True: count, False: count}
    for _ in range(500):
        answer = solve(random_position(rng, men), stipulation, variations=0, lines=10**6)
        if wanted[bool(answer.keys)]:
            wanted[bool(answer.keys)] -= 1
            assert_agrees_with_brute_force(answer)
        if not any(wanted.values()):
            return
    pytest.fail(f"too few positions of each kind: {wanted}")


@pytest.mark.parametrize("stipulation", ["s#1", "s#2"])
def test_selfmates_with_one_man_added_agree_with_brute_force(stipulation):
    """Selfmates are too rare to come by chance. The added man may give or deny the defender a spare move."""
    rng, statuses = random.Random(2), []
    while len(statuses) < (60 if stipulation == "s#1" else 6):
        board = chess.Board(WAITING_SELFMATE)
        empty = [square for square in chess.SQUARES if not board.piece_at(square)]
        board.set_piece_at(rng.choice(empty), chess.Piece.from_symbol(rng.choice("pppnbrPNB")))
        if board.is_valid():
            assert_agrees_with_brute_force(answer := solve(board, stipulation))
            statuses.append(answer.status)
    assert set(statuses) == {"solved", "no solution"}


def test_the_helpmate_bound_loses_no_line_that_random_play_finds():
    rng, found = random.Random(1), 0
    while found < 15:
        board = random_position(rng, 5)
        for _ in range(rng.randint(2, 4)):
            if moves := list(board.legal_moves):
                board.push(rng.choice(moves))
        for (mate,) in sorted(brute.helpmates(board, 1), key=str)[:1]:
            line, found = (*board.move_stack, mate), found + 1
            assert line[0] in solve(board.root(), f"h#{len(line) / 2:g}", lines=1).keys, board.root().fen()


@pytest.mark.parametrize(
    ("fen", "stipulation", "expected"),
    [
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w K -", "#1", ["e1g1", "h1f1"]),
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R w - -", "#1", ["h1f1"]),
        ("8/7B/7p/R4Ppk/7p/7K/8/8 w - g6", "#1", ["f5g6", "h7g6"]),
        ("8/7B/7p/R4Ppk/7p/7K/8/8 w - -", "#1", ["h7g6"]),
        ("6nb/5Ppk/7p/8/8/8/8/K7 w - -", "#1", ["f7f8n"]),
        ("8/p7/8/8/6p1/2N1pkp1/8/4K2R b K -", "h#1", ["a7a5", "a7a6"]),
        ("8/p7/8/8/6p1/2N1pkp1/8/4K2R b - -", "h#1", []),
        ("k7/8/1K6/8/8/8/8/6B1 w - -", "#2", []),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 120 90", "#1", ["a1a8"]),
        ("6n1/3q1p2/6R1/1pPN2Q1/2b4B/1Rp5/3R4/K1k5 w - b6", "s#2", ["d2d4"]),
        ("R5k1/8/6K1/8/8/8/8/8 b - -", "s#1", []),
    ],
)
def test_special_moves_follow_the_fen_for_either_colour(fen, stipulation, expected):
    answer = solve(fen, stipulation)
    assert keys(answer) == expected
    assert_agrees_with_brute_force(answer)
    assert_agrees_with_brute_force(solve(answer.board.mirror(), stipulation))


def test_the_helping_side_may_castle_into_the_mate():
    assert "e8c8" in keys(solve("r3k3/3p4/1K6/8/8/8/8/Q7 b q -", "h#1"))
    assert "e8c8" not in keys(solve("r3k3/3p4/1K6/8/8/8/8/Q7 b - -", "h#1"))


@pytest.mark.parametrize(("stipulation", "expected"), [("#1", True), ("#2", True), ("s#1", False), ("h#1.5", False)])
def test_in_xiangqi_having_no_move_loses(stipulation, expected):
    answer = tabiya.solve("xiangqi", "3k5/9/9/9/9/9/9/9/R8/4K4 w", stipulation)
    assert (get_game("xiangqi").move_from_uci("a1a8") in answer.keys) == expected
    assert_agrees_with_brute_force(answer, stalemate_loses=True)


def test_shorter_solutions_are_named_and_come_first():
    answer = solve(ROOK_MATE, "#3")
    assert (str(answer.shorter), answer.keys[0].uci()) == ("#2", "f5g6")
    assert set(answer.lengths.values()) == {2, 3}
    assert solve(ROOK_MATE, "#2").shorter is None
    assert str(solve("7k/8/6K1/8/8/8/8/R7 b", "h#3").shorter) == "h#1"


def test_each_solution_is_a_longest_line_that_ends_in_mate():
    answer = solve(ROOK_MATE, "#4")
    assert [line[0] for line in answer.solutions] == answer.keys
    for line in answer.solutions:
        board = chess.Board(ROOK_MATE)
        for move in line:
            board.push_uci(move.uci())
        assert board.is_checkmate()
        assert len(line) == 2 * answer.lengths[line[0]] - 1


@pytest.mark.parametrize("stipulation", ["#3", "h#2.5"])
def test_first_stops_at_one_key(stipulation):
    every, first = solve(ROOK_MATE, stipulation), solve(ROOK_MATE, stipulation, first=True)
    assert len(every.keys) > len(first.keys) == len(first.solutions) == 1
    assert first.solutions[0] in every.solutions
    assert (first.status, first.is_complete) == ("solved", False)


def test_lines_beyond_the_limit_are_still_counted():
    every, few = solve(ROOK_MATE, "h#2.5"), solve(ROOK_MATE, "h#2.5", lines=3)
    assert few.solutions == every.solutions[:3]
    assert (few.keys, few.solution_count) == (every.keys, len(every.solutions))


def test_a_long_helpmate_is_found_beyond_the_bounds_reach():
    (line,) = solve(ROOK_MATE, "h#7.5", first=True).solutions
    board = chess.Board(ROOK_MATE)
    for move in line:
        board.push_uci(move.uci())
    assert (len(line), board.is_checkmate()) == (15, True)


def test_a_small_table_costs_work_and_loses_nothing():
    small, large = (solve("8/8/8/4k3/8/8/1K6/R6R w", "#6", megabytes=size, variations=0) for size in (1, 16))
    assert keys(small) == keys(large) != []
    assert small.nodes > large.nodes


@pytest.mark.parametrize("stipulation", ["#30", "s#30", "h#30"])
def test_running_out_of_time_is_unknown(stipulation):
    answer = solve(chess.Board(), stipulation, seconds=0.05, megabytes=1)
    assert (answer.status, answer.is_complete) == ("unknown", False)


def test_an_event_stops_the_proof():
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    assert solve(*ENDLESS, stop=stop, megabytes=1).status == "unknown"


def test_an_illegal_board_is_refused():
    with pytest.raises(tabiya.InputError, match="Black is in check, but it is White's move"):
        solve(chess.Board("R6k/8/8/5K2/8/8/8/8 w - - 0 1"), "#2")


@pytest.mark.parametrize(
    ("text", "written", "plies"),
    [("#3", "#3", 5), (" S# 2", "s#2", 4), ("h≠2", "h#2", 4), ("h#2,5", "h#2.5", 5), ("＃６０", "#60", 119)],
)
def test_stipulations_as_people_write_them(text, written, plies):
    assert (str(Stipulation.parse(text)), Stipulation.parse(text).plies) == (written, plies)


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "is not a direct mate"), ("r#2", "is not a direct mate"), ("#-1", "is not a direct mate"),
     ("#0", "from 1 to 60"), ("h#61", "from 1 to 60"), ("s#2.5", "only a helpmate")],
)  # fmt: skip
def test_malformed_stipulations(text, reason):
    with pytest.raises(tabiya.InputError, match=reason):
        Stipulation.parse(text)
