import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import tabiya
from tabiya.experiments import batches
from tabiya.play.pools.local import LocalPool
from tests.experiments.helpers import inline, scripted, small_config, stored_games  # noqa: F401

SHUFFLE = "g1f3:25 g8f6:-25 f3g1 f6g8"
STYLE = "option name Style type combo default Risky var Very Solid var Risky"
CLEAR = "option name Clear type button"
BRIEF = {"mode": "fixed", "seconds": 0.02}
RED_TO_MOVE = "3k5/9/9/9/9/9/9/4B4/9/R3K1N2 w - - 0 1"


@pytest.fixture(autouse=True)
def no_engine_is_left_running():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def play(first, second=None, games=1, batch=None, **keys):
    players = {"x": first, "y": scripted(SHUFFLE) if second is None else second}
    batch = {"games": games, "players": players, "openings": {"randomPlies": 0}, **(batch or {})}
    summary = tabiya.run(small_config(batch, **keys), "s.tabiya")
    return summary, [game.record for game in stored_games("s.tabiya")]


def heard():
    return Path("log").read_text().splitlines()


@pytest.mark.parametrize("protocol", ["uci", "xboard"])
def test_moves_scores_depths_and_nodes_are_recorded(protocol):
    _, [record] = play(scripted(SHUFFLE, protocol), scripted(SHUFFLE, protocol))
    assert record.outcome.reason == "repetition"
    assert [move[:5] for move in record.moves[:2]] == [("g1f3", 25, None, 7, 1234), ("g8f6", -25, None, 7, 1234)]


@pytest.mark.parametrize(
    ("protocol", "entry", "expected"),
    [
        ("uci", {"searchOptions": {"nodes": 50, "searchDepth": 3}}, ["go depth 3 nodes 50"]),
        (
            "uci",
            {"searchOptions": {"timeControl": "40/90+1"}},
            ["go wtime 90000 btime 90000 winc 1000 binc 1000 movestogo 40"],
        ),
        ("uci", {"searchOptions": {"timeControl": {"mode": "fixed", "seconds": 2}}}, ["go movetime 2000"]),
        (
            "uci",
            {"options": {"hash": 8, "Own Book": False}},
            ["setoption name Hash value 8", "setoption name Own Book value false"],
        ),
        (
            "uci",
            {"quirks": {"declare": [STYLE, CLEAR]}, "options": {"style": "very solid", "Clear": True}},
            ["setoption name Style value Very Solid", "setoption name Clear"],
        ),
        ("uci", {"searchOptions": {"timeControl": "+2"}}, ["go wtime 2000 btime 2000 winc 2000 binc 2000"]),
        (
            "xboard",
            {"searchOptions": {"timeControl": "1/90:2/30+1:60"}},
            ["level 1 1:30 0", "level 2 2 1", "level 0 3:02 0", "result 1/2-1/2 {repetition}"],
        ),
        (
            "xboard",
            {
                "features": 'option="Go -button" option="Book -check 1" egt="syzygy"',
                "options": {"Go": True, "Book": False, "egtpath syzygy": "tb"},
            },
            ["option Go", "option Book=0", "egtpath syzygy tb"],
        ),
        ("xboard", {"searchOptions": {"timeControl": "40/90+1"}}, ["level 40 1:30 1", "time 9000", "usermove g8f6"]),
        ("xboard", {"searchOptions": {"timeControl": {"mode": "fixed", "seconds": 2}}}, ["st 2"]),
        ("xboard", {"searchOptions": {"nodes": 50}, "features": "nps=1 san=1"}, ["nps 50", "st 1", "usermove Nf6"]),
        ("xboard", {"options": {"memory": 8, "Style": "wild"}}, ["memory 8", "option Style=wild", "sd 1"]),
    ],
)
def test_limits_and_options_reach_the_engine(tmp_path, protocol, entry, expected):
    (tmp_path / "home").mkdir()
    play(scripted(SHUFFLE, protocol, log="../log", directory=str(tmp_path / "home"), **entry))
    assert set(expected) <= set(heard())


