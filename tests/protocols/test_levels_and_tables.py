import os

import pytest

from tabiya.protocols.uci import Uci
from tabiya.protocols.xboard import Xboard
from tests.engine.invented_tables import write_undecodable_table
from tests.support import syzygy_folders

ENDING = "8/8/8/3k4/3r4/8/8/KQ6 w - - 0 1"


def last_info(interface, *commands):
    return interface.ask(*commands, until="bestmove")[-2]


@pytest.mark.parametrize(("greeting", "option"), [("uci", "name Skill Level value 2"), ("ucci", "skilllevel 2")])
def test_skill_level_weakens_play(connect, greeting, option):
    interface = connect(Uci)
    offered = interface.ask(greeting, until=f"{greeting}ok")
    assert any(line.lower().replace(" ", "").endswith("skillleveltypespindefault20min1max20") for line in offered)
    assert any("SyzygyPath" in line for line in offered) == (greeting == "uci")
    interface.send("setoption name OwnBook value false")
    assert last_info(interface, f"setoption {option}", "go depth 4").startswith("info depth 1 ")


def test_analysis_is_at_full_strength(connect):
    uci = connect(Uci)
    uci.send("setoption name Skill Level value 1", "setoption name UCI_AnalyseMode value true")
    assert last_info(uci, "go depth 4").startswith("info depth 4 ")


def test_xboard_plays_at_a_level_and_analyses_without(connect):
    xboard = connect(Xboard)
    assert 'feature option="SkillLevel -spin 20 1 20"' in xboard.ask("protover 2", until="feature done=1")
    assert xboard.ask("option SkillLevel=1", "new", "post", "sd 4", "go", until="move")[-2].startswith("1 ")
    assert xboard.ask("analyze", until="4 ")[-2].startswith("3 ")


def test_syzygy_path_switches_the_tables_on_and_off(connect, tmp_path):
    uci = connect(Uci)
    uci.send("setoption name SyzygyProbeDepth value 2", f"position fen {ENDING}")
    assert "tbhits" not in last_info(uci, "go depth 2")
    said = uci.ask(f"setoption name SyzygyPath value {os.pathsep.join(syzygy_folders())}", until="info string")
    assert said == ["info string found Syzygy tables for 35 endings of up to 4 men"]
    assert uci.dialogue.options.config.search_options.syzygy.minimum_depth == 2
    assert "is not a folder" in uci.ask(f"setoption name SyzygyPath value {tmp_path / 'no'}", until="info string")[0]
    line = last_info(uci, "go wtime 60000 btime 60000 depth 2")
    assert "score cp 31000" in line
    assert " tbhits " in line
    assert "tbhits" not in last_info(uci, "setoption name SyzygyProbeLimit value 3", "go depth 1")
    uci.send("setoption name SyzygyProbeLimit value 4", "setoption name SyzygyPath value <empty>")
    assert "tbhits" not in last_info(uci, "go depth 2")


def test_egtpath_gives_xboard_the_tables_and_leaves_xiangqi_alone(connect):
    xboard = connect(Xboard)
    assert any('egt="syzygy"' in line for line in xboard.ask("protover 2", until="feature done=1"))
    xboard.send("egtpath gaviota elsewhere", f"egtpath syzygy {os.pathsep.join(syzygy_folders())}")
    said = xboard.ask("new", "force", f"setboard {ENDING}", "post", "sd 2", "go", until="move")
    _, score, *_, hits = said[-2].partition("\t")[0].split()
    assert (score, int(hits) > 0) == ("31000", True)
    assert len(xboard.ask("new", "variant xiangqi", "nopost", "sd 1", "go", until="move")) == 1


def test_a_table_found_damaged_in_play_does_not_end_the_game(connect, tmp_path):
    write_undecodable_table(tmp_path / "KQvKR.rtbw")
    uci = connect(Uci)
    uci.send(f"setoption name SyzygyPath value {tmp_path}{os.pathsep}", "position fen 7k/8/8/3r4/8/1Q6/8/K7 w - - 0 1")
    assert uci.ask("go depth 4", until="bestmove")[-1].startswith("bestmove b3d5")


def test_the_tables_choose_the_move_when_the_clock_has_run_out(connect):
    uci = connect(Uci)
    uci.send(f"setoption name SyzygyPath value {os.pathsep.join(syzygy_folders())}", f"position fen {ENDING}")
    assert "score cp 31000" in last_info(uci, "go wtime 1 btime 1")
