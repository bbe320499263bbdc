import io
import json
from pathlib import Path

import chess
import chess.pgn
import pytest

from tabiya.cli.app import main
from tests.experiments.helpers import scripted

MATE_IN_TWO = "7k/8/8/5K2/8/8/8/R7 w - - 0 1"
TWO_PRIZES = "7k/7p/8/Q2r3B/8/8/8/K7 b - - 0 1"
TWO_PEOPLE = ("--set", "play.humans=[white, black]")
AS_BLACK = ("--set", "play.humans=[black]")


def test_the_engine_replies_and_the_end_of_input_saves(play, saved):
    transcript = play("e4")
    board = chess.Board()
    board.push_san("e4")
    assert (transcript.status, transcript.err) == (0, "")
    assert saved() == [f"e2e4 {board.parse_san(transcript.out.strip()).uci()}"]


def test_moves_are_read_in_any_notation_and_written_in_the_configured_one(play):
    transcript = play("e2e4; 4745; exd5; d8d5p; :set notation smith; :print moves", *TWO_PEOPLE)
    assert transcript.lines == ["1. e2e4 d7d5", "2. e4d5p d8d5p"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("e2e5", "'e2e5' is illegal. Did you mean e3 or e4?"),
        ("Nf4", "Did you mean f4?"),
        ("zzzzzz", "Type ? for help"),
        (":hnit", "Did you mean hint?"),
        (":res", "could be resign or restart"),
        (":", "which command?"),
        (":go on", "write :go"),
        (":back many", "a whole number"),
        (":wipe", "only in the editor"),
        (":legal z9", "is not a square"),
        (":fen 8/8/8/8/8/8/8/8 w", "White has no king"),
        (":set depth 0", "searchDepth"),
        (":set depth", "needs a value"),
        (":set mode tournament 40", "write :set mode tournament MOVES TIME"),
        (":set clocks 1:00 nan", "is not a time"),
        (":set notation WXF", "moveNotation"),
        (":open 7", "there is no game 7"),
        (":open nothing.pgn", "nothing.pgn: there is no such file"),
        (":export tiny.yaml", "would replace a configuration"),
        (":pgn 1. e4 e5 2. Ke3", "Ke3"),
        (":next", "not the engine's"),
        (":rollBack", "no move to take back"),
        ("\x1b[2J", "\\x1b"),
        pytest.param("e" * 300_000, "at most 100,000 characters", id="long"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(play, line, message):
    transcript = play(f"{line}; :print fen")
    assert message in transcript.err and transcript.err.count("error: ") == 1
    assert (transcript.status, transcript.lines) == (0, [chess.STARTING_FEN])


def test_the_abbreviations_of_bishbosh_still_work(play, saved):
    transcript = play("e4; e5; :RO 1; :p m; :se s 3; :sa; :p f; :rest; :q; d4", *TWO_PEOPLE)
    assert transcript.err == "" and transcript.lines[:2] == ["1. e4", "Saved in tiny.tabiya."]
    assert saved() == ["e2e4 e7e5", "e2e4", ""]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("board", " 4  .  .  .  . <P> .  .  ."),
        ("clocks", "Black: Tiny, 0:0"),
        ("configuration", "searchDepth: 60"),
        ("game", "Game 1 in tiny.tabiya"),
        ("help", ":rollBack [PLIES]"),
        ("pgn", '[Black "Tiny"]'),
        ("thinking", "has not thought"),
    ],
)
def test_print(play, subject, text):
    assert text in play(f":stop; :print {subject}", "--moves", "e4", "--set", "searchOptions.searchDepth=60").out


