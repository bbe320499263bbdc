"""Games, tables, exports, figures and progress, as a notebook uses them."""

import html
import io
import json
import math
import shutil
import sys
from pathlib import Path

import chess
import pandas as pd
import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.engine.engine import engine_version
from tabiya.sessions.store import Session
from tabiya.support import progress
from tests.experiments.helpers import TWO_PLAYERS, inline, small_config, stored_games  # noqa: F401
from tests.reports.sessions import HOSTILE, make_session
from tests.support import FIXTURES
from tests.tuning.support import RANKS, configured, inline_games  # noqa: F401

PATH = "s.tabiya"
MOBILITY, KILLERS = "evaluationOptions.criteriaWeights.mobility", "searchOptions.retireKillerMovesAfter"
ROOK_MATE = "7k/8/8/5K2/8/8/8/R7 w - - 0 1"


def released(name):
    return shutil.copy(FIXTURES / "f3e0054" / f"{name}.tabiya", PATH)


def test_a_game_has_its_moves_scores_boards_and_pgn():
    games, stored = list(tabiya.read_games(released("chess-batch"))), stored_games(PATH)
    assert [[each.move.uci() for each in game.moves] for game in games] == [each.record.uci_moves for each in stored]
    game, pgn = games[2], games[2].to_pgn()
    assert (pgn.headers["White"], pgn.headers["Result"], pgn.end().board()) == (game.white, game.result, game.board())
    assert (game.moves[0].book, game.moves[0].centipawns, game.moves[-1].mate) == ("opening", None, 1)
    node = list(pgn.mainline())[11]
    assert (node.board(), node.eval().black().score()) == (game.board(12), round(game.moves[11].centipawns))


def test_a_xiangqi_games_pgn_is_text():
    assert "".join(game.to_pgn() for game in tabiya.read_games(released("xiangqi-batch"))) == tabiya.export(PATH)


@pytest.mark.parametrize("play", [tabiya.run, tabiya.generate])
def test_moves_join_their_games_when_black_starts(play):
    openings = {"fen": "4k3/pp5r/8/8/8/8/PP6/4K1R1 b - - 0 1"}
    generation = {"positions": 20, "openings": openings, "randomPlies": 0, "randomMoves": 0.1}
    play(small_config({"games": 2, "players": TWO_PLAYERS, "openings": openings}, generation=generation), PATH)
    games, moves = (pd.DataFrame(tabiya.table(PATH, name)) for name in ("games", "moves"))
    assert list(moves.groupby("game")["move"].agg(" ".join)) == list(games["moves"])
    assert list(moves["side"][:2]) == ["black", "white"]
    joined = moves.merge(games, on="game")
    assert all(row["player"] == row[row["side"]] for _, row in joined.iterrows())
    assert list(moves["centipawns"]) == [each.centipawns for game in tabiya.read_games(PATH) for each in game.moves]
    assert moves["mate"].dtype == float


def test_pairings_have_a_column_of_one_type_for_each_swept_key():
    make_session(PATH, games=40, sweep={MOBILITY: [0.5, 1], KILLERS: [None, 2]})
    rows, pairing = list(tabiya.table(PATH, "pairings")), tabiya.status(PATH).pairings[0]
    assert [row[KILLERS] for row in rows] == ["", "", "null", "2"]
    assert [row[MOBILITY] for row in rows] == pytest.approx([0.5, 1, math.nan, math.nan], nan_ok=True)
    assert (rows[0]["eloLow"], rows[0]["eloHigh"], rows[0]["pairs2"]) == (pairing.elo_low, pairing.elo_high, 10)
    assert all(len({type(row[column]) for row in rows} - {type(None)}) == 1 for column in rows[0])


@pytest.mark.parametrize(("name", "column"), [("texel", "lossAfter"), ("spsa", "netWins")])
def test_a_tunings_steps_end_at_its_values(name, column):
    result = json.loads((FIXTURES / "f3e0054" / f"{name}.result.json").read_text())
    *_, last = tabiya.table(released(name), "steps")
    assert column in last
    for key, change in result["changes"].items():
        assert last[key] == pytest.approx(change["after"], abs=0.5)


