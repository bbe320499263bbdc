import pytest

from tabiya.terminal import views
from tabiya.terminal.commands import execute
from tabiya.terminal.notes import NoteKind

TWO_PEOPLE = {"play.humans": ["white", "black"]}


class Watch:
    """Time passes only when a test says so."""

    def __init__(self, controller):
        self.seconds = 0.0
        self._controller = controller
        controller.now = lambda: self.seconds

    def enter(self, line, after=0):
        self.seconds += after
        execute(self._controller, line)


def settle(controller):
    controller.tick()
    while controller.task:
        controller.task.wait(1)
        controller.tick()


def test_clocks_run_for_the_side_to_move_and_survive_a_restart(controller_of):
    controller = controller_of({**TWO_PEOPLE, "searchOptions.timeControl": "60+2"})
    watch = Watch(controller)
    watch.enter("e4", after=500)
    watch.enter("e5", after=10)
    watch.enter(":back", after=5)
    watch.enter(":last", after=500)
    assert views.clock_texts(controller) == {True: "0:00:57", False: "0:00:52"}
    controller.close()
    resumed = controller_of()
    Watch(resumed)
    assert views.clock_texts(resumed) == {True: "0:00:57", False: "0:00:52"} and resumed.record.humans == {True, False}


@pytest.mark.parametrize(
    ("fen", "result"), [("4k3/8/8/8/8/8/P7/4K3 w - - 0 1", "1-0"), ("4k3/p7/8/8/8/8/8/4K3 w - - 0 1", "1/2-1/2")]
)
def test_a_late_move_loses_on_time_unless_the_other_cannot_win(controller_of, fen, result):
    controller = controller_of({**TWO_PEOPLE, "searchOptions.timeControl": "60"}, fen)
    watch = Watch(controller)
    watch.enter("Kd1")
    watch.enter("Kd8", after=61)
    assert (controller.outcome.result, controller.outcome.reason, controller.cursor) == (result, "time", 1)


@pytest.mark.parametrize("limit", [{"searchOptions.timeControl": "60"}, {}])
def test_the_clocks_are_set_to_what_they_should_show(controller_of, limit):
    controller = controller_of({**TWO_PEOPLE, **limit})
    watch = Watch(controller)
    watch.enter("e4")
    watch.enter(":set clocks 1:02:03 45", after=7)
    assert views.clock_texts(controller) == {True: "1:02:03", False: "0:00:45"}


def test_the_engine_is_not_charged_for_a_slow_screen(controller_of):
    controller = controller_of({"searchOptions": {"timeControl": "600", "searchDepth": 1}})
    watch = Watch(controller)
    watch.enter("e4")
    controller.tick()
    assert controller.task.wait(300)
    watch.seconds += 1000
    controller.tick()
    assert controller.cursor == 2 and not controller.outcome


def test_a_new_time_control_starts_the_clocks_afresh(controller_of):
    controller = controller_of(TWO_PEOPLE)
    watch = Watch(controller)
    watch.enter("e4")
    watch.enter("e5", after=600)
    watch.enter(":set timeControl 60")
    watch.enter("d4", after=1)
    assert views.clock_texts(controller) == {True: "0:00:59", False: "0:01:00"} and not controller.outcome


@pytest.mark.parametrize("foreseen", [True, False])
def test_pondering_is_kept_when_its_guess_is_played(controller_of, monkeypatch, foreseen):
    controller = controller_of({"searchOptions.usePondering": True, "searchOptions.searchDepth": 3})
    execute(controller, "e4")
    settle(controller)
    assumed = controller.thinker.assumed
    assert views.thinking_lines(controller)["Pondering"] == f"on {controller.written(assumed)}"
    execute(controller, ":hint")
    assert controller.aside.text == f"Hint: {controller.written(assumed)}"

    engine, starts = controller.thinker.engine, []
    start = engine.start
    monkeypatch.setattr(engine, "start", lambda *given, **named: starts.append(given[2]) or start(*given, **named))
    execute(controller, next(move for move in controller.board.legal_moves if (move == assumed) == foreseen).uci())
    settle(controller)
    assert controller.cursor == 4 and starts.count(False) == (0 if foreseen else 1)


@pytest.mark.parametrize("threads", [1, 2])
def test_soft_nodes_end_a_move_and_a_pondering(controller_of, threads):
    controller = controller_of({"searchOptions": {"softNodes": 500, "usePondering": True, "threads": threads}})
    execute(controller, "e4")
    settle(controller)
    # A second thread may use up the nodes within the first iteration, which leaves no reply to ponder on.
    assert controller.thinker.assumed or threads > 1
    execute(controller, (controller.thinker.assumed or next(iter(controller.board.legal_moves))).uci())
    settle(controller)
    assert controller.cursor == 4
    for played in controller.record.moves[1::2]:
        assert played.nodes >= 500 and played.depth <= 5


def test_pondering_can_be_switched_off(controller_of):
    controller = controller_of({"searchOptions.usePondering": True})
    for line in (":set pondering off", "e4"):
        execute(controller, line)
    settle(controller)
    assert controller.cursor == 2 and controller.thinker.assumed is None


@pytest.mark.parametrize("plies", [1, 4])
def test_the_current_line_is_shown_to_the_set_depth(controller_of, monkeypatch, plies):
    controller = controller_of({"searchOptions.timeControl": "infinite", "play.currentLineDepth": plies})
    line = tuple(map(controller.game.move_from_uci, ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5"]))
    monkeypatch.setattr("tabiya.engine.running.RunningSearch.current_line", lambda _: line)
    execute(controller, ":go")
    controller.tick()
    assert views.thinking_lines(controller)["Current"].split() == ["e4", "e5", "Nf3", "Nc6"][:plies]


def test_a_replay_waits_for_its_pause(controller_of):
    controller = controller_of({**TWO_PEOPLE, "play.replayPause": 60})
    for line in ("e4", "e5", ":replay"):
        execute(controller, line)
    controller.tick()
    assert (controller.cursor, views.state_of(controller)) == (0, "Replaying...")
    execute(controller, ":now")
    controller.tick()
    assert controller.cursor == 1


def test_a_save_that_fails_is_reported_and_made_up_for(controller_of, saved):
    controller = controller_of(TWO_PEOPLE)
    session = controller.archive.open()
    session.query("PRAGMA query_only = ON")
    execute(controller, "e4")
    assert any(note.kind is NoteKind.ERROR and "not saved" in note.text for note in controller.take_notes())
    session.query("PRAGMA query_only = OFF")
    execute(controller, "e5")
    assert saved() == ["e2e4 e7e5"]