def test_each_verbosity_adds_to_the_last(play):
    outputs = {
        level: play("", "--fen", MATE_IN_TWO, *AS_BLACK, "--set", "searchOptions.searchDepth=3", verbosity=level).out
        for level in ("Silent", "Normal", "Verbose")
    }
    assert outputs["Silent"] == "Kg6\n"
    assert "White plays Kg6 and announces mate in 2." in outputs["Normal"] and "c  b  a" in outputs["Normal"]
    assert "branching factor" not in outputs["Normal"]
    assert "branching factor" in outputs["Verbose"] and "material 0.033 -0.033" in " ".join(outputs["Verbose"].split())
    deafening = play("e4; :resign", config="booked.yaml", verbosity="Deafening").out
    assert "searchDepth: 2" in deafening and "book.pgn: " in deafening
    assert "material: mean 0.000, standard deviation 0.000" in deafening


def test_the_move_tree_is_printed_at_the_start(play):
    lines = play("e4", "--set", "ioOptions.uiOptions.printMoveTree=1").lines
    assert sum(line.endswith("\t=> 0.000") for line in lines) == 20 and "=>" not in lines[-1]


def test_the_position_is_solved_as_a_problem(play, saved):
    transcript = play(":solve #2; :solve #1; :solve mate", "--fen", MATE_IN_TWO)
    assert "1. Kg6!" in transcript.out and transcript.lines[-1] == "No solution."
    assert "'mate'" in transcript.err and saved() == [""]


def test_the_score_is_split_into_material_and_position(play):
    lines = play(":print thinking", "--fen", TWO_PRIZES).lines
    assert lines[0] == "Rxa5+" and "Score: +2.75 for Black" in lines and "Material: +2.75, positional +0.00" in lines


def test_go_gives_the_engine_the_side_to_move(play, saved):
    play(":go; :go; :go")
    assert len(saved()[0].split()) == 3


def test_swap_and_two_people(play, saved):
    transcript = play(":swap; :twoPeople; Nh6; Nh3; :print board")
    assert len(saved()[0].split()) == 3 and transcript.lines[-1].split()[0] == "h"


def test_a_depth_by_colour_decides_who_moves_and_swaps_with_the_sides(play):
    transcript = play(":swap; :print configuration", "--set", "searchOptions.searchDepth={white: 1}")
    assert transcript.lines[2].startswith("name") and "black: 1" in transcript.out
    assert play("e4; e5", "--session", "two", "--set", "searchOptions.searchDepth={}").out == ""


def test_self_play_finishes_each_game(play, saved):
    transcript = play(":selfPlay 2", "--fen", MATE_IN_TWO, "--set", "searchOptions.searchDepth=3")
    assert transcript.out.count("1-0, White wins (checkmate)") == 2
    assert saved() == ["f5g6 h8g8 a1a8"] * 2


@pytest.mark.parametrize(
    "script", [":set mode infinite; e4; :now", ":set mode infinite; e4", ":set depth 60; e4; :now"]
)
def test_a_long_search_is_cut_short_by_now_or_the_end_of_input(play, saved, script):
    assert play(script).err == "" and len(saved()[0].split()) == 2


def test_stop_lets_a_person_take_over_the_engines_side(play, saved):
    play(":set depth 60; e4; :stop; :set depth 1; a5")
    assert saved()[0].startswith("e2e4 a7a5 ") and len(saved()[0].split()) == 3


def test_a_hint_comes_from_the_book_or_a_search(play, saved):
    assert play(":hint", config="booked.yaml").lines == ["Hint: e4"]
    assert play(":hint", "--fen", TWO_PRIZES, *AS_BLACK).lines == ["Hint: Rxa5+"]
    assert saved() == [""]


def test_next_plays_the_next_best_move_in_place_of_the_last(play, saved):
    assert play(":next", "--fen", "8/7k/8/8/8/2Q3R1/4n3/K7 b - - 0 1").lines == ["Nxc3", "Nxg3"]
    assert saved() == ["e2g3"]


def test_next_goes_round_the_book(play):
    lines = play("e4; :next; :next", config="booked.yaml").lines
    assert sorted(lines[:2]) == ["c5", "e5"] and lines[2].startswith("No more book moves") and lines[3] in lines[:2]