def test_a_closed_loop_has_steps_figures_and_a_view():
    loop = {"games": 24, "rounds": 1, "gateGames": 4}
    result = tabiya.tune(configured({"tuning": {"parameters": [RANKS], "loop": loop, "confirm": None}}), session=PATH)
    [row], [step] = tabiya.table(PATH, "steps"), result.steps
    assert (row["games"], row["accepted"]) == (step.games, step.accepted is not None)
    assert row["lossAfter"] == result.rounds[0].loss_after
    assert html.escape(result.verdict) in result._repr_html_()
    assert result.to_json()["engineSignature"] == engine_version("chess")
    assert {game.batch for game in tabiya.read_games(PATH)} > {step.trials[0].batch}
    assert tabiya.verify(PATH, 3).identical == 3
    assert next(iter(tabiya.figures(PATH))) == "elo-by-round"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tabiya.table(PATH, "plies"), "one of games, moves, pairings and steps"),
        (lambda: tabiya.table(PATH, "steps"), "only a tuning has steps"),
        (lambda: tabiya.table("missing", "games"), "cannot open"),
        (lambda: tabiya.read_games(PATH, "other"), "there is no batch 'other'"),
        (lambda: tabiya.export(PATH, format="json"), "format is one of"),
        (lambda: tabiya.export(PATH, format="csv", provenance=True), "provenance applies to pgn"),
        (lambda: tabiya.export(PATH, PATH), "is an input"),
        (lambda: tabiya.report(PATH, "a.svg", chart="other"), "only standings, endings"),
        (lambda: tabiya.report(PATH, "a.html", chart="standings"), "to end in .svg"),
        (lambda: tabiya.verify(PATH, 0), "games must be from 1"),
    ],
)
def test_a_wrong_call_fails_at_once_and_writes_nothing(call, message):
    make_session(PATH)
    with pytest.raises(tabiya.InputError, match=message):
        call()
    assert [path.name for path in Path().glob("[!.]*")] == [PATH]


def test_export_gives_what_the_command_prints(capsysbinary):
    released("chess-batch")
    for form in ("pgn", "csv", "viriformat"):
        assert main(["export", PATH, "--format", form]) == 0
        tabiya.export(PATH, form, format=form)
        returned = tabiya.export(PATH, format=form)
        assert Path(form).read_bytes() == capsysbinary.readouterr().out
        assert Path(form).read_bytes() == (returned if form == "viriformat" else returned.encode())


def test_epd_gives_mates_as_the_standard_does():
    tabiya.run(small_config({"openings": {"fen": ROOK_MATE}}, searchOptions={"searchDepth": 4}), PATH)
    scores = [chess.Board.from_epd(line)[1]["ce"] for line in tabiya.export(PATH, format="epd").splitlines()]
    assert scores == [32764, -32765, 32766]


def test_the_release_signature_and_seed_are_in_the_json_the_page_and_on_request_the_pgn():
    data, signature = tabiya.run(small_config({}), PATH).to_json(), engine_version("chess")
    assert (data["release"], data["engineSignature"], data["seed"]) == (tabiya.__version__, signature, 5)
    tabiya.report(PATH, "a.html")
    page = " ".join(Path("a.html").read_text("utf-8").split())
    assert f"seed 5 · Tabiya {tabiya.__version__} · engine {signature}" in page
    tags = f'[TabiyaRelease "{tabiya.__version__}"]\n[EngineSignature "{signature}"]\n[RandomSeed "5"]\n'
    assert tabiya.export(PATH, provenance=True).replace(tags, "", 1) == tabiya.export(PATH)
    assert tags in tabiya.export(PATH, provenance=True)


