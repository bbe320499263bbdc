import pytest


@pytest.mark.parametrize(
    ("written", "mode", "tag"),
    [
        ("10+0.1", "allTheMoves", "10+0.1"),
        ("300", "allTheMoves", "300"),
        ("40/1:30 + 2", "tournament", "40/90+2"),
        ("{moves: 40, seconds: 7200, nextMoves: 20, nextSeconds: 3600}", "tournament", "40/7200:20/3600"),
        ("{moves: 40, seconds: 7200, nextMoves: 0, nextSeconds: 900}", "tournament", "40/7200:900"),
        ("{mode: Fixed, seconds: 0.5}", "fixed", "1/0.5"),
        ("{mode: average, seconds: 0}", "average", "-"),
        ("equality", "equality", "-"),
        ("Infinite", "infinite", "-"),
    ],
)
def test_forms(load, written, mode, tag):
    control = load(f"searchOptions:\n  timeControl: {written}").search_options.time_control
    assert (control.mode, control.pgn_tag()) == (mode, tag)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("fast", "[moves/]seconds[+increment]"),
        ("true", "[moves/]seconds[+increment]"),
        ("0+1", "more than 0 seconds"),
        ("0/60", "is not allowed"),
        ("-5", "is not allowed"),
        ("{mode: fixed, increment: 1}", "increment has no meaning in mode fixed"),
        ("{mode: tournament}", "needs moves"),
    ],
)
def test_what_is_meaningless_is_refused(refusal, written, expected):
    message = refusal(f"searchOptions:\n  timeControl: {written}")
    assert message.startswith("my.yaml:2: searchOptions.timeControl")
    assert expected in message