@pytest.mark.parametrize(
    ("protocol", "entry", "move", "expected"),
    [
        ("uci", {}, "a0a9", [f"position fen {RED_TO_MOVE}"]),
        ("uci", {"firstRank": 1}, "a1a10", [f"position fen {RED_TO_MOVE} moves a1a10 d10d9"]),
        (
            "ucci",
            {"options": {"Hash": 8}},
            "a0a9",
            ["setoption Hash 8", "go time 60 increment 0 opptime 60 oppincrement 0"],
        ),
        ("ucci", {"timeUnit": "milliseconds"}, "a0a9", ["go time 60000 increment 0 opptime 60000 oppincrement 0"]),
        (
            "ucci",
            {"quirks": {"declare": ["option usemillisec type check default false"]}},
            "a0a9",
            ["setoption usemillisec true", "go time 60000 increment 0 opptime 60000 oppincrement 0"],
        ),
        ("ucci", {"quirks": {"declare": ["option ponder type check"]}}, "a0a9", ["setoption ponder false"]),
        ("xboard", {}, "a0a9", ["variant xiangqi", "setboard 3k5/9/9/9/9/9/9/4E4/9/R3K1H2 w - - 0 1"]),
        ("xboard", {"fenDialect": "horseElephantShort"}, "a0a9", ["setboard 3k5/9/9/9/9/9/9/4E4/9/R3K1H2 w 0 1"]),
    ],
)
def test_xiangqi_dialects(protocol, entry, move, expected):
    first = scripted(
        f"{move} - {move[2:]}{move[:2]}", protocol, log="log", features='setboard=1 variants="xiangqi"', **entry
    )
    keys = {"game": "xiangqi", "maximumPlies": 3, "searchOptions": {"timeControl": "60"}}
    _, [record] = play(first, scripted("d9d8"), batch={"openings": {"fen": RED_TO_MOVE}}, **keys)
    assert record.uci_moves == ["a0a9", "d9d8", "a9a0"]
    assert set(expected) <= set(heard())


CHESS960 = {"declare": ["option name UCI_Chess960 type check default false"]}
FISCHERANDOM = 'setboard=1 variants="normal,fischerandom"'
SHREDDER_FEN = "rk5r/8/8/8/8/8/8/2K1R3 w Eha - 0 1"


@pytest.mark.parametrize(
    ("protocol", "quirks", "expected"),
    [
        ("uci", CHESS960, ["setoption name UCI_Chess960 value true", f"position fen {SHREDDER_FEN} moves c1e1"]),
        ("xboard", {}, ["variant fischerandom", f"setboard {SHREDDER_FEN}", "usermove O-O"]),
        ("xboard", {"refuse": "usermove O-O"}, ["usermove c1e1"]),
    ],
)
def test_chess960_is_selected_and_castling_is_spelt_for_the_protocol(protocol, quirks, expected):
    second = scripted("- O-O-O", protocol, log="log", features=FISCHERANDOM, quirks=quirks)
    keys = {"variant": "chess960", "maximumPlies": 2, "batch": {"openings": {"fen": SHREDDER_FEN}}}
    _, [record] = play(scripted("c1e1", quirks=CHESS960), second, **keys)
    assert record.uci_moves == ["c1e1", "b8a8"]
    assert set(expected) <= set(heard())
    assert ("usermove c1e1" in heard()) == ("refuse" in quirks)


@pytest.mark.parametrize(
    ("protocol", "features", "lack"),
    [("uci", "", "UCI_Chess960"), ("xboard", "", "fischerandom"), ("xboard", 'variants="fischerandom"', "setboard")],
)
def test_a_program_that_cannot_play_chess960_is_refused(protocol, features, lack):
    with pytest.raises(tabiya.InputError, match=lack):
        play(scripted(SHUFFLE, protocol, features=features), {}, variant="chess960")


