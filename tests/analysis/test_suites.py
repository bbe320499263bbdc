import pytest

ROOK = "7k/8/6K1/8/8/8/8/R7 w - -"
FURTHER = "7k/8/8/5K2/8/8/8/R7 w - -"
DOOMED = "7k/8/6K1/8/8/8/8/R7 b - -"


@pytest.fixture
def suite(tmp_path):
    def write(*lines):
        path = tmp_path / "suite.epd"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def test_every_demand_must_be_met(suite, answer):
    verdicts = {
        f"{ROOK} bm Ra8#;": True,
        f"{ROOK} ; bm Ra7 a1a8 ; id loose": True,
        f"{ROOK} bm Ra7;": False,
        f"{ROOK} am Ra7;": True,
        f"{ROOK} am Ra7 Ra8;": False,
        f"{FURTHER} dm 2;": True,
        f"{FURTHER} dm 3;": True,
        f"{FURTHER} dm 1;": False,
        f"{FURTHER} dm 2; bm Ra2;": False,
        f"{FURTHER} bm #2;": True,
        f"{FURTHER} bm #-2;": False,
        f"{DOOMED} bm #-1;": True,
        f"{DOOMED} dm 1;": False,
    }
    found = answer("suite", "classic", suite(*verdicts), "--nodes", 20_000)
    assert [position["solved"] for position in found["positions"]] == list(verdicts.values())
    assert (found["solved"], found["total"]) == (7, 13)
    assert [found["positions"][index]["found"]["depth"] for index in (0, 5)] == [1, 3]


def test_points_are_summed_by_theme(suite, answer, command):
    path = suite(
        f'{ROOK} bm Ra8; id "Mates.001"; c8 "10 3"; c9 "a1a8 a1a7";',
        f'{ROOK} bm Ra7; id "Mates.002"; c0 "Ra7=10, Ra8#=4";',
        f'{ROOK} id "Others.001"; c7 "Ra8 Ra2"; c8 "7 1";',
        f'{ROOK} bm Ra8; id "Others.002"; c0 "x=1 is a remark";',
    )
    found = answer("suite", "classic", path)
    assert (found["solved"], found["points"], found["maximumPoints"]) == (3, 21, 27)
    assert [(group["name"], group["points"]) for group in found["groups"]] == [("Mates", 14), ("Others", 7)]
    assert "Solved 3 of 4 (75.0%); 21 of 27 points (77.8%)" in command("suite", "classic", path).out


def test_answers_do_not_depend_on_workers_or_order(suite, answer):
    fens = [f"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/{back} w - - bm e4;" for back in ("RNBQKBNR", "R1BQKBNR", "RNBQKB1R")]
    runs = [answer("suite", "strong", suite(*fens, *fens), "--depth", 6, "--workers", workers) for workers in (1, 3)]
    alone, shared = ([(position["move"], position["nodes"]) for position in run["positions"]] for run in runs)
    assert alone == shared == alone[:3] * 2


def test_a_bad_line_is_skipped_with_its_number(suite, command):
    path = suite("# a comment", f"{ROOK} bm Rb8;", f"{ROOK} bm Ra8;", f"{ROOK} id x;", f"{ROOK} dm soon;", "nonsense")
    printed = command("suite", "classic", path)
    assert "Solved 1 of 1 (100.0%); lines skipped: 4" in printed.out
    for words in ["line 2: skipped: in 'bm', 'Rb8' is illegal", "line 4: skipped: it has no bm", "line 5", "line 6"]:
        assert words in printed.err
    assert "no usable test position (line 1" in command("suite", "classic", suite(ROOK), status=2).err


def test_misses_are_listed_as_plain_text(suite, command):
    path = suite(f'{ROOK} bm Ra7; id "[red]\x1b[2J";', f'{ROOK} bm Ra8; id "right";')
    normal = command("suite", "classic", path).out
    assert "[red]\\x1b[2J  missed  a1a8    mate 1  a1a7" in normal and "right" not in normal
    assert "right" in command("suite", "classic", path, "--verbosity", "Verbose").out
    assert command("suite", "classic", path, "--verbosity", "Silent").out.startswith("Solved 1 of 2")


def test_an_endless_search_is_refused(suite, command):
    arguments = ["suite", "classic", suite(f"{ROOK} bm Ra8;"), "--set", "searchOptions.timeControl=infinite"]
    assert "needs --depth" in command(*arguments, status=2).err
