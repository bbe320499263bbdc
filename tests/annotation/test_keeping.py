"""Annotation loses nothing that the user wrote, and nothing that it has finished."""

import gc
import io
import json
import sys
from pathlib import Path

import chess.pgn
import pytest

import tabiya
from tabiya.analysis import searcher_pool
from tabiya.annotation.games import AnnotatedGame
from tabiya.annotation.judging import Judge
from tabiya.cli.app import main
from tests.annotation.test_annotate import MATED, QUEEN_LOST, annotated, folder  # noqa: F401
from tests.support import ROOT

ENDING = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n'


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("1. d4 d5 0-1 {on time}", "{on time}"),
        ('{A heading}\n[Event "x"]\n\n1. d4 *', "{A heading}"),
        ("1. d4 d5 {Both} (1... e6) {and} (1... Nf6) {are sound} *", "( 1... e6 ) {and} ( 1... Nf6 ) {are sound}"),
        ("1. d4 {frown :{ here} *", "{frown :{ here}"),
        ("1. d4 $250 ({Or} 1. c4 $142 $13) *", "( {Or} 1. c4 $142 $13 )"),
        ("1. d4 (1. Kd2! {[%clk 0:00:09] odd} d5) *", "{1. Kd2 ! ([clk 0:00:09] odd) 1... d5}"),
        ('[Result "+/-"]\n\n1. d4 *', '[Result "+/-"]'),
        ('[Result "1-0"]\n\n1. d4 0-1', '[Result "1-0"]'),
        ('[Élo "1"]\n[Álo "2"]\n[Sub-Event "3"]\n\n1. d4 *', '[Élo "1"] [Álo "2"] [Sub-Event "3"]'),
        (ENDING + "41. Kd2 {see 42. e4} Kd7 42. e4 *", "41. Kd2 {see 42. e4}"),
        (
            '[Event "Bad"]\n\n1. d4! {mine} Qh4 (1... d5) 2. c4 1-0\n\n' + MATED,
            "1. d4 $1 {mine} 1... Qh4 ( 1... d5 ) 2. c4 1-0 [Event",
        ),
    ],
)
def test_all_that_the_user_wrote_is_kept_and_a_second_pass_adds_nothing(text, kept):
    output = annotated(text, depth=1).to_pgn()
    assert kept in flat(output)
    assert annotated(output, depth=1).to_pgn() == output


def test_no_line_is_broken_within_a_command():
    commands = ["[%clk 0:03:00]", "[%cal Ge2e4,Rd2d4]", "[%evp 0,1, 20]"]
    for padding in range(0, 80, 9):
        output = annotated(f"1. d4 {{{'x' * padding} {' '.join(commands)}}} *", depth=1).to_pgn()
        assert all(command in output for command in commands)


def test_a_comment_keeps_its_paragraphs():
    output = annotated("1. d4 {First\nthought.\n\n\n  Second.\n\n% Third.} *", depth=1).to_pgn()
    assert "thought.\n\nSecond. % Third.}" in output
    assert annotated(output, depth=1).to_pgn() == output


def test_the_users_score_after_a_variation_is_not_contradicted():
    game = chess.pgn.read_game(io.StringIO(annotated("1. d4 (1. e4) {[%eval 9.5]} *").to_pgn()))
    assert game.next().eval().white().score() == 950


@pytest.mark.parametrize("form", ["pgn", "html"])
def test_each_game_is_on_disk_before_the_next_is_begun(form):
    on_disk = []

    def look(progress):
        on_disk.append(Path("out").read_text("utf-8"))

    Path("out").write_text(older := annotated(QUEEN_LOST).encoded(form).decode(), "utf-8")
    result = annotated(MATED + QUEEN_LOST, output="out", format=form, watcher=look)
    assert on_disk[:7] == [older] * 7
    assert "Qxf7#" in on_disk[7] and "Nxh4" not in on_disk[7]
    assert Path("out").read_bytes() == result.encoded(form)
    assert sorted(each.name for each in Path().iterdir()) == ["in.pgn", "out"]


def test_the_command_holds_neither_games_nor_searchers(monkeypatch, capsys):
    opened, held, verdicts, open_searcher = [], [], Judge.verdicts, searcher_pool.open_searcher

    def counting(judge, source, on_move):
        if source.number in (2, 8):
            gc.collect()
            held.append(sum(type(each) is AnnotatedGame for each in gc.get_objects()))
        return verdicts(judge, source, on_move)

    monkeypatch.setattr(Judge, "verdicts", counting)
    monkeypatch.setattr(searcher_pool, "open_searcher", lambda config: opened.append(1) or open_searcher(config))
    Path("in.pgn").write_text(QUEEN_LOST * 8)
    assert main(["annotate", "strong", "in.pgn", "--depth", "2", "--workers", "2", "--json"]) == 0
    assert held[0] == held[1] and len(opened) <= 2
    assert json.loads(capsys.readouterr().out) == tabiya.annotate("strong", "in.pgn", depth=2).to_json()


def test_one_outside_process_judges_every_game_and_its_crash_loses_no_finished_one():
    command = [sys.executable, str(ROOT / "tests/players/scripted_engine.py"), "e2e4 e7e5 crash", "log", "", "{}"]
    config = tabiya.load_config("strong", {"engine": {"command": command}})
    with pytest.raises(tabiya.TabiyaError, match="failed"):
        annotated("1. e4 e5 *\n\n" * 4 + QUEEN_LOST, config, output="out.pgn", workers=None)
    assert (
        Path("log").read_text().splitlines().count("uci") <= 2
    )  # The second may be started by the next move's search.
    assert Path("out.pgn").read_text().count('[Annotator "Scripted 1, depth 3"]') == 4