@pytest.mark.parametrize(
    ("protocol", "misdeed", "reason", "termination"),
    [
        ("uci", "crash", "crash", "abandoned"),
        ("uci", "hang", "hang", "abandoned"),
        ("uci", "babble", "hang", "abandoned"),
        ("uci", "e2e5", "illegal move", "rules infraction"),
        ("uci", "0000", "illegal move", "rules infraction"),
        ("xboard", "crash", "crash", "abandoned"),
        ("xboard", "nonsense", "illegal move", "rules infraction"),
        ("xboard", "claim", "false claim", "rules infraction"),
    ],
)
def test_a_misdeed_forfeits_one_game_and_the_batch_goes_on(caplog, protocol, misdeed, reason, termination):
    patience = 1.5 if reason == "hang" else 60
    summary, [first, second] = play(
        scripted(f"{misdeed} g8f6", protocol, hangSeconds=patience), games=2, maximumPlies=2
    )
    assert (first.outcome.result, first.outcome.reason, first.termination) == ("0-1", reason, termination)
    assert second.uci_moves == ["g1f3", "g8f6"]
    assert summary.forfeits == {"x": {reason: 1}}
    assert f"game 1, x - y: 0-1, {reason} (x: " in caplog.text
    [log] = Path("s.logs").iterdir()
    assert f"see {log}" in caplog.text
    assert ("> go" if misdeed != "babble" else "< info string") in log.read_text().partition("== y")[0]


@pytest.mark.parametrize(
    ("protocol", "answer", "expected"),
    [
        ("uci", "thinking... bestmove {move}", (None, None, 0, 0)),
        ("uci", "info string bestmove a2a3 score cp 1\nno bestmove yet\nbestmove\t{move}", (None, None, 0, 0)),
        ("uci", "info pv {move} nodes 9 score cp +12 depth 3\rbestmove {move}", (12, None, 3, 9)),
        ("uci", "info depth 4\ninfo score mate -2 wdl 0 0 1000\ninfo depth 5\nbestmove {move}", (-31996, -2, 4, 0)),
        ("uci", "info depth 4 score cp 5\ninfo depth 5 score cp 90 lowerbound\nbestmove {move}", (5, None, 4, 0)),
        (
            "uci",
            "info depth 1 score cp 1 nodes 2 pv\ninfo depth 2 score cp 3 nodes 4 pv\n"
            "info depth 2 score cp -9 nodes 5 multipv 2\ninfo depth 3 score cp 7 nodes 6 upperbound\nbestmove {move}",
            (3, None, 2, 6),
        ),
        ("xboard", "1. ... {move}\nMy move is : {move}", (None, None, 0, 0)),
        ("xboard", "My move is : {move}", (None, None, 0, 0)),
        ("xboard", "Illegal move: st 30\n# move a2a3\n3& 100002 0.5 70 e4\nmove {move}", (31997, 2, 3, 70)),
        ("xboard", "offer draw\n2 10 0 5 e4\n3 80 0 9 e4!\nmove {move}", (10, None, 2, 9)),
    ],
)
def test_every_form_of_answer_is_read_and_standard_error_is_not(protocol, answer, expected):
    quirks = {"answer": answer, "stderr": "bestmove a2a3 ... "}
    _, [record] = play(scripted(SHUFFLE, protocol, quirks=quirks), maximumPlies=3)
    assert record.uci_moves == ["g1f3", "g8f6", "f3g1"]
    assert record.moves[0][1:5] == expected


def test_a_level_within_a_period_gives_the_moves_that_are_left_of_it():
    Path("o.pgn").write_text("1. Nf3 Nf6 2. Nc3 Nc6 3. a3 a6 *")
    moves = "- - - - - - b2b3 b7b6 g2g3 g7g6 h2h3 h7h6"
    keys = {"searchOptions": {"timeControl": "2/600:3/60"}, "maximumPlies": 11}
    play(scripted(moves, "xboard", log="log"), scripted(moves), batch={"openings": {"file": "o.pgn"}}, **keys)
    told = [line.split()[1] for line in heard() if line.startswith(("level", "usermove a7", "usermove g7"))]
    assert told[-5:] == ["2", "a7a6", "2", "g7g6", "3"]


