import io
from pathlib import Path

import chess.pgn

import tabiya
from tabiya.annotation.annotate import STRONGEST_PRESETS

ANNOTATED = """[Event "Notes"]
[Result "*"]

{Before the start} 1. e4! {[%clk 0:03:00] best
by test} e5 $2 (1... c5!? {Sicilian} 2. Nf3 (2. c3 $14) d6) (1... -- 2. d4) 2. Nf3 {[%eval 0.3]} Nc6?! *
"""


def normalised(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game.accept(chess.pgn.StringExporter(headers=False, columns=None)).split()


def test_an_opened_game_is_exported_with_its_comments_clocks_glyphs_and_variations(play):
    Path("in.pgn").write_text(f"1. d4 {{another}} * {{between}}\n\n{ANNOTATED}")
    assert play(":open in.pgn 2; :export out.pgn").err == ""
    assert normalised(Path("out.pgn").read_text()) == normalised(ANNOTATED)


def test_a_branch_keeps_the_annotations_of_its_moves_in_the_session(play):
    Path("in.pgn").write_text(ANNOTATED)
    play(":twoPeople; :open in.pgn; :forward 1; d5")
    play(":export out.pgn")
    assert "{Before the start} 1. e4 $1 {[%clk 0:03:00] best by test} 1... d5 *" in Path("out.pgn").read_text()


def test_loose_annotations_are_written_as_standard_pgn(play):
    play(":pgn {First} 1. e4 ± (1. Ke3 {no}) e5 [%clk 0:01:00] 2. Qh5+- ;rest {of line; :export out.pgn")
    moves = " ".join(Path("out.pgn").read_text().partition("\n\n")[2].split())
    assert moves == "{First} 1. e4 $16 {1. Ke3 (no)} 1... e5 {[%clk 0:01:00]} 2. Qh5 $18 {rest {of line} *"


def test_a_finished_game_can_be_annotated_there_and_from_its_session(play, monkeypatch):
    monkeypatch.setitem(STRONGEST_PRESETS, "chess", "tiny.yaml")
    done = play(":twoPeople; f3; e5; g4; Qh4#; :annotate out.pgn; :annotate out.pgn", verbosity="Normal")
    assert ":annotate finds the mistakes" in done.out
    assert "2. g4??\nBlunder: White's expected result" in done.out
    assert done.err == "error: out.pgn: this file exists; give another name\n"
    assert Path("out.pgn").read_text() == tabiya.annotate("tiny.yaml", "tiny.tabiya").to_pgn()