def test_the_book_names_the_opening_and_can_be_switched_off(play):
    assert "Opening: Sicilian" in play(":print thinking", "--moves", "e4 c5", config="booked.yaml").out
    assert "(book)" in play(":new; e4", config="booked.yaml", verbosity="Normal").out
    assert "(book)" not in play(":new; :set book off; e4", config="booked.yaml", verbosity="Normal").out


def test_a_taught_move_is_played_at_once_next_time_until_it_is_forgotten(play, saved):
    assert "Learnt: h5" in play("e4; :teach h5").out and saved() == ["e2e4 h7h5"]
    again = play(":new; :set depth 60; :set book off; e4; :forget; :set depth 1; :new; e4", verbosity="Normal").out
    assert again.count("Black plays h5 (taught).") == 1 and "Forgot h5." in again and again.count("Black plays") == 2


def test_teaching_works_from_an_edited_position(play):
    setting_up = ":edit; :wipe; Ka1 kh8 rh5; :side black; :done"
    learning = ("--set", "ioOptions.learning.filePath=mine.book")
    assert play(f"{setting_up}; :teach; Rh7", *learning).err == ""
    assert "bm Rh7;" in Path("mine.book").read_text()
    assert play(f"{setting_up}; :go", *learning).lines == ["Rh7"]


def test_stepping_changes_nothing_and_a_move_branches_off(play, saved):
    script = ":back 2; :print fen; :forward; :first; :print fen; :last; :back; Nc3; :back; :continue"
    transcript = play(script, "--moves", "e4 e5 Nf3", *TWO_PEOPLE)
    assert [line.split()[0][-13:] for line in transcript.lines] == ["1PPP/RNBQKBNR", "PPPP/RNBQKBNR"]
    assert saved() == ["e2e4 e7e5 g1f3", "e2e4 e7e5 b1c3", "e2e4 e7e5"]


def test_roll_back_returns_to_the_persons_turn(play):
    assert play("e4; :rollBack; :print fen").lines[-1] == chess.STARTING_FEN


def test_replay_shows_each_move(play):
    assert play(":replay 0; :print moves", "--moves", "e4 e5").lines == ["1. e4", "1... e5", "1. e4 e5"]


@pytest.mark.parametrize(("command", "result"), [(":resign", "0-1"), (":draw", "1/2-1/2")])
def test_an_ended_game_takes_no_moves_until_it_is_continued(play, saved, command, result):
    transcript = play(f"e4; {command}; d4; :print pgn; :continue; d4")
    assert f"the game is over: {result}" in transcript.err and f'[Result "{result}"]' in transcript.out
    assert [len(moves.split()) for moves in saved()] == [2, 4]


@pytest.mark.parametrize(
    ("setting", "limits"),
    [
        ("depth 3", "depth 3"),
        ("nodes 500", "500 nodes"),
        ("timeControl 300+2", "300+2"),
        ("mode tour 40 2:00:00 20 1:00:00", "40/7200:20/3600"),
        ("mode all 5:00", "300"),
        ("mode average 10", "10 s a move (average)"),
        ("mode fixed 0.5", "0.5 s a move (fixed)"),
        ("mode equality", "equality"),
        ("mode infinite", "infinite"),
        ("depth null", "3 s a move (average)"),
    ],
)
def test_limits_replace_each_other_and_are_resumed(play, setting, limits):
    assert play(f":set {setting}").err == ""
    assert play(":print clocks").lines[-1] == f"Limits: {limits}"


def test_the_draw_score_decides_whether_to_take_a_draw(play):
    rook_up = ("--fen", "8/8/8/4k3/8/8/7P/KR6 w - - 99 80")
    assert "drawn" in play(":set drawScore 1000; :go", *rook_up).out
    assert "drawn" not in play(":set drawScore -10; :go", *rook_up).out


def test_blindfold_hides_either_side_or_both(play):
    def pieces(setting):
        return set("".join(line[3:] for line in play(f":set blindfold {setting}; :p b").lines[:8])) & set("Kk")

    assert [pieces(each) for each in ("off", "white", "black", "both")] == [{"K", "k"}, {"k"}, {"K"}, set()]


