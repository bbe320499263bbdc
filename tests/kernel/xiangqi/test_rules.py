import random

import pytest

import tabiya
from tabiya import Engine, InputError, Limits
from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.rules import DrawRules
from tabiya.games.xiangqi import GAME, Move
from tabiya.games.xiangqi.moves import targets
from tabiya.kernel.search import control


@pytest.fixture(scope="module")
def core():
    return Engine(config_from_data({"game": "xiangqi", "drawRules": {"repetitions": 2}})).core


def played(fen, moves):
    board = GAME.board(fen)
    for move in moves.split():
        board.push(GAME.parse_move(board, move))
    return board


def pursuits(board):
    """The ways to attack a piece that then steps aside, after which both moves are taken back."""
    for attack in board.legal_moves:
        first = board.copy(stack=False)
        first.push(attack)
        attacked = targets(first.cells, attack.to_square) if first.halfmove_clock else ()
        for origin in (square for square in attacked if first.cells[square] not in ".pP"):
            for flight in (Move(origin, target) for target in list(targets(first.cells, origin))[:3]):
                line = first.copy()
                for move in (flight, Move(*reversed(attack)), Move(*reversed(flight))):
                    if not line.is_legal(move) or line.is_capture(move):
                        break
                    line.push(move)
                else:
                    yield line


def test_the_kernel_judges_repetitions_as_the_referee_does(core):
    rng, board, reasons = random.Random(1), GAME.board(), []
    for _ in range(260):
        board.push(rng.choice(board.legal_moves))
        board = board if board.legal_moves and board.ply() < 130 else GAME.board()
        for line in pursuits(board) if board.ply() % 3 == 0 else ():
            outcome = GAME.outcome(line, DrawRules(repetitions=2))
            decided = control.REPETITION_WON if outcome.winner == line.turn else control.REPETITION_LOST
            core.set_board(line)
            expected = control.REPETITION_DRAWN if outcome.winner is None else decided
            assert core.library.game_standing(core.address) == expected, (board, line.move_stack)
            reasons.append(outcome.reason)
    assert set(reasons) == {"repetition", "perpetual check", "perpetual chase"}


@pytest.mark.parametrize(
    ("fen", "moves", "offence"),
    [
        ("3k5/R8/9/9/9/9/9/9/6rr1/5K3 w", "a8a9 d9d8 a9a8", "perpetual check"),
        ("3k5/9/9/c8/9/9/9/9/1R7/5K3 w", "b1a1 a6b6 a1b1", "perpetual chase"),
    ],
)
def test_the_search_sees_that_the_offender_loses(fen, moves, offence):
    board = played(fen, moves)
    repeating = Move(*reversed(board.move_stack[-2]))
    result = Engine(tabiya.load_config("xiangqi", {"searchOptions.trapRepeatedPositions": True})).search(
        board, Limits(depth=2)
    )
    assert (result.move, result.mate) == (repeating, None), offence
    assert result.centipawns > 30_000


@pytest.mark.parametrize(
    ("fen", "move", "gain"),
    [
        ("3k5/9/9/n8/9/9/9/9/R8/4K4 w", "a1a6", 900),
        ("3k5/9/9/n3r4/9/9/9/9/R8/5K3 w", "a1a6", -900),
        ("c2k5/9/9/n8/9/9/9/9/R8/4K4 w", "a1a6", 900),  # The cannon has no screen.
        ("c2k5/9/b8/n8/9/9/9/9/R8/4K4 w", "a1a6", -900),
        ("3k5/9/2n6/n8/9/9/9/9/R8/4K4 w", "a1a6", -900),
        ("3k5/9/1cn6/n8/9/9/9/9/R8/4K4 w", "a1a6", 900),  # The guard's leg is blocked.
        ("r2k5/9/9/n8/9/9/P8/N8/C8/4K4 w", "a3a4", 0),
        ("r2k5/9/9/c8/9/9/9/R8/R8/4K4 w", "a2a6", 900),
    ],
)
def test_static_exchanges(core, fen, move, gain):
    """A horse and a cannon each count 900, their value in the phase that suits them."""
    core.set_fen(fen)
    code = GAME.encode_move(GAME.move_from_uci(move))
    reaches = [core.library.exchange_reaches(core.address, code, round((gain + more) * core.grain)) for more in (0, 1)]
    assert reaches == [True, False]


@pytest.mark.parametrize("fen", ["3k5/9/9/9/2e6/9/9/9/H8/4K4 r 7 1", "3k5/9/9/9/2b6/9/9/9/N8/4K4"])
def test_the_kernel_reads_fen_dialects(core, fen):
    core.set_fen(fen)
    assert sorted(core.legal_moves()) == sorted(GAME.board(fen).legal_moves)


@pytest.mark.parametrize(
    "fen",
    ["", "9/" * 60, "4k4/9/9/9/9/9/9/9/9/4K4 w", "3k5/9/9/9/9/9/9/9/9/K8 w", "3k5/9/9/9/9/9/9/9/9/4K4 x", "99K/9 w"],
)
def test_the_kernel_refuses_what_is_no_position(core, fen):
    with pytest.raises(InputError, match="not a legal xiangqi position"):
        core.set_fen(fen)
