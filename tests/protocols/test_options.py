"""The options that interfaces and bots expect of a strong engine."""

import shutil

import chess
import chess.engine
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabiya.engine.levels import LEVELS
from tabiya.engine.ratings import RATINGS
from tabiya.engine.results import Line
from tabiya.engine.wdl import MODELS, wdl
from tabiya.games import GAME_NAMES, get_game
from tabiya.protocols.uci import Uci
from tabiya.protocols.xboard import Xboard
from tests.support import ROOT, TABIYA

FORCED_DRAW = "position fen 4k3/8/8/8/8/8/8/R3K3 w - - 99 80"


def setting(name, value):
    return f"setoption name {name} value {value}"


def after(word, line, count=1):
    words = line.split()
    return [int(each) for each in words[words.index(word) + 1 :][:count]]


def last_info(interface, *commands):
    return interface.ask(*commands, until="bestmove")[-2]


def search_options(interface, *commands):
    interface.ask(*commands, "isready", until="readyok")
    return interface.dialogue.options.config.search_options


@pytest.mark.parametrize("preset", ["neural", "xiangqi-neural"])
def test_every_score_has_its_chances_when_they_are_asked_for(connect, preset):
    uci = connect(Uci, preset)
    assert "wdl" not in last_info(uci, "go depth 1")
    lines = uci.ask(setting("UCI_ShowWDL", "true"), setting("MultiPV", 2), "go depth 2", until="bestmove")[:-1]
    assert {sum(after("wdl", line, 3)) for line in lines} == {1000}


def test_the_chances_are_the_movers(connect):
    uci = connect(Uci, "neural")
    uci.send(setting("UCI_ShowWDL", "true"))
    queen_up = "position fen rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
    assert after("wdl", last_info(uci, f"{queen_up} w", "go depth 3"), 3)[0] > 900
    assert after("wdl", last_info(uci, f"{queen_up} b", "go depth 3"), 3)[2] > 900
    assert "mate 1 wdl 1000 0 0" in last_info(uci, "position startpos moves f2f3 e7e5 g2g4", "go depth 2")
    assert "mate 0 wdl 0 0 1000" in last_info(uci, "position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 2")


@given(st.sampled_from(GAME_NAMES), st.floats(-40_000, 40_000), st.floats(0, 2))
def test_the_chances_are_symmetric_and_rise_with_the_score(name, score, share):
    game, model = get_game(name), MODELS[name]
    chances = wdl(game, game.board(), Line((), score, None))
    assert min(chances) >= 0 and chances[::-1] == wdl(game, game.board(), Line((), -score, None))
    assert model.chances(score + 10, share)[0] >= model.chances(score, share)[0]


def test_hashfull_is_the_share_that_this_move_has_written(connect):
    uci = connect(Uci)
    [filled] = after("hashfull", last_info(uci, setting("Hash", 1), "position startpos moves e2e4", "go nodes 60000"))
    assert 100 < filled < 900
    assert after("hashfull", last_info(uci, "position startpos moves e2e4 e7e5", "go nodes 50")) < [10]
    assert "hashfull" not in last_info(uci, "setoption name searchOptions.transpositions value false", "go depth 1")


def test_a_rating_chooses_the_nearest_level_while_strength_is_limited(connect):
    assert len(RATINGS) == len(LEVELS) and list(RATINGS) == sorted(set(RATINGS))
    uci = connect(Uci)
    assert search_options(uci, setting("Skill Level", 15), setting("UCI_Elo", RATINGS[2] + 5)).level == 15
    assert search_options(uci, setting("UCI_LimitStrength", "true")).level == 3
    assert last_info(uci, "go depth 4").startswith("info depth 1 ")
    assert search_options(uci, setting("UCI_Elo", RATINGS[-1] - 5)).level == 19
    assert search_options(uci, setting("UCI_Variant", "xiangqi")).level == 15
    assert "have no ratings" in uci.ask(setting("UCI_Elo", RATINGS[0]), until="info string")[0]
    assert search_options(uci, setting("UCI_Variant", "chess"), setting("UCI_LimitStrength", "false")).level == 15


def test_the_manual_gives_the_same_ratings():
    rows = [line.split("|") for line in (ROOT / "docs/guides/levels.md").read_text(encoding="utf-8").splitlines()]
    given = {int(row[1]): row[5].split()[0] for row in rows if len(row) > 6 and row[1].strip().isdigit()}
    assert tuple(int(given[level]) for level in LEVELS) == RATINGS


def test_contempt_makes_a_draw_worth_less(connect):
    assert after("cp", last_info(connect(Uci), setting("Contempt", 30), FORCED_DRAW, "go depth 3")) == [-30]


def test_eval_file_changes_the_network_and_a_bad_one_changes_nothing(connect, tmp_path):
    uci = connect(Uci, "neural")
    [default] = [line.split()[-1] for line in uci.ask("uci", until="uciok") if "EvalFile" in line]
    own = shutil.copy(ROOT / "networks/neural-1.network", tmp_path / "my own: #1.network")

    def outcome(name):
        lines = uci.ask(setting("EvalFile", name), "ucinewgame", "go depth 5", until="bestmove")
        return "error" in lines[0], after("nodes", lines[-2]), after("cp", lines[-2])

    first, other = outcome(default), outcome(own)
    assert first != other == (False, *other[1:])
    assert outcome(tmp_path / "absent") == (True, *other[1:])
    assert outcome("<empty>") == first
    assert "has no network" in connect(Uci).ask(setting("EvalFile", own), until="info string")[0]


def test_xboard_and_ucci_have_the_options_that_they_can_use(connect):
    xboard = connect(Xboard, "neural")
    offered = " ".join(xboard.ask("protover 2", until="feature done=1"))
    assert all(f'"{name} -' in offered for name in ("LimitStrength", "Elo", "Contempt", "EvalFile"))
    xboard.ask("option LimitStrength=1", f"option Elo={RATINGS[4]}", "option Contempt=9", "ping 1", until="pong")
    search = xboard.dialogue.options.config.search_options
    assert (search.level, search.draw_score, "WDL" in offered) == (5, -9, False)
    ucci = connect(Uci)
    offered = " ".join(ucci.ask("ucci", until="ucciok"))
    assert "xiangqi-neural" in offered and "option evalfile " in offered and "UCI_" not in offered
    assert search_options(ucci, "setoption contempt 9").draw_score == -9


def test_lichess_bot_plays_with_its_default_options(tmp_path):
    """The calls of its engine wrapper, in their order, with shorter times. The folder of tables does not exist."""
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}
    board, clock = chess.Board(), chess.engine.Limit(white_clock=2, black_clock=2, white_inc=0, black_inc=0)
    with chess.engine.SimpleEngine.popen_uci([*TABIYA, "uci"], timeout=300, setpgrp=True, cwd=tmp_path) as engine:
        assert engine.id["name"].endswith(" neural")
        engine.configure(options)
        engine.send_opponent_information(opponent=chess.engine.Opponent("Someone", "BOT", 2000, True))
        for limit in (chess.engine.Limit(time=0.2), clock, clock):
            played = engine.play(board, limit, info=chess.engine.INFO_ALL, ponder=limit is clock, draw_offered=True)
            assert played.info["wdl"].relative.total() == 1000 and "hashfull" in played.info
            board.variation_san(played.info["pv"])
            board.push(played.move)
            board.push(played.ponder or next(iter(board.legal_moves)))
        engine.send_game_result(board, chess.WHITE, "Black resigned")
        engine.ping()
        engine.quit()
        assert engine.returncode.result() == 0
