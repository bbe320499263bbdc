"""While the kernel is being compiled. The compiler is a fake, which ends when a test says so."""

import itertools
import random
import threading

import chess
import pytest

from tabiya import Engine, Limits, load_config
from tabiya.config.models.rules import DrawRules
from tabiya.engine import precompile
from tabiya.games import game_named
from tabiya.protocols.stand_in import StandIn
from tabiya.protocols.uci import Uci
from tabiya.protocols.xboard import Xboard

SHORT_CLOCK = "go wtime 500 btime 500"


@pytest.fixture
def compiled(connect, monkeypatch):
    event = threading.Event()
    monkeypatch.setattr(precompile, "is_compiled", lambda _: event.is_set())
    monkeypatch.setattr(precompile, "compile_apart", lambda _: event.wait())
    yield event
    event.set()


def is_from_stand_in(lines):
    return any("stand-in" in line for line in lines)


def test_a_game_goes_on_during_the_compile_and_the_kernel_then_takes_over(connect, compiled, tmp_path):
    uci = connect(Uci)
    options = ["Hash value 4", "Threads value 2", f"SyzygyPath value {tmp_path}", "UCI_ShowWDL value true"]
    said = uci.ask("uci", *(f"setoption name {each}" for each in options), "ucinewgame", "isready", until="readyok")
    assert "holds no Syzygy tables" in said[-2]
    lines = uci.ask("position startpos moves e2e4 e7e5 g1f3 d8h4", SHORT_CLOCK, until="bestmove")
    assert is_from_stand_in(lines) and lines[-1] == "bestmove f3h4"
    assert is_from_stand_in(uci.ask(f"{SHORT_CLOCK} ponder", "ponderhit", until="bestmove"))
    assert is_from_stand_in(uci.ask("go infinite", "stop", until="bestmove"))
    compiled.set()
    assert not is_from_stand_in(uci.ask("go depth 2", until="bestmove") + uci.ask(SHORT_CLOCK, until="bestmove"))
    search = uci.dialogue.thinker.engine.config.search_options
    assert (search.transpositions.megabytes, search.threads) == (4, 2)


@pytest.mark.parametrize("go", ["go nodes 3000", "go nodes 3000 wtime 36000000 btime 36000000", "go ponder nodes 3000"])
def test_a_search_that_can_wait_gets_the_kernels_answer(connect, compiled, go):
    uci = connect(Uci)
    assert not any("bestmove" in line for line in uci.ask(go, "ponderhit", "isready", until="readyok"))
    compiled.set()
    lines = uci.until("bestmove")
    expected = Engine(load_config("strong")).search(chess.Board(), Limits(nodes=3000))
    assert not is_from_stand_in(lines) and f"score cp {expected.lines[0].whole_centipawns} nodes 3000 " in lines[-2]


@pytest.mark.parametrize(("overrides", "variable"), [({"randomSeed": 1}, ""), ({}, "1")])
def test_an_experiment_never_meets_the_stand_in(connect, compiled, monkeypatch, overrides, variable):
    monkeypatch.setenv("TABIYA_WAIT_FOR_KERNEL", variable)
    uci = connect(Uci, overrides=overrides)
    uci.ask("uci", until="uciok")
    threading.Timer(0.2, compiled.set).start()
    assert not is_from_stand_in(uci.ask(SHORT_CLOCK, until="bestmove"))


def test_a_damaged_table_that_was_set_during_the_compile_does_not_end_the_game(connect, compiled, tmp_path):
    (tmp_path / "KQvK.rtbw").write_bytes(bytes(80))
    uci = connect(Uci)
    uci.ask(f"setoption name SyzygyPath value {tmp_path}", "isready", until="readyok")
    compiled.set()
    assert any("KQvK.rtbw is damaged" in line for line in uci.ask("go depth 2", until="bestmove"))


@pytest.mark.parametrize("variant", ["normal", "xiangqi"])
def test_xboard_plays_during_the_compile(connect, compiled, variant):
    xboard = connect(Xboard)
    xboard.ask("protover 2", until="feature done=1")
    xboard.ask("new", f"variant {variant}", "option OwnBook=0", "memory 4", "hint", "bk", "ping 1", until="pong 1")
    assert is_from_stand_in(xboard.ask("hard", "level 0 0:01 0", "go", until="move "))


def stand_in_answer(game, board, nodes):
    count = itertools.count()
    return list(StandIn(game, DrawRules(), board, lambda: next(count) > nodes).deepen())[-1]


@pytest.mark.parametrize(
    ("title", "fen", "move", "mate"),
    [
        ("chess", "7k/8/8/5K2/8/8/8/R7 w - - 0 1", "f5g6", 2),
        ("chess", "4k3/8/2p5/3p4/6n1/8/8/3QK3 w - - 0 1", "d1g4", None),
        ("chess", "7k/8/6K1/8/8/8/5Q2/8 w - - 0 1", "f2f8", 1),
        ("xiangqi", "3k5/9/9/9/r7R/9/9/9/9/4K4 b - - 0 1", "a5i5", None),
    ],
)
def test_the_stand_in_sees_short_tactics(title, fen, move, mate):
    game = game_named(title)
    found = stand_in_answer(game, game.board(fen), 1500)
    assert (found.move.uci(), found.mate) == (move, mate)


@pytest.mark.parametrize("title", ["chess", "chess960", "xiangqi"])
def test_the_stand_in_has_a_legal_move_however_little_time_there_is(title):
    game, rng = game_named(title), random.Random(1)
    board = game.board()
    while board.ply() < 100 and (moves := list(board.legal_moves)):
        assert stand_in_answer(game, board, rng.choice([0, 20])).move in moves
        board.push(rng.choice(moves))
