from types import SimpleNamespace

import chess
import pytest

from tabiya.engine.clocks import game_budget
from tabiya.engine.limits import Limits
from tabiya.protocols.xboard import Xboard
from tabiya.protocols.xboard_limits import XboardLimits

MATE_IN_ONE = "setboard 6k1/8/6K1/8/8/8/8/R7 w - - 0 1"


@pytest.fixture
def xboard(connect):
    interface = connect(Xboard)
    interface.ask("xboard", "protover 2", "new", "easy", "ping 0", until="pong 0")
    return interface


def said(xboard, *commands):
    """All that these commands make the engine say."""
    return xboard.ask(*commands, "ping 99", until="pong 99")[:-1]


def test_level_cancels_st_and_time_is_in_centiseconds():
    limits = XboardLimits()
    limits.set_move_seconds("10")
    assert limits.limits(0, 0, 0).time.target == 10
    limits.set_level("0 0:30 0.5", 0)
    limits.set_time("2500")
    assert limits.limits(0, 0.02, 0) == Limits(time=game_budget(25, 0.5, None, 0.02))


def test_the_moves_of_a_level_count_from_when_it_came():
    limits = XboardLimits()
    limits.set_level("2 1+5 0", 10)
    assert limits.limits(11, 0, 0).time == game_budget(60, 0, 2, 0)
    limits.spend(10, 0, 11)
    assert limits.limits(13, 0, 0).time == game_budget(50, 0, 1, 0)
    limits.spend(10, 0, 13)
    assert limits.limits(15, 0, 0).time == game_budget(100, 0, 2, 0)


def test_sd_and_nps_last_until_new(xboard):
    said(xboard, "st 8", "nps 100", "sd 3", "go")
    said(xboard, "new", "st 0.05", "go")
    assert xboard.searches[0] == Limits(depth=3, nodes=800)
    assert (xboard.searches[1].depth, xboard.searches[1].nodes) == (None, None)


def test_a_repeated_level_does_not_reset_the_game(xboard):
    board = chess.Board()
    for move in ("a2a3", "h2h3"):
        board.push_uci(move)
        [reply] = said(xboard, "level 0 0:30 0.5", "sd 2", "time 2500", "otim 2800", f"usermove {move}")
        board.push_uci(reply.removeprefix("move "))
    assert said(xboard, "usermove a2a3") == ["Illegal move: a2a3"]
    assert said(xboard, "remove", "remove", "a2a3")[0].startswith("move ")


def test_mate_is_posted_played_and_announced(xboard):
    lines = said(xboard, "force", MATE_IN_ONE, "post", "sd 2", "go")
    assert lines[-3].split()[1] == "100001"
    assert lines[-2:] == ["move a1a8", "1-0 {checkmate}"]
    assert said(xboard, "force", "undo", "nopost", "go") == lines[-2:]


def test_a_draw_by_rule_is_claimed_with_the_move(xboard):
    lines = said(xboard, "force", "setboard 6k1/8/8/8/8/8/8/K6N w - - 99 80", "sd 1", "go")
    assert [line.split()[0] for line in lines] == ["offer", "move"]


def test_force_drops_the_search_and_move_now_ends_it(xboard):
    assert said(xboard, "st 1000", "go", "force") == []
    assert said(xboard, "go", "?")[0].startswith("move ")
    assert said(xboard, "force", "playother") == []
    assert said(xboard, "sd 1", "usermove a7a6")[0].startswith("move ")


@pytest.mark.parametrize("is_expected", [True, False])
def test_pondering(xboard, is_expected):
    board = chess.Board()
    board.push_uci(said(xboard, "hard", "sd 4", "go")[0].removeprefix("move "))
    hint = chess.Move.from_uci(said(xboard, "hint")[0].removeprefix("Hint: "))
    assert len(xboard.searches) == 2
    board.push(next(move for move in board.legal_moves if (move == hint) == is_expected))
    [reply] = said(xboard, f"usermove {board.peek()}")
    assert chess.Move.from_uci(reply.removeprefix("move ")) in board.legal_moves
    assert len(xboard.searches) == (3 if is_expected else 4)


