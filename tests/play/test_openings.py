import gzip
from collections import Counter
from pathlib import Path

import chess
import pytest

import tabiya
from tabiya.play.openings import OpeningSource, gather
from tests.experiments.helpers import TWO_PLAYERS, inline, small_config, stored_games  # noqa: F401

FOUR_LINES = "1. e4 e5 *\n\n1. d4 d5 *\n\n1. c4 c5 *\n\n1. Nf3 Nf6 *\n"
ROOK_ENDING = "4k3/8/8/8/8/8/8/R3K3 w - - 37 60"


def book(text, name="book.pgn", **options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return {"file": str(Path(name).absolute()), **options}


def openings_played(batch, **keys):
    tabiya.run(small_config(batch, **keys), "s.tabiya", fresh=True)
    return [game.record.opening for game in stored_games("s.tabiya")]


def test_the_shuffle_is_fair():
    config = small_config({"openings": book(FOUR_LINES)})
    files = gather(config)
    firsts = Counter(OpeningSource(config, seed, files).draw(0) for seed in range(4000))
    assert len(firsts) == 4
    assert all(900 < count < 1100 for count in firsts.values())


def test_two_players_swap_colours_on_each_opening_in_order():
    openings = openings_played(
        {"games": 5, "players": TWO_PLAYERS, "openings": book(FOUR_LINES, order="sequential", plies=1)}
    )
    assert [opening.moves for opening in openings] == [("e2e4",), ("e2e4",), ("d2d4",), ("d2d4",), ("c2c4",)]
    assert [game.white for game in stored_games("s.tabiya")] == ["deep", "shallow", "deep", "shallow", "deep"]


def test_self_play_uses_no_position_twice():
    transposing = FOUR_LINES + "\n1. e4 e5 2. Nf3 Nf6 3. Ng1 Ng8 *\n\n1. e4 e5 *\n"
    openings = openings_played({"games": 4, "openings": book(transposing, order="random")})
    assert len({opening.board(tabiya.games.get_game("chess")).board_fen() for opening in openings}) == 4


def test_a_book_that_runs_out_is_warned_of_and_its_copies_are_not_evidence(caplog):
    summary = tabiya.run(
        small_config({"games": 30, "players": TWO_PLAYERS, "openings": book("1. e4 e5 *")}), "s.tabiya"
    )
    [pairing] = summary.pairings
    assert (summary.games, summary.distinct_games, sum(pairing.pairs), pairing.repeats) == (30, 2, 1, 14)
    assert pairing.elo_error is None
    assert "only opening" in caplog.text
    assert "28 of the 30 games are identical" in summary.warnings[0]


def test_random_openings_follow_the_seed_and_not_the_players():
    first = openings_played({"games": 6})
    assert len(set(first)) == 6
    assert {len(opening.moves) for opening in first} == {8}
    assert openings_played({"games": 12, "players": TWO_PLAYERS})[::2] == first
    assert not set(openings_played({"games": 6}, randomSeed=6)) & set(first)


def test_random_openings_are_roughly_level():
    config = small_config({"openings": {"randomPlies": 12}})
    source, engine = OpeningSource(config, 1, gather(config)), tabiya.Engine(tabiya.load_config("strong"))
    boards = [source.draw(number).board(engine.game) for number in range(20)]
    assert {len(board.move_stack) for board in boards} == {12}
    scores = sorted(abs(engine.search(board, tabiya.Limits(nodes=5000)).centipawns) for board in boards)
    assert scores[-3] < 150


def test_random_plies_that_run_out_come_round_again():
    openings = openings_played({"games": 22, "openings": {"randomPlies": 1}}, maximumPlies=2)
    distinct = len(set(openings))
    assert 10 < distinct <= 20
    assert openings[distinct:] == openings[: 22 - distinct]


def test_one_game_starts_from_the_start_or_from_its_fen():
    assert openings_played({})[0] == (None, (), "")
    assert openings_played({"openings": {"fen": ROOK_ENDING}})[0] == (ROOK_ENDING, (), "")
    [opening] = openings_played({"openings": {"fen": ROOK_ENDING, "randomPlies": 2}})
    assert (opening.fen, len(opening.moves)) == (ROOK_ENDING, 2)


@pytest.mark.parametrize("name", ["book.epd", "book.txt", "book.epd.gz"])
def test_positions_keep_their_counters(name):
    text = b'4k3/8/8/8/8/8/8/R3K3 w - - hmvc 37; fmvn 60; id "rook";\r\n'
    [opening] = openings_played({"openings": book(gzip.compress(text) if name.endswith("gz") else text, name)})
    assert opening == (ROOK_ENDING, (), "rook")


def test_bad_and_finished_lines_are_skipped_by_name(caplog):
    text = "1. e4 e5 2. Ke3 Nc6 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 -- *\n\n1. d4 *\n"
    assert openings_played({"openings": book(text)})[0].moves == ("d2d4",)
    for words in ("book.pgn, line 1: skipped: game 1", "Ke3", "already over", "null move"):
        assert words in caplog.text


def test_a_bad_line_deep_in_a_book_is_skipped_when_drawn(caplog):
    text = "1. e4 *\n\n" * 400 + "1. Ke3 *\n\n1. d4 *\n"
    openings = openings_played({"games": 2, "openings": book(text, order="sequential")})
    assert [opening.moves for opening in openings] == [("e2e4",), ("d2d4",)]
    assert "line 801: skipped: game 401" in caplog.text


@pytest.mark.parametrize(
    ("openings", "message"),
    [
        (lambda: book("1. Ke3 *"), "no usable opening"),
        (lambda: {"file": "/nowhere/book.pgn"}, "book.pgn: cannot be read"),
        (lambda: {"fen": chess.STARTING_FEN.replace("K", "Q", 1)}, "batch.openings.fen"),
        (lambda: {"file": "/a.pgn", "randomPlies": 2}, "cannot be combined"),
        (lambda: {"plies": 2}, "give file too"),
    ],
)
def test_unusable_openings_leave_no_session(openings, message):
    with pytest.raises(tabiya.InputError, match=message):
        tabiya.run(small_config({"openings": openings()}), "s.tabiya")
    assert not Path("s.tabiya").exists()


def test_start_begins_at_that_opening():
    played = openings_played({"games": 3, "openings": book(FOUR_LINES, order="sequential", start=3)}, maximumPlies=2)
    assert [opening.moves[0] for opening in played] == ["c2c4", "g1f3", "e2e4"]


def test_contradictory_fens_are_mended():
    lines = book(f"4k3/8/8/8/8/8/8/4K2R w KQ -\n{ROOK_ENDING}", "book.epd", order="sequential")
    [first] = openings_played({"openings": lines}, maximumPlies=1)
    assert first.fen == "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