def test_a_log_holds_no_escapes_and_replaces_no_other():
    Path("s.logs").mkdir()
    Path("s.logs/main-game-1.log").write_text("earlier")
    play(scripted("crash", quirks={"stderr": "\x1b]0;title\x07"}), scripted("crash"))
    assert Path("s.logs/main-game-1.log").read_text() == "earlier"
    assert "! \\x1b]0;title\\x07" in Path("s.logs/main-game-1-2.log").read_text()


def test_the_openings_moves_count_towards_the_period_as_an_xboard_program_counts_them():
    Path("o.pgn").write_text("1. Nf3 Nf6 2. Nc3 *")
    moves, keys = "- - - b8c6 a2a3 a7a6 h2h3", {"searchOptions": {"timeControl": "3/100"}, "maximumPlies": 7}
    players = scripted(moves, "xboard", log="log"), scripted(moves, log="log")
    play(*players, batch={"openings": {"file": "o.pgn"}}, **keys)
    assert heard().index("level 3 1:40 0") < heard().index("usermove g1f3")
    assert [round(int(line[5:]), -4) for line in heard() if line.startswith("time ")] == [10_000, 20_000]
    assert [line[-1] for line in heard() if "movestogo" in line] == ["2", "1"]


def test_a_program_without_setboard_gets_edit_where_that_can_say_the_position():
    entry = scripted("- e8d8", "xboard", log="log")
    play(scripted("-"), entry, batch={"openings": {"fen": "4k3/8/8/8/8/8/8/R3K3 b Q - 0 1"}}, maximumPlies=1)
    assert " usermove a2a3 edit # Ra1 Ke1 c Ke8 . " in " ".join(heard())
    Path("s.tabiya").unlink()
    with pytest.raises(tabiya.InputError, match="edit cannot give the castling rights"):
        play(entry, batch={"openings": {"fen": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"}})


def test_a_uci_program_ponders_on_the_move_that_it_expects():
    entry = scripted(SHUFFLE, log="log", ponder=True, quirks={"answer": "bestmove {move} ponder g8f6"})
    keys = {"searchOptions": {"timeControl": "600"}, "maximumPlies": 4}
    for answer, expected in (("g8f6", ["go", "go ponder", "ponderhit"]), ("b8c6", ["go", "go ponder", "stop", "go"])):
        _, [record] = play(entry, scripted(f"- {answer} - a7a6"), **keys)
        assert record.uci_moves == ["g1f3", answer, "f3g1", "a7a6"]
        said = [line.partition(" wtime")[0] for line in heard() if line.startswith(("go", "stop", "ponderhit"))]
        assert said == expected + ["go ponder", "stop"] * (answer == "b8c6")
        Path("s.tabiya").unlink()
        Path("log").unlink()


@pytest.mark.skipif(sys.platform == "win32", reason="the script selects on a pipe")
@pytest.mark.parametrize("answer", ["g8f6", "b8c6"])
def test_a_program_is_not_interrupted_before_it_has_begun_to_ponder(monkeypatch, answer):
    monkeypatch.setattr("tabiya.players.outside.uci._SECONDS_TO_BEGIN_PONDERING", 60)
    entry = scripted(SHUFFLE, ponder=True, quirks={"answer": "bestmove {move} ponder g8f6", "isSlowToPonder": True})
    _, [record] = play(entry, scripted(f"- {answer}"), searchOptions={"timeControl": "600"}, maximumPlies=3)
    assert record.uci_moves == ["g1f3", answer, "f3g1"]


def test_edit_is_not_trusted_with_xiangqi():
    entry = scripted("-", "xboard", features='variants="xiangqi"')
    with pytest.raises(tabiya.InputError, match="no setboard, so at xiangqi"):
        play(entry, batch={"openings": {"fen": RED_TO_MOVE}}, game="xiangqi")


def test_an_xboard_program_that_ponders_keeps_playing_its_side():
    _, [record] = play(scripted(SHUFFLE, "xboard", log="log", ponder=True), searchOptions={"timeControl": "600"})
    assert (record.outcome.reason, "hard" in heard(), heard().count("go")) == ("repetition", True, 1)


@pytest.mark.parametrize(("restart", "starts"), [(False, 2), (True, 4)])
def test_restarting_between_games(restart, starts):
    play(scripted(SHUFFLE, log="log", restart=restart), games=3, maximumPlies=2)
    assert heard().count("uci") == starts  # One is the trial before the batch.


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_affinity_reaches_the_programs(monkeypatch):
    monkeypatch.setattr(batches, "open_pool", lambda *_: LocalPool("chess", 1))
    entry, lowest = (
        scripted(SHUFFLE, quirks={"answer": "info score cp {cpus}\nbestmove {move}"}),
        min(os.sched_getaffinity(0)),
    )
    _, [record] = play(entry, batch={"affinity": [lowest]}, maximumPlies=1)
    assert record.moves[0].centipawns == lowest


@pytest.mark.parametrize("protocol", ["uci", "xboard"])
def test_scores_that_are_always_whites_are_turned_round(protocol):
    entry = scripted("g1f3:25 g8f6:25", protocol, whitePov=True)
    _, [record] = play(entry, entry, maximumPlies=2)
    assert [move.centipawns for move in record.moves] == [25, -25]


def test_start_lines_follow_the_options_and_need_consent():
    play(scripted(SHUFFLE, log="log", options={"Hash": 2}, startLines=["book off"]), maximumPlies=1)
    assert heard()[:4] == ["uci", "setoption name Hash value 2", "book off", "ucinewgame"]
    with pytest.raises(tabiya.InputError, match=r'and sends it \["book off"\]'):
        tabiya.resume("s.tabiya", games=2)


def test_an_xboard_program_gets_whole_seconds_and_is_hurried_at_the_fraction():
    limits = {"timeControl": {"mode": "fixed", "seconds": 0.01}}
    _, [record] = play(
        scripted("g1f3", "xboard", log="log", quirks={"waitFor": "?"}, searchOptions=limits), maximumPlies=1
    )
    assert (record.uci_moves, "st 1" in heard()) == (["g1f3"], True)


def test_xboard_features_that_would_not_be_honoured_are_rejected():
    play(scripted(SHUFFLE, "xboard", log="log", features="sigint=1 highlight=1 san=1"), maximumPlies=1)
    assert {"rejected sigint", "rejected highlight", "accepted san"} <= set(heard())


def test_an_unregistered_program_is_answered():
    play(scripted(SHUFFLE, log="log", quirks={"afterGreeting": "registration error"}), maximumPlies=1)
    assert "register later" in heard()


def test_resigning_is_no_forfeit():
    summary, [record] = play(scripted("resign", "xboard"))
    assert (record.outcome.result, record.outcome.reason, summary.forfeits) == ("0-1", "resignation", {})


@pytest.mark.parametrize(("fen", "result"), [(None, "0-1"), ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "1/2-1/2")])
def test_running_out_of_time_loses_unless_the_opponent_cannot_win(fen, result):
    _, [record] = play(scripted("hang", searchOptions={"timeControl": "0.05"}), batch={"openings": {"fen": fen}})
    assert (record.outcome.result, record.termination) == (result, "time forfeit")


def test_a_slow_start_costs_no_time_and_a_scripts_children_end_with_it():
    entry = scripted("hang", log="log", searchOptions={"timeControl": "0.3"})
    entry["command"] = ["sh", "-c", 'sleep 0.5; "$@"; :', "sh", *entry["command"]]
    entry["command"][-2] = marker = f"marker-{os.getpid()}"
    play(entry)
    assert any(line.startswith("go wtime 300 ") for line in heard())
    family = [each for each in psutil.process_iter(["cmdline"]) if marker in (each.info["cmdline"] or ())]
    assert not psutil.wait_procs(family, timeout=10)[1]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"command": "no-such-engine"}, "no-such-engine: No such file"),
        (
            {"command": [sys.executable, "-IS", "-c", "raise SystemExit('no licence')"]},
            "status 1. Its last words: 'no licence'",
        ),
        ({"command": "sleep 60", "startSeconds": 0.2}, "not ready after 0.2 s"),
        ({"command": "engine 'unclosed"}, "No closing quotation"),
        (scripted("-", options={"Hush": 1}), "did you mean 'Hash'"),
        (scripted("-", options={"Hash": 65}), "from 1 to 64"),
        (scripted("-", options={"Own Book": "perhaps"}), "true or false"),
        (scripted("-", options={"Hash": 1.5}), "a whole number"),
        (
            scripted("-", quirks={"declare": [STYLE]}, options={"Style": "wild"}),
            "takes Very Solid or Risky",
        ),
        (scripted("-", quirks={"declare": [CLEAR]}, options={"Clear": 7}), "true or false"),
        (scripted("-", "xboard", features='option="Pace -slider 1 0 9"', options={"Pace": 10}), "from 0 to 9"),
        (scripted("-", "xboard", features='option="Way -combo *a /// b"', options={"Way": "c"}), "takes a or b"),
        (scripted("-", options={"Hash": "1\nquit"}), "line break"),
        (scripted("-", "xboard", searchOptions={"nodes": 5}), "needs the nps feature"),
        (scripted("-", startLines=["a\nb"]), "line break"),
        (scripted("-", quirks={"afterGreeting": "copyprotection error"}), "copy protection"),
        (scripted("-", "ucci"), "not a protocol for chess"),
    ],
)
def test_an_engine_that_cannot_start_stops_the_run_before_any_game(entry, message):
    with pytest.raises(tabiya.InputError, match=message):
        play(entry)
    assert not Path("s.tabiya").exists()