def test_analysis_follows_the_position_and_never_moves(xboard):
    xboard.ask("force", MATE_IN_ONE, "analyze", until="1 100001 ")
    assert any(line.startswith("stat01: ") for line in said(xboard, "."))
    said(xboard, "exit")
    lines = xboard.ask("exclude all", "include a1a2", "analyze", until="2 ")
    assert lines[-1].split()[4] == "a1a2"
    lines = said(xboard, "usermove a1a2", "usermove @@@@", "undo", "undo", "exit")
    assert not any(line.startswith(("move", "Illegal", "Error")) for line in lines)
    assert said(xboard, "nopost", "sd 1", "go")[0] == "move a1a8"


def test_a_draw_is_accepted_only_when_worse(xboard):
    position = "setboard 6k1/pppp4/8/8/8/8/PPPP4/1Q4K1 {} - - 0 1"
    said(xboard, "force", position.format("w"), "sd 2", "go")
    assert said(xboard, "draw") == []
    said(xboard, "force", position.format("b"), "go")
    assert said(xboard, "draw") == ["offer draw"]


def test_the_book_is_shown_and_can_be_switched_off(connect):
    xboard = connect(Xboard, overrides={"ioOptions.pgnOptions": [{"databaseFilePath": "openings.pgn"}]})
    *moves, last = said(xboard, "new", "easy", "bk")
    assert last == ""
    assert any(line.startswith(" e2e4 ") for line in moves)
    said(xboard, "sd 1", "go")
    assert xboard.searches == []
    said(xboard, "new", "option OwnBook=0", "memory 2", "cores 1", "sd 1", "go")
    assert xboard.searches == [Limits(depth=1)]
    assert xboard.dialogue.thinker.engine.config.search_options.transpositions.megabytes == 2


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("hello", "Error (unknown command): hello"),
        ("level 40", "Error (expected level MOVES MINUTES[:SECONDS] INCREMENT): level 40"),
        ("sd nan", "Error (a number is needed): sd nan"),
        ("undo", "Error (no move to take back): undo"),
        ("variant atomic", "Error (Tabiya plays normal, fischerandom and xiangqi, not atomic): variant atomic"),
        ("e2e5", "Illegal move: e2e5"),
    ],
)
def test_errors(xboard, command, expected):
    assert said(xboard, command) == [expected]


def test_an_illegal_position_refuses_moves_until_the_next(xboard):
    lines = said(xboard, "setboard 8/8/8/8/8/8/8/8 w - - 0 1", "usermove e2e4", "go")
    assert lines[0].startswith("tellusererror Illegal position")
    assert lines[1:] == ["Illegal move: e2e4", "Error (illegal position): go"]
    assert said(xboard, "new", "force", "usermove e2e4") == []


def thinking(xboard, *commands):
    """The depth, score, time and nodes of each line before the engine's next move."""
    lines = xboard.ask("post", *commands, until="move ")
    return [list(map(int, line.split()[:4])) for line in lines if line[0].isdigit()]


def test_an_evaluation_stays_below_the_mates(xboard):
    commands = "option evaluationOptions.pawnCentipawns=10000", "setboard 4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "sd 2"
    assert thinking(xboard, *commands, "go")[-1][1] == 31000


def test_too_much_memory_is_refused(xboard, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=512 << 20))
    refusal = "Error (a table of 1,024 MB does not fit in this machine's 512 MB): memory 1024"
    assert said(xboard, "memory 1024") == [refusal]


@pytest.mark.parametrize("cores", [1, 2])
def test_soft_nodes_end_a_move_and_a_pondering(xboard, cores):
    nodes = [
        line[3] for line in thinking(xboard, "option searchOptions.softNodes=3000", f"cores {cores}", "hard", "go")
    ]
    assert max(nodes[:-2], default=0) < 3000 <= nodes[-2]
    # A second thread may use up the nodes within the first iteration, which leaves no reply to ponder on.
    if cores == 1:
        expected = xboard.ask("hint", until="Hint: ")[-1].split()[1]
        assert thinking(xboard, f"usermove {expected}")[-1][3] >= 3000
        assert xboard.searches[:2] == [Limits(soft_nodes=3000)] * 2


def test_the_handshake_ends_only_when_the_engine_can_play(connect):
    xboard = connect(Xboard)
    xboard.ask("protover 2", until="feature done=1")
    assert not xboard.dialogue.thinker.is_loading
