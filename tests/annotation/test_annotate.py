"""`annotate`, as a command and in Python."""

import io
import json
import shutil
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

import tabiya
from tabiya.annotation.annotate import MOST_GAMES, STRONGEST_PRESETS, strongest_for
from tabiya.annotation.verdicts import PlayerTotals, Verdict, expected_result
from tabiya.cli.app import main
from tabiya.engine.results import Line
from tabiya.engine.wdl import MODELS
from tabiya.formats.pgn import parse_games
from tabiya.games import GAME_NAMES, get_game
from tests.support import FIXTURES, ROOT

MATED = '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'
QUEEN_LOST = '[White "Bob"]\n[Black "Ann"]\n\n1. e4 e5 2. Nf3 Qh4 3. Nxh4 *\n\n'
CANNON_LOST = "1. 炮二平五 马８进７ 2. 炮五进四 马７进５ *\n"
NOTED = """[Event "Notes"]
[Annotator "Me"]
[Mood "calm"]

{Before} 1. e4! {[%clk 0:03:00] [%eval 0.31]} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3 $14)) 2. Nf3
Qh4!? {a ( trap} (2... Nc6) 3. Nxh4 *
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def annotated(text, config="strong", **options):
    Path("in.pgn").write_text(text, "utf-8")
    return tabiya.annotate(config, "in.pgn", **{"depth": 3, "workers": 1} | options)


def marks(game):
    return {ply: each.mark.name for ply, each in enumerate(game.verdicts, 1) if each and each.mark}


def comment(node):
    return " ".join(" ".join(node.comments).split())


def verdict(best, played, **more):
    return Verdict(Line((), played, None), Line((), best, None), **more)


@pytest.mark.parametrize(
    ("best", "played", "mark"),
    [(0, -50, None), (0, -60, "inaccuracy"), (0, -115, "mistake"), (0, -175, "blunder"), (1200, 900, None)],
)
def test_marks_go_by_the_expected_result_and_not_by_centipawns(best, played, mark):
    assert getattr(verdict(best, played).mark, "name", None) == mark


def test_accuracy_is_the_mean_over_the_moves_with_a_choice():
    assert expected_result(Line((), 100, None)) == pytest.approx(0.591, abs=1e-3)
    assert expected_result(Line((), -1e9, None)) == 0
    totals = PlayerTotals.of("a", [verdict(0, 20), verdict(0, -300), verdict(0, 0, is_forced=True)])
    assert (totals.moves, totals.blunders, totals.accuracy) == (2, 1, pytest.approx((100 + 31.4) / 2, abs=0.1))


def test_a_blunder_gets_its_glyph_reason_and_better_line():
    result = annotated(MATED + QUEEN_LOST)
    mated, lost = (chess.pgn.read_game(text) for text in [io.StringIO(result.to_pgn())] * 2)
    node = list(mated.mainline())[5]
    assert (node.nags, node.eval().white().mate(), len(node.parent.variations)) == ({4}, 1, 2)
    assert "It allows mate in 1." in comment(node)
    assert mated.end().eval() is None
    assert list(lost.mainline())[3].eval().white().score() > 400
    criteria = result.games[1].verdicts[3].criteria
    assert (next(iter(criteria)), criteria["material"] < -400) == ("material", True)
    ann, bob = result.players
    assert (ann.name, ann.moves, ann.blunders, bob.moves, bob.blunders) == ("Ann", 6, 1, 6, 1)
    assert float(mated.headers["BlackAccuracy"]) < 75 < float(mated.headers["WhiteAccuracy"])


def test_what_the_user_wrote_is_kept_and_a_second_pass_adds_nothing():
    text = annotated(NOTED).to_pgn()
    game = chess.pgn.read_game(io.StringIO(text))
    first, second, _, fourth, _ = game.mainline()
    assert (game.headers["Annotator"], game.headers["Mood"], comment(game)[:6]) == ("Me", "calm", "Before")
    assert (first.nags, first.clock(), comment(first).count("%eval"), first.eval().white().score()) == ({1}, 180, 1, 31)
    sicilian = second.parent.variations[1]
    assert (comment(sicilian), sicilian.variations[1].nags) == ("Sicilian", {14})
    assert (fourth.nags, comment(fourth)[:8], "Blunder" in comment(fourth)) == ({5}, "a ( trap", True)
    assert fourth.parent.variations[1].san() == "Nc6"
    assert annotated(text).to_pgn() == text


def test_any_number_of_workers_gives_the_same_and_progress_counts_the_moves():
    seen = []
    assert annotated(MATED, workers=3, watcher=seen.append).to_pgn() == annotated(MATED).to_pgn()
    assert [(each.done, each.total) for each in seen] == [(done, 7) for done in range(1, 8)]


def test_the_played_move_is_scored_at_the_best_moves_depth():
    played = annotated("1. a3 *", "classic", depth=None, nodes=3000).games[0].verdicts[0].played
    engine = tabiya.Engine(tabiya.load_config("classic"))
    depth = engine.search(chess.Board(), tabiya.Limits(nodes=3000)).depth
    lines = engine.search(chess.Board(), tabiya.Limits(depth, multipv=20)).lines
    assert played.centipawns == next(line.centipawns for line in lines if line.pv[0].uci() == "a2a3")


def test_a_position_with_black_to_move_a_null_move_and_a_game_without_moves():
    text = '[FEN "4k3/8/8/8/8/8/q7/4K2R b - - 0 9"]\n\n9... Qa1+ 10. Ke2 -- 11. Rxa1 *\n\n[Event "Empty"]\n\n*'
    game, empty = annotated(text).games
    assert [each is None for each in game.verdicts] == [False, False, True, False]
    assert [player.moves for player in game.players] == [2, 1]
    assert empty.players[0].accuracy is None


def test_xiangqi_is_judged_by_its_own_model_of_results():
    first = annotated(CANNON_LOST, "xiangqi").to_json()["games"][0]["moves"][0]["best"]
    assert first["expected"] == pytest.approx(MODELS["xiangqi"].expected_result(first["centipawns"], 1))
    assert first["expected"] != pytest.approx(expected_result(Line((), first["centipawns"], None)))


def test_xiangqi_is_known_by_its_moves_and_keeps_its_notation():
    result = annotated(CANNON_LOST, "xiangqi", notation="Chinese")
    assert (strongest_for("in.pgn"), set(STRONGEST_PRESETS)) == (STRONGEST_PRESETS["xiangqi"], set(GAME_NAMES))
    assert marks(result.games[0])[3] == "blunder"
    again = annotated(result.to_pgn(), "xiangqi").to_pgn()
    assert (again, "炮五进四 $4" in again, "[RedAccuracy" in again) == (result.to_pgn(), True, True)
    next(parse_games(again, get_game("xiangqi"))).raw.check_variations()


def test_a_file_may_mix_chess960_with_standard_chess():
    fen = "1r4kr/8/8/8/8/8/6PP/1R4KR w KQkq - 0 1"
    result = annotated(f'[Variant "Chess960"]\n[FEN "{fen}"]\n\n1. O-O Rxb1 *\n\n{MATED}')
    castled, standard = (chess.pgn.read_game(text) for text in [io.StringIO(result.to_pgn())] * 2)
    assert (castled.next().san(), castled.next().nags, castled.variations[1].san()) == ("O-O", {4}, "Rxb8+")
    assert (castled.errors, "Variant" in standard.headers, marks(result.games[1])[6]) == ([], False, "blunder")


def test_without_a_configuration_the_strongest_preset_judges(monkeypatch, capsys):
    monkeypatch.setitem(STRONGEST_PRESETS, "chess", "classic")
    Path("in.pgn").write_text(MATED)
    assert tabiya.annotate("in.pgn", depth=2).annotator.endswith("classic, depth 2")
    assert main(["annotate", "in.pgn", "--set", "searchOptions.nodes=900", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["annotator"].endswith("classic, 900 nodes")
    assert (data["games"][0]["moves"][6]["played"]["mate"], data["players"][1]["name"]) == (1, "Bob")


@pytest.mark.parametrize(("name", "preset"), [("chess-batch", "classic"), ("xiangqi-batch", "abyss")])
def test_a_batchs_games_go_by_number_and_their_openings_are_not_judged(name, preset):
    shutil.copy(FIXTURES / "f3e0054" / f"{name}.tabiya", "s.tabiya")
    [game], stored = tabiya.annotate(preset, "s.tabiya", depth=1, games=2).games, list(tabiya.read_games("s.tabiya"))
    assert (game.number, game.result) == (2, stored[1].result)
    assert [each is None for each in game.verdicts] == [move.book == "opening" for move in stored[1].moves]


def test_an_outside_program_searches_the_position_after_the_move():
    script = "e2e4:20 e7e5:-20 g1f3:20 b8c6:-10 f3h4:900"
    command = [sys.executable, str(ROOT / "tests" / "players" / "scripted_engine.py"), script, "-", "", "{}"]
    config = tabiya.load_config("classic", {"engine": {"command": command}, "name": "Other"})
    result = annotated(QUEEN_LOST, config)
    found = result.games[0].verdicts[3]
    assert (result.annotator, marks(result.games[0])) == ("Scripted 1, depth 3", {4: "blunder"})
    assert (found.played.centipawns, found.best.centipawns, next(iter(found.criteria))) == (-900, -10, "material")


def interrupt_at(moves):
    def watch(progress):
        if progress.done == moves:
            raise KeyboardInterrupt

    return watch


def test_an_interrupt_keeps_the_finished_games():
    with pytest.raises(KeyboardInterrupt):
        annotated(MATED + QUEEN_LOST, output="out.pgn", watcher=interrupt_at(9))
    assert Path("out.pgn").read_text() == annotated(MATED).to_pgn()


def test_the_command_skips_a_bad_game_and_writes_a_page_by_its_name(capsys):
    Path("in.pgn").write_text(f'[Event "Bad"]\n\n1. e5 *\n\n{MATED}')
    assert main(["annotate", "classic", "in.pgn", "--depth", "2", "--output", "out.html"]) == 0
    out, err = capsys.readouterr()
    assert (out, Path("out.html").read_text("utf-8")[:15]) == ("", "<!doctype html>")
    assert "in.pgn, line 3: skipped: game 1" in err
    assert "Accuracy" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classic none.pgn", "none.pgn: there is no such file"),
        ("abyss in.pgn --games 1", "its games are chess, and this configuration plays xiangqi"),
        ("classic in.pgn --output in.pgn", "it is being read"),
        ("classic in.pgn --output no/out.pgn", "cannot write this file"),
        ("classic in.pgn --games 3", "there is no game 3, since in.pgn holds 2"),
        ("classic in.pgn --games 2-1", "--games takes numbers from 1"),
        ("classic in.pgn --format html", "at most 1 games fit on one page; choose with --games"),
        ("classic in.pgn --format pdf", "--format is pgn or html"),
        ("classic in.pgn --batch x", "in.pgn has no batches"),
        ("classic in.pgn --set searchOptions.timeControl={mode:\tinfinite}", "needs --depth, --nodes or --seconds"),
    ],
)
def test_mistakes_in_the_call_are_explained(arguments, message, capsys, monkeypatch):
    monkeypatch.setitem(MOST_GAMES, "html", 1)
    Path("in.pgn").write_text(MATED * 2)
    assert main(["annotate", *arguments.split(" ")]) == 2
    assert message in capsys.readouterr().err
    assert Path("in.pgn").read_text() == MATED * 2


@pytest.mark.parametrize(
    ("preset", "text", "cause"),
    [
        ("xiangqi", '[Variant "Xiangqi"]\n\n1. a0a5 *', "a0a5"),
        ("xiangqi", '[White "Ann"]\n\n1. a0a5 *', "a0a5"),
        ("strong", '[Variant "Chess960"]\n[FEN "8/8/8/8/8/8/8/4K3 w - - 0 1"]\n\n1. Kd1 *', "king"),
        ("strong", '[Variant "Chess960"]\n\n1. e4 (1. d4 *', "never closed"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_for_its_own_fault(preset, text, cause):
    with pytest.raises(tabiya.InputError, match=cause):
        annotated(text, preset)


RETI = (
    "1. e4 c6 2. d4 d5 3. Nc3 dxe4 4. Nxe4 Nf6 5. Qd3 e5 6. dxe5 Qa5+ 7. Bd2 Qxe5 8. O-O-O Nxe4 9. Qd8+ Kxd8 10. Bg5+ *"
)
LEGAL = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0"


@pytest.mark.parametrize(("text", "depth", "ply", "mate"), [(RETI, 3, 15, -3), (LEGAL, 2, 9, -2)])
def test_a_mate_that_only_later_searches_find_is_carried_back_to_the_move_that_allowed_it(text, depth, ply, mate):
    [game] = annotated(text, depth=depth).games
    blunder, sacrifice = game.verdicts[ply : ply + 2]
    assert (blunder.mark.name, blunder.played.mate, blunder.best.mate) == ("blunder", mate, None)
    assert (sacrifice.mark, sacrifice.played.mate) == (None, -mate)


def test_a_move_is_not_blamed_where_every_other_fails_to_the_same_reply():
    lost = '[FEN "r6k/6pp/7N/8/8/1Q6/pp4PP/6K1 w - - 0 1"]\n\n1. Nf7+ Kg8 2. Nh6+ Kh8 3. Qg8+ Rxg8 4. Nf7# 1-0'
    assert [ply for ply in marks(annotated(lost, depth=2).games[0]) if ply % 2 == 0 and ply > 2] == []


def test_a_better_move_comes_with_its_line():
    [game] = annotated(RETI, depth=None, nodes=700).games
    assert min(len(each.best.pv) for each in game.verdicts if each.mark) > 1


def test_what_an_outside_program_finds_later_is_carried_back_too():
    command = [sys.executable, "-m", "tabiya", "uci", "strong"]
    [game] = annotated(RETI, tabiya.load_config("strong", {"engine": {"command": command}})).games
    assert (game.verdicts[15].mark.name, game.verdicts[15].played.mate) == ("blunder", -3)


def test_the_judge_plays_at_no_level():
    weak = tabiya.load_config("strong", {"searchOptions.level": 1})
    assert annotated(QUEEN_LOST, weak).games[0].verdicts == annotated(QUEEN_LOST).games[0].verdicts
