"""SPSA on an outside program's options, and OpenBench's forms."""

from pathlib import Path

import pytest

import tabiya
from tabiya.tuning.spsa.openbench import OpenBenchSpsa
from tabiya.tuning.spsa.programs import with_options_spelt_out
from tabiya.tuning.spsa.steps import Spsa
from tests.experiments.helpers import InlinePool, inline, scripted, small_config  # noqa: F401

DECLARED = ["option name Lmr[0] type string default 0.75", "option name Margin type spin default 50 min 0 max 200"]
LIST = "Lmr[0], float, 0.8, 0.5, 2.0, 0.1, 0.004\n\nmargin, int, 60.0, 10.0, 90.0, 4.0, 0.002\n"


def config_of(listed=None, parameters=None, options=None, **spsa):
    if listed is not None:
        Path("list.txt").write_bytes(listed.encode())
        spsa["parameterFile"] = "list.txt"
    engine = scripted("g1f3 g8f6", quirks={"declare": DECLARED}, options=options or {})
    tuning = {"method": "spsa", "spsa": spsa, "confirm": {"games": 2}} | (
        {"parameters": parameters} if parameters else {}
    )
    return small_config({"openings": {"randomPlies": 0}}, engine=engine, tuning=tuning, maximumPlies=2)


def tuned_numbers(config):
    parameters = Spsa.of(with_options_spelt_out(config)).parameters
    return sorted(
        (each.path.removeprefix("engine.options."), each.value, each.is_integer, each.minimum, each.maximum)
        for each in parameters
    )


def test_ranges_come_from_the_file_then_the_list_then_the_program():
    assert tuned_numbers(config_of(parameters=["engine.options.margin"])) == [("Margin", 50, True, 0, 200)]
    prefixed = config_of(parameters=["engine.options"], options={"Hash": 2, "margin": 7})
    assert tuned_numbers(prefixed) == [("Margin", 7, True, 0, 200)]
    assert tuned_numbers(config_of(LIST, options={"Margin": 70}, ranges={"Margin": {"maximum": 99}})) == [
        ("Lmr[0]", 0.8, False, 0.5, 2),
        ("Margin", 70, True, 10, 99),
    ]


@pytest.mark.parametrize(
    "listed",
    [
        "\ufeff# Mine\r\nLmr[0],\tFloat,\t0.8,\t.5,\t2,\t0.1,\t4e-3\r\nMargin,int,60,10,90,4,0.002,,\r\n,,\r\n",
        LIST.replace(", ", "\t"),
        LIST.replace(",", ";").replace(".", ","),
        LIST.replace(" float,", "").replace(" int,", ""),
    ],
)
def test_the_list_as_spreadsheets_and_fishtest_write_it(listed):
    assert tuned_numbers(config_of(listed)) == [("Lmr[0]", 0.8, False, 0.5, 2), ("Margin", 60, True, 10, 90)]


def test_a_forfeit_in_an_iteration_leaves_a_log_and_the_report_names_the_program(monkeypatch, caplog):
    monkeypatch.setattr("tabiya.tuning.tune.open_pool", lambda *_: InlinePool())
    tuning = {"method": "spsa", "parameters": ["engine.options.Hash"], "spsa": {"iterations": 1, "pairs": 1}}
    tabiya.tune(small_config({}, engine=scripted("crash"), tuning=tuning | {"confirm": None}), None, "t.tabiya")
    assert f"see {Path('t.logs', 'spsa-game-2.log')}" in caplog.text
    assert "> setoption name Hash value" in Path("t.logs", "spsa-game-2.log").read_text()
    tabiya.report("t.tabiya", "t.html")
    assert "engine: Scripted 1, " in Path("t.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("k", "integer_c"), [(1, 0.3 * 1000**0.101), (1000, 0.5)])
def test_openbenchs_schedule(k, integer_c):
    config = config_of(LIST.replace("4.0, 0.002", "0.3, 0.002"), schedule="openBench", iterations=1000)
    spsa = OpenBenchSpsa.of(with_options_spelt_out(config))
    c, offsets = 0.1 * (1000 / k) ** 0.101, spsa.offsets(1, k - 1)
    r = 0.004 * 0.1**2 * (1100 / (100 + k)) ** 0.602 / c**2
    assert list(map(abs, offsets)) == pytest.approx([c, integer_c])
    assert spsa.step(1, k - 1, [1.0, 60], 3)[0] == pytest.approx(1 + r * offsets[0] * 3)


def test_a_tuning_writes_a_configuration_and_openbenchs_result(monkeypatch):
    monkeypatch.setattr("tabiya.tuning.tune.open_pool", lambda *_: InlinePool())
    config = config_of(LIST, schedule="openBench", iterations=1, pairs=1)
    assert tabiya.tune(config, "out.yaml", "t.tabiya").confirmation.draws == 2
    assert tabiya.load_config("out.yaml").engine.options == {"Lmr[0]": 0.8, "Margin": 60}
    assert Path("out.openbench.txt").read_text() == "Lmr[0], 0.8\nMargin, 60\n"
    with pytest.raises(tabiya.InputError, match=r"engine\.options\.Margin: was 60, is now 61"):
        tabiya.tune(
            config_of(LIST.replace("60.0", "61"), schedule="openBench", iterations=1, pairs=1), None, "t.tabiya"
        )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "name the options to tune"),
        ({"parameters": ["searchOptions"]}, "is Tabiya's own"),
        ({"parameters": ["engine.options.Margn"]}, "did you mean 'Margin'"),
        ({"parameters": ["engine.options.Own Book"]}, "only numbers"),
        ({"parameters": ["engine.options.Lmr[0]"]}, "declares no range"),
        ({"ranges": {"Margin": {"maximum": 201}}}, "from 0 to 200"),
        ({"ranges": {"Margin": {"rate": 1}}}, "needs `schedule: openBench`"),
        ({"listed": "Margin, int, 5, 0, 9, 1"}, "list.txt, line 1: expected name, int or float"),
        ({"listed": "\nMargin, int, 50, 0, 9, 1, 1"}, "line 2: .* from the minimum to the maximum"),
        ({"listed": "Margin, int, 5, 0, inf, 1, 1"}, "line 1: maximum is 'inf', not a number"),
        ({"listed": LIST + "margin, int, 5, 0, 9, 1, 1"}, "line 4: .* listed twice"),
    ],
)
def test_mistakes_are_refused_before_a_session_is_made(keys, message):
    with pytest.raises(tabiya.InputError, match=message):
        tabiya.tune(config_of(**keys), None, "t.tabiya")
    assert not Path("t.tabiya").exists()


def test_a_list_may_hold_a_value_still_as_openbench_allows():
    listed = "Margin, int, 30, 10, 90, 0, 0.002\nHash, int, 2, 2, 2, 1, 0.002\n" * 2
    result = tabiya.tune(config_of(listed, schedule="openBench", iterations=2), None, "t.tabiya")
    assert result.config.engine.options == {"Margin": 30, "Hash": 2}