def test_resuming_needs_consent_and_inspecting_starts_nothing():
    play(scripted(SHUFFLE, log="log"))
    Path("log").unlink()
    shown = []
    assert tabiya.status("s.tabiya").finished
    with pytest.raises(tabiya.InputError, match=r"(?s)x starts the program: .*scripted_engine\.py.*trust=True"):
        tabiya.resume("s.tabiya", games=2)
    with pytest.raises(tabiya.InputError, match="needs your consent"):
        tabiya.resume("s.tabiya", games=2, trust=shown.extend)
    assert (len(shown), Path("log").exists(), tabiya.status("s.tabiya").finished) == (2, False, True)
    assert tabiya.resume("s.tabiya", games=2, trust=True).games == 2


def test_run_trusts_only_the_programs_in_its_own_configuration():
    entry = scripted(SHUFFLE)
    play(entry)
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute("UPDATE batches SET games = 2")
    assert play(entry)[0].games == 2
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute("UPDATE batches SET games = 3")
        database.execute("""UPDATE players SET program = '{"command": "touch ran"}' WHERE name = 'x'""")
    with pytest.raises(tabiya.InputError, match="x starts the program: touch ran"):
        play(entry)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("game", "command", "entry"),
    [
        ("chess", "glaurung", {"options": {"Threads": 1, "OwnBook": False}}),
        ("chess", "gnuchess --xboard", {"protocol": "xboard", "startSeconds": 30}),
        ("chess", "toga2", {"options": {"OwnBook": False}, "searchOptions": {"nodes": 10}}),
        ("chess", "phalanx -b- -l-", {"protocol": "xboard"}),
        ("chess", "hoichess -x", {"protocol": "xboard"}),
        ("chess", "hoichess -x", {"protocol": "xboard", "searchOptions": {"timeControl": BRIEF}}),
        ("xiangqi", "fairy-stockfish", {}),
        ("xiangqi", "fairy-stockfish", {"protocol": "ucci"}),
        ("xiangqi", "sjaakii", {"protocol": "xboard"}),
        ("xiangqi", "hoixiangqi", {"protocol": "xboard"}),
        ("xiangqi", "maxqi 22 /usr/share/games/fairymax/qmax.ini", {"protocol": "xboard"}),
    ],
)
def test_real_engines(game, command, entry):
    if not shutil.which(name := command.split()[0], path=f"{os.environ['PATH']}:/usr/games"):
        pytest.skip(f"{name} is not installed")
    keys = {"game": game, "searchOptions": {"searchDepth": 2}, "maximumPlies": 12}
    summary, records = play({"command": command, **entry}, {}, games=2, batch={"openings": {"randomPlies": 4}}, **keys)
    assert not summary.forfeits
    assert all(len(record.moves) == 8 or record.outcome.reason == "checkmate" for record in records)
