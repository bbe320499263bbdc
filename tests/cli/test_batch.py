import csv
import io
import json
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import chess
import chess.pgn
import pytest

from tabiya.cli import scoreboard
from tabiya.cli.app import main
from tabiya.formats.pgn import parse_games
from tabiya.games import get_game
from tests.experiments.helpers import TWO_PLAYERS, inline, stored_games, use_pool, write_config  # noqa: F401

HOSTILE = '=cmd|"x" [bold] {y} \\'
RESIGNING = {"games": 4, "players": TWO_PLAYERS, "adjudication": {"resign": {"centipawns": 100, "moves": 1}}}


@pytest.fixture
def tabiya(capsys):
    def command(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()

    return command


def test_run_status_and_resume_print_the_same_json(tabiya):
    ran = json.loads(tabiya("run", write_config("match.yaml", RESIGNING), "--json").out)
    assert (ran["finished"], ran["games"], ran["distinctGames"]) == (True, 4, 4)
    [pairing] = ran["pairings"]
    assert (pairing["first"], pairing["second"], sum(pairing["pairs"])) == ("deep", "shallow", 2)
    assert {"wins", "draws", "losses", "elo", "eloError", "llr", "verdict"} <= set(pairing)
    for command in (("status", "match.tabiya"), ("resume", "match.tabiya"), ("run", "match.yaml")):
        assert json.loads(tabiya(*command, "--json").out) == ran


def test_where_the_session_goes(tabiya):
    Path("sub").mkdir()
    tabiya("run", write_config("sub/plain.yaml", {}))
    tabiya("run", write_config("sub/named.yaml", {}, ioOptions={"persistence": {"filePath": "kept.tabiya"}}))
    tabiya("run", "sub/named.yaml", "--session", "given.tabiya")
    assert sorted(map(str, Path().rglob("*.tabiya"))) == ["given.tabiya", "plain.tabiya", "sub/kept.tabiya"]


def test_status_of_an_unfinished_batch(tabiya, monkeypatch):
    use_pool(monkeypatch, stop_after=0)
    assert "tabiya resume c.tabiya" in tabiya("run", write_config("c.yaml", RESIGNING | {"sprt": True}), status=130).err
    text = tabiya("status", "c.tabiya").out
    assert "0 games of 4" in text
    assert "no pair has finished" in text
    assert "SPRT [0, 5] normalized" in text
    assert "nan" not in text


@pytest.mark.parametrize(("verbosity", "lines"), [("Silent", 0), ("Normal", 1), ("Verbose", 5), ("Deafening", 9)])
def test_verbosity(tabiya, monkeypatch, verbosity, lines):
    tabiya("run", write_config("c.yaml", RESIGNING))  # Anything said about compiling is said here.
    monkeypatch.setattr(scoreboard, "_FIRST_LINE_SECONDS", 1e9)
    assert len(tabiya("run", "c.yaml", "--fresh", "--verbosity", verbosity).err.splitlines()) == lines


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_is_a_table_on_a_terminal_and_lines_elsewhere(tabiya, monkeypatch, is_terminal):
    monkeypatch.setattr(scoreboard, "_FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    errors = tabiya("run", write_config("c.yaml", RESIGNING)).err
    assert "0/4 games" in errors
    assert ("\x1b[" in errors) == ("W-D-L" in errors) == is_terminal


def test_pgn_loads_in_python_chess_with_scores_depths_and_reasons(tabiya):
    tabiya("run", write_config("c.yaml", RESIGNING, maximumPlies=40))
    text = io.StringIO(tabiya("export", "c.tabiya").out)
    for stored in stored_games("c.tabiya"):
        game, record = chess.pgn.read_game(text), stored.record
        assert not game.errors
        assert [move.uci() for move in game.mainline_moves()] == record.uci_moves
        tags = [game.headers[name] for name in ("White", "Black", "Result", "Termination", "TerminationDetails")]
        assert tags == [stored.white, stored.black, record.outcome.result, record.termination, record.outcome.reason]
        for node, played in zip(list(game.mainline())[8:], record.moves, strict=True):
            score = node.eval().pov(not node.turn())
            assert (score.mate(), node.eval_depth()) == (played.mate, played.depth)
            assert played.mate or score.score() == round(played.centipawns)
    assert chess.pgn.read_game(text) is None


def test_pgn_of_timed_games_has_the_clocks_and_book_moves_their_names(tabiya):
    Path("b.pgn").write_text('[Opening "Bird"]\n\n1. f4 *')
    books = {"pgnOptions": [{"databaseFilePath": "b.pgn", "identificationTags": ["Opening"]}]}
    players = {"a": {"searchOptions": {"timeControl": "9+1", "nodes": 50}, "ioOptions": books}, "b": {}}
    tabiya("run", write_config("c.yaml", {"players": players}))
    game = chess.pgn.read_game(io.StringIO(tabiya("export", "c.tabiya").out))
    book, untimed, timed = list(game.mainline())[:3]
    assert (game.headers["WhiteTimeControl"], game.headers["BlackTimeControl"]) == ("9+1", "-")
    assert "{book: Bird}" in tabiya("export", "c.tabiya").out
    assert (book.san(), untimed.emt()) == ("f4", None)
    assert timed.emt() == pytest.approx(stored_games("c.tabiya")[0].record.moves[2].seconds, abs=0.001)


def test_epd_labels_each_position(tabiya):
    tabiya("run", write_config("c.yaml", {}))
    record, board = stored_games("c.tabiya")[0].record, chess.Board()
    for line, played in zip(
        tabiya("export", "c.tabiya", "--format", "epd").out.splitlines(), record.moves, strict=True
    ):
        position, operations = chess.Board.from_epd(line)
        assert (position.fen(), operations["c9"], operations["sm"].uci()) == (
            board.fen(),
            record.outcome.result,
            played.move,
        )
        board.push_uci(played.move)


def test_xiangqi_games_export_and_read_back(tabiya):
    tabiya("run", write_config("c.yaml", RESIGNING, game="xiangqi"))
    games = list(parse_games(tabiya("export", "c.tabiya").out, get_game("xiangqi")))
    assert [game.tags["Red"] for game in games] == ["deep", "shallow"] * 2
    assert [[move.uci() for move in game.board.move_stack] for game in games] == [
        game.record.uci_moves for game in stored_games("c.tabiya")
    ]


def test_names_stay_text(tabiya):
    assert HOSTILE in tabiya("run", write_config("c.yaml", {"games": 2, "players": {HOSTILE: {}, "'; DROP--": {}}})).out
    assert next(parse_games(tabiya("export", "c.tabiya").out, get_game("chess"))).tags["White"] == HOSTILE
    rows = list(csv.DictReader(io.StringIO(tabiya("export", "c.tabiya", "--format", "csv").out)))
    assert [row["white"] for row in rows] == [f"'{HOSTILE}", "'; DROP--"]
    assert rows[0]["moves"].split() == stored_games("c.tabiya")[0].record.uci_moves


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["status", "none.tabiya"], "none.tabiya: cannot open"),
        (["resume", "none.tabiya"], "none.tabiya: cannot open"),
        (["export", "c.yaml"], "not a Tabiya session"),
        (["status", "c.tabiya", "--batch", "x"], "no batch 'x'"),
        (["export", "c.tabiya", "--format", "xml"], "xml"),
    ],
)
def test_wrong_calls(tabiya, arguments, message):
    tabiya("run", write_config("c.yaml", {}))
    assert message in tabiya(*arguments, status=2).err
    assert not Path("none.tabiya").exists()


def test_no_stored_value_however_wrong_ends_in_a_traceback(tabiya, monkeypatch, capsys):
    use_pool(monkeypatch, stop_after=15)
    tabiya(
        "run", write_config("c.yaml", {"games": 2, "players": TWO_PLAYERS, "sprt": True}, maximumPlies=18), status=130
    )
    use_pool(monkeypatch)
    sound, rng = Path("c.tabiya").read_bytes(), random.Random(0)
    with closing(sqlite3.connect("c.tabiya")) as database:
        columns = database.execute("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c").fetchall()
    statuses = []
    for table, column in columns:
        Path("c.tabiya").write_bytes(sound)
        with closing(sqlite3.connect("c.tabiya")) as database, database:
            value = rng.choice(["x", -7, "[[1]]", b"\xff", "{}"])
            database.execute(
                f"UPDATE OR IGNORE {table} SET {column} = ?" if column not in ("game", "batch") else "SELECT ?", [value]
            )
        statuses += [main([command, "c.tabiya"]) for command in ("status", "export", "resume")]
    assert set(statuses) <= {0, 1, 2}
    assert statuses.count(2) > 30