def test_a_loss_is_drawn_wholly_below_zero(capsys):
    make_session(PATH, games=16, players=TWO_PLAYERS)
    with Session.write(PATH, "run") as session:
        for pair, points in enumerate([0, 0, 0, 1, 1, 2, 2, 3]):
            for number, white in ((2 * pair, points // 2), (2 * pair + 1, 2 - (points + 1) // 2)):
                session.query("UPDATE results SET halfPoints = ? WHERE number = ?", (white, number))
    assert main(["status", PATH]) == main(["report", PATH, "--output", "a.html"]) == 0
    assert "-163.0 (-384.1 to -25.3)" in capsys.readouterr().out
    for markup in (Path("a.html").read_text("utf-8"), tabiya.status(PATH)._repr_html_()):
        assert "-384.1 to -25.3" in markup and 'd="M-60.0 0H-3.9" stroke="#d04a42"' in markup
    _, _, [bar] = tabiya.figures(PATH)["standings"].axes[0].containers[0]
    assert bar.get_segments()[0][:, 0] == pytest.approx([-384.1, -25.3], abs=0.05)


def test_charts_are_written_as_svg_and_pdf(caplog):
    make_session(PATH, sweep={MOBILITY: [0.5]})
    assert main(["report", PATH, "--output", "a.svg"]) == main(["report", PATH, "--output", "a.pdf"]) == 0
    assert f">{MOBILITY}</text>" in Path("a.svg").read_text("utf-8")
    assert b"/Count 3" in Path("a.pdf").read_bytes() and b"/Type3" not in Path("a.pdf").read_bytes()
    tabiya.report(PATH, "a.svg", chart="endings")
    assert ">checkmate</text>" in Path("a.svg").read_text("utf-8")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_in_a_notebook():
    make_session(PATH, name=HOSTILE, players={HOSTILE: {}, **TWO_PLAYERS})
    markup = tabiya.status(PATH)._repr_html_()
    assert "<img" not in markup and markup.count(html.escape(HOSTILE)) >= 4
    assert tabiya.figures(PATH)["standings"]._repr_png_().startswith(b"\x89PNG")


def test_a_tree_draws_itself_and_still_gives_its_text():
    config, board = tabiya.load_config("classic"), chess.Board(ROOK_MATE)
    for options in ({}, {"search": True}):
        tree, page = tabiya.tree(config, board, 2, **options), tabiya.tree(config, board, 2, format="html", **options)
        assert html.escape("".join(page)) in tree._repr_html_()
        assert "".join(tree) == "".join(tabiya.tree(config, board, 2, **options))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "watcher"), [(Terminal, None), (Terminal, progress.ignore), (io.StringIO, None)])
def test_progress_shows_on_a_terminal_unless_a_watcher_takes_it(monkeypatch, stream, watcher):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    tabiya.run(small_config({"games": 2}), PATH, watcher=watcher)
    shown = sys.stderr.getvalue()
    assert ("] Playing: 0 of 2" in shown and shown.endswith(" \r")) if stream is Terminal and not watcher else not shown


def test_one_watcher_serves_every_call_and_may_interrupt_it():
    def interrupt(progress):
        stages.append((progress.stage, progress.total))
        raise KeyboardInterrupt

    stages, config = [], small_config({"games": 2})
    Path("p.epd").write_text(f"{ROOK_MATE} dm 2;\n")
    with pytest.raises(KeyboardInterrupt):
        tabiya.run(config, PATH, watcher=interrupt)
    assert tabiya.run(config, PATH).finished
    calls = (tabiya.verify, PATH), (tabiya.export, PATH, "out"), (tabiya.solve_file, "p.epd")
    for call, *arguments in (*calls, (tabiya.suite, config, "p.epd")):
        with pytest.raises(KeyboardInterrupt):
            call(*arguments, watcher=interrupt)
    assert stages == [("Playing", 2), ("Verifying", 2), ("Exporting (kB)", None), ("Solving", 1), ("Positions", 1)]
    assert not list(Path().glob("*out*"))


def test_analyse_gives_what_the_command_prints(capsys):
    config = tabiya.load_config("classic")
    data = tabiya.analyse(config, chess.Board(), depth=3, multipv=2, stats=True).to_json()
    assert main(["analyse", "classic", "--depth", "3", "--multipv", "2", "--stats", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"seconds": 0} == data | {"seconds": 0}
    assert (len(data["lines"]), data["stats"]["cutoffs"] > 0) == (2, True)


def test_books_from_python():
    config, board = tabiya.load_config("classic", {"ioOptions.learning.filePath": "taught.book"}), chess.Board()
    assert sum(tabiya.book_moves(config, board).chances) == pytest.approx(1)
    tabiya.teach(config, board, move := chess.Move.from_uci("a2a3"))
    assert [offer.move for offer in tabiya.book_moves(config, board).moves] == [move]
    assert [lesson.move for lesson in tabiya.forget(config, board)] == [move]
    assert tabiya.taught_moves(config) == []


def test_a_quoted_line_break_is_read_and_a_stray_quote_swallows_no_problem():
    rows = ['"Loyd,\r\n1859"', '"stray', "plain", 'inches"', '"a\n\nb ""c"""']
    Path("p.csv").write_text("fen,stipulation,name\n" + "".join(f"{ROOK_MATE},#2,{row}\n" for row in rows), newline="")
    solved = tabiya.solve_file("p.csv", workers=1)
    labels = [(problem.line, problem.label) for problem, _ in solved.answers]
    assert labels == [(2, "Loyd, 1859"), (4, "stray"), (5, "plain"), (6, 'inches"'), (7, 'a  b "c"')]
    assert (solved.counts["solved"], solved.skipped) == (5, [])
