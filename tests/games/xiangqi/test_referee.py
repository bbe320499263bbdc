import random

import pytest

from tabiya.config.models.rules import DrawRules
from tabiya.games import Outcome
from tabiya.games.xiangqi import GAME
from tabiya.support.errors import InputError

START = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR"


def played(fen, moves):
    board = GAME.board(fen)
    for text in moves.split():
        board.push(GAME.parse_move(board, text))
    return board


@pytest.mark.parametrize(
    "fen",
    [
        START,
        f"{START} r",
        f"{START} w - -",
        f"{START} w 0 1",
        f" {START}  w - - 0 0\n",
        "rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR w - - 0 1",
    ],
)
def test_fen_dialects(fen):
    assert GAME.board(fen).fen() == GAME.start_fen


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "empty"),
        ("9/" * 500, "at most 200 characters"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "8 ranks, not 10"),
        ("3k5/9/9/9/9/9/9/9/9/4K3 w", "rank 0 has 8 points"),
        ("3k5/9/9/9/9/9/9/9/9/4KQ3 w", "'Q' on rank 0"),
        (f"{START} x", "w, r or b"),
        (f"{START} w - - -1 1", "two counters"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "Black has no king"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4 w", "Red has 3 rooks"),
        ("2k6/9/9/9/9/9/9/9/9/3KA4 w", "Red's advisor cannot reach e0; Black's king cannot reach c9"),
        ("3k5/9/9/9/9/4B4/1P7/9/9/4K4 w", "pawn cannot reach b3; Red's elephant cannot reach e4"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "kings face each other"),
        ("3k5/9/9/9/9/9/9/9/9/3RK4 w", "Black is in check, but it is Red's move"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(InputError, match=cause):
        GAME.board(fen)


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        ("3k5/R8/9/9/9/9/9/9/1R7/4K4 w - - 99 80", "b1b9", Outcome(True, "checkmate")),
        ("3k5/9/R8/9/9/9/9/9/9/4K4 w", "a7a8", Outcome(True, "stalemate")),
        ("3k5/9/R8/9/9/9/9/9/9/4K4 w - - 99 80", "a7a6", Outcome(None, "50-move rule")),
        ("3k5/9/9/9/9/9/P8/9/9/4K4 w - - 99 80", "a3a4", Outcome(None, "50-move rule")),
        ("3k5/9/R8/9/9/9/9/9/9/4K4 w - - 98 80", "a7a6", None),
        ("3k5/9/9/9/9/9/9/9/4p4/3AK4 w", "d0e1", Outcome(None, "insufficient material")),
        (START, "h0g2 h9g7 g2h0 g7h9 " * 2, Outcome(None, "repetition")),
        (START, "h0g2 h9g7 g2h0 g7h9 h0g2 h9g7 g2h0", None),
        ("3k5/R8/9/9/9/9/9/9/9/5K3 w", "a8a9 d9d8 a9a8 d8d9 " * 2, Outcome(False, "perpetual check")),
        ("3k5/9/9/c8/9/9/9/9/1R7/5K3 w", "b1a1 a6b6 a1b1 b6a6 " * 2, Outcome(False, "perpetual chase")),
    ],
)
def test_outcomes(fen, moves, outcome):
    assert GAME.outcome(played(fen, moves), DrawRules()) == outcome


def test_the_draw_rules_are_settings():
    board = played(START, "h0g2 h9g7 g2h0 g7h9")
    assert GAME.outcome(board, DrawRules()) is None
    assert GAME.outcome(board, DrawRules(repetitions=2)).reason == "repetition"
    assert GAME.outcome(board, DrawRules(reversible_moves=2)).reason == "2-move rule"


def test_pop_undoes_push_and_keys_follow_the_position():
    rng, board, seen = random.Random(1), GAME.board(), []
    for _ in range(80):
        seen.append((board.fen(), board.key))
        assert GAME.board(board.fen()).key == board.key
        board.push(rng.choice(board.legal_moves))
    assert board.copy(stack=3).root().fen() == seen[-3][0]
    assert board.copy(stack=False).move_stack == []
    while seen:
        board.pop()
        assert (board.fen(), board.key) == seen.pop()


def test_stored_keys_never_change():
    assert GAME.position_key(GAME.board()) == 0x6700CF64DCA27172
    assert GAME.position_key(played(START, "h2e2")) == 0xD3224068C0535085


def test_attackers_and_the_points_between():
    def names(squares):
        return " ".join(map(GAME.square_name, squares))

    assert names(GAME.attackers(GAME.board(), True, 82)) == "b2"
    assert names(GAME.attackers(GAME.board(), True, 22)) == "c0 g0"
    assert names(GAME.attackers(GAME.board(), True, 1)) == "a0"
    moves = map(GAME.move_from_uci, ["b2e2", "b0c2", "c0e2", "d0e1"])
    assert [names(GAME.between(*move)) for move in moves] == ["c2 d2", "b1", "d1", ""]