def test_the_view_its_size_and_its_side_can_be_changed(play):
    assert play(":flip; :set columns 1; :p b").lines[0] == " 1 RNBKQBNR"
    assert "░" in play(":set view perspective; :p b").out
    assert "view: flat" in play(":set").lines


def test_legal_moves_and_threats_are_listed_and_marked(play):
    transcript = play(":legal g1; :threats", "--moves", "e4 d5", verbosity="Normal")
    assert "Legal moves: Ne2 Nf3 Nh3" in transcript.out and "(N)" in transcript.out
    assert "White's pawn e4\n  attacked by: pawn d5\n  captures: exd5" in transcript.out and "!P!" in transcript.out


def test_the_editor_names_what_is_illegal_and_keeps_the_game(play, saved):
    script = ":edit; :wipe; Ke1 Rh1 Pa8 Zz9; Ke1 Rh1 Pa8; :done; ke8 -a8; :number 30; :done; :print fen"
    transcript = play(script, "--moves", "e4 e5")
    assert "'Zz9' is not a piece" in transcript.err
    assert "illegal: Black has no king; a pawn stands on the first or last rank" in transcript.err
    assert transcript.lines == ["4k3/8/8/8/8/8/8/4K2R w K - 0 30"] and saved() == ["e2e4 e7e5", ""]


def test_the_editor_reverts_cancels_and_sets_rights(play, saved):
    script = ":edit; :wipe; :revert; :done; :edit; :fen; :castling Kq; :side; :print fen; :cancel; :print moves"
    lines = play(script, "--moves", "e4 e5").lines
    assert lines == [f"{chess.STARTING_BOARD_FEN} b Kq - 0 1", "1. e4 e5"] and saved() == ["e2e4 e7e5"]


def test_pgn_goes_out_and_comes_back(play):
    name = ':set name A "quoted" [bold]name'
    play(f"{name}; :fen {MATE_IN_TWO}; Kg6; Ra8; :export my games.pgn; :new; :export my games.pgn")
    game = chess.pgn.read_game(io.StringIO(Path("my games.pgn").read_text()))
    assert game.end().board().is_checkmate() and game.headers["Result"] == "1-0"
    lines = play(":games my games.pgn; :open my games.pgn 1; :print moves; :pgn 1. d4 d5; :print moves").lines
    assert lines[0] == '   1  A "quoted" [bold]name - Tiny  3 plies  1-0'
    assert lines[2:] == ["1. Kg6 Kg8", "2. Ra8#", "1. d4 d5"]


def test_xiangqi_is_played_edited_and_resumed(play, saved):
    transcript = play("炮二平五; :set notation wxf; :p m; :edit; -e0; :done; :cancel", config="river.yaml")
    assert transcript.lines[1].startswith("1. C2=5 ") and "illegal: Red has no king" in transcript.err
    assert "1. H2-E2" in play(":print pgn", config="river.yaml").out
    refused = play("", "--session", "river.tabiya")
    assert refused.status == 2 and "river.tabiya, game 1: that game is xiangqi" in refused.err


def test_open_cannot_go_with_a_position(folder, capsys):
    assert main(["play", "tiny.yaml", "--open", "1", "--moves", "e4"]) == 2
    assert "--open" in capsys.readouterr().err


@pytest.mark.parametrize("protocol", ["uci", "xboard"])
def test_playing_an_outside_program_which_is_paused_if_it_fails(play, saved, protocol):
    Path("other.yaml").write_text(json.dumps({"engine": scripted("- e7e5:10 - crash", protocol)}))
    said = play("e4; :rollBack; d4; c4", config="other.yaml", verbosity="Verbose")
    assert saved("other.tabiya") == ["e2e4 e7e5", "d2d4 e7e5 c2c4"]
    assert (said.out + said.err).count("failed: it exited with status 3") == 1
