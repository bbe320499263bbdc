import codecs
import json
import shutil

import chess
import pytest

import tabiya
from tabiya import Engine, InputError, Limits, load_config, with_overrides
from tabiya.cli.app import main
from tabiya.engine.custom import compile_criteria
from tabiya.engine.resources import Resources
from tests.support import ROOT
from tests.tuning.support import random_fens

KEY = "evaluationOptions.customCriteria.mine"
HEAD = "from tabiya.bitboards.chess import *\nTABLE = [1, 2, 3]\ndef mine(position, side):\n"
TWO_FREE_ROOKS = "r3k3/p7/8/8/8/8/1P6/R2RK3 w - - 0 1"
PAWNS_UP = "4k2r/8/8/8/8/8/PP6/4K3 w - - 0 1"


def config_of(folder, body, **overrides):
    (folder / "mine.py").write_text(HEAD + "".join(f"    {line}\n" for line in body.split("\n")))
    return load_config("classic", {f"{KEY}.filePath": str(folder / "mine.py"), **overrides})


@pytest.fixture(scope="module")
def rooks():
    entry = {
        "filePath": str(ROOT / "config" / "examples" / "criteria.py"),
        "function": "free_rooks",
        "middleGame": 30,
        "endGame": 30,
    }
    return load_config("classic", {KEY: entry, "randomSeed": 1, "searchOptions.nodes": 200, "maximumPlies": 60})


def test_it_is_weighted_and_explained(rooks):
    board = chess.Board(TWO_FREE_ROOKS)
    whole, half = (Engine(with_overrides(rooks, {f"{KEY}.weight": weight})).evaluate(board) for weight in (1, 0.5))
    assert whole.criteria["mine"].centipawns == pytest.approx(60, abs=0.1)
    assert half.criteria["mine"].centipawns == pytest.approx(30, abs=0.1)
    assert whole.centipawns - half.centipawns == pytest.approx(30, abs=0.1)
    assert Engine(rooks).evaluate(board.mirror()).centipawns == pytest.approx(whole.centipawns)


def test_it_steers_the_search(rooks):
    board = chess.Board("6k1/pppp1ppp/8/8/8/8/PPPP1PPP/R5K1 w - - 0 1")
    moves = [
        Engine(with_overrides(rooks, {f"{KEY}.endGame": value, f"{KEY}.middleGame": value}))
        .search(board, Limits(1))
        .move
        for value in (90, -90)
    ]
    assert moves[0].uci() == "a1e1" != moves[1].uci()


def test_the_analysis_commands_count_it(capsys):
    def output(command, *arguments):
        assert main([command, "custom-criterion", *arguments]) == 0
        return json.loads(capsys.readouterr().out)

    # 1. e3 opens five squares to the bishop and one to the knight, at 4 centipawns each.
    explained = output("eval", "--moves", "e3", "--json")
    assert explained["centipawns"] == pytest.approx(-24, abs=0.1)
    children = output("tree", "--depth", "1", "--format", "json")["children"]
    fitness = {child["move"]: child["fitness"] for child in children}
    assert fitness["e2e3"] == pytest.approx(-explained["fitness"])
    assert output("analyse", "--depth", "1", "--json")["centipawns"] == pytest.approx(24, abs=0.1)


def test_a_file_saved_on_windows_in_a_folder_with_spaces_gives_the_right_line(tmp_path):
    (folder := tmp_path / "my (new) ideas").mkdir()
    config = config_of(folder, "")
    text = f"{HEAD}\t# Größe\n\treturn position.side"
    (folder / "mine.py").write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    with pytest.raises(InputError, match=r"mine\.py:5: a position has no field side"):
        Engine(config)


def test_it_compiles_once_for_each_text(rooks):
    sources = Resources.gather_criteria(rooks).sources
    first = compile_criteria(rooks, sources)
    assert compile_criteria(with_overrides(rooks, {f"{KEY}.weight": 0.3}), sources) == first
    assert compile_criteria(rooks, {"mine": "def free_rooks(position, side):\n    return 1"}) != first


def test_it_is_swept_by_workers_and_resumed_from_the_session_alone(rooks, tmp_path):
    copy, session = shutil.copy(ROOT / "config" / "examples" / "criteria.py", tmp_path), tmp_path / "sweep.tabiya"
    sweep = {f"{KEY}.middleGame": [30, -2000]}
    config = with_overrides(rooks, {f"{KEY}.filePath": copy, "batch": {"games": 2, "sweep": sweep}})
    tabiya.run(config, session, workers=1)
    (tmp_path / "criteria.py").unlink()
    with pytest.raises(InputError, match="trust=True"):
        tabiya.resume(session, games=6, workers=1)
    same, absurd = tabiya.resume(session, games=6, workers=1, trust=True).pairings
    assert same.pairs == (0, 0, 3, 0, 0)
    assert absurd.losses > absurd.wins


def test_it_is_tuned(rooks, tmp_path):
    engine, lines = Engine(rooks), []

    for fen in random_fens():
        if lead := engine.features(fen).counts[0]:
            lines.append(f"{fen} [{float(lead > 0)}]\n")
    (tmp_path / "data.epd").write_text("".join(lines))
    tuning = {"parameters": [f"{KEY}.middleGame"], "data": [str(tmp_path / "data.epd")], "confirm": None}
    tabiya.tune(
        with_overrides(rooks, {"tuning": tuning}), output=tmp_path / "tuned.yaml", session=tmp_path / "t.tabiya"
    )
    assert load_config(tmp_path / "tuned.yaml").evaluation_options.custom_criteria["mine"].middle_game > 45


def with_table(config, values, name="ranks"):
    entry = {"filePath": str(ROOT / "config" / "examples" / "criteria.py"), "function": "pawn_ranks"}
    key = f"evaluationOptions.customCriteria.{name}"
    return with_overrides(config, {key: entry | {"middleGame": values, "endGame": values}})


def test_tables_count_by_index_in_play_and_in_the_explanation(rooks):
    engine = Engine(with_table(with_table(rooks, [0, 1, 2, 4, 8, 16, 32, 0]), [100] * 8, "more"))
    board = chess.Board("4k3/p7/1P6/8/2P5/8/8/R3K3 w - - 0 1")
    explained = engine.evaluate(board)
    shares = [explained.criteria[name].centipawns for name in ("mine", "ranks", "more")]
    assert shares == pytest.approx([30, 16 + 4 - 1, 100])
    engine.core.set_board(board)
    played = engine.core.library.evaluate_position(engine.core.address) / engine.core.grain
    assert played == pytest.approx(explained.centipawns, abs=0.1)


def test_each_cell_of_a_table_is_tuned(tmp_path):
    config = with_table(load_config("classic"), [0] * 8)
    engine, lines = Engine(config), []
    for fen in random_fens():
        counts = engine.features(fen).counts[-8:]
        if lead := counts[2] - counts[3]:
            lines.append(f"{fen} [{float(lead > 0)}]\n")
    (tmp_path / "data.epd").write_text("".join(lines))
    tuning = {"parameters": ["evaluationOptions.customCriteria"], "data": [str(tmp_path / "data.epd")], "confirm": None}
    # These labels want neighbouring cells to differ, which the default smoothness resists.
    config = with_overrides(config, {"randomSeed": 1, "tuning": tuning | {"texel": {"smoothness": 0}}})
    tabiya.tune(config, output=tmp_path / "new.yaml", session=tmp_path / "t.tabiya")
    fitted = load_config(tmp_path / "new.yaml").evaluation_options.custom_criteria["ranks"].middle_game
    assert fitted[2] > 10 > -10 > fitted[3]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"endGame": 1}, "two numbers, or two lists of one length"),
        ({"endGame": [1] * 97}, "at most 96 items"),
        ({"endGame.3": 3001}, r"endGame.3.*from -3,000 to 3,000"),
        ({"function": "activity"}, r"activity must take three arguments, \(position, side, counts\)"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(changes, message):
    changes = {f"{KEY}.{key}": value for key, value in changes.items()}
    with pytest.raises(InputError, match=message):
        Engine(with_overrides(with_table(load_config("classic"), [0] * 8, "mine"), changes))


def test_a_tables_counts_are_limited_together(tmp_path):
    config = config_of(tmp_path, "", **{f"{KEY}.middleGame": [1, 1], f"{KEY}.endGame": [1, 1]})
    (tmp_path / "mine.py").write_text("def mine(position, side, counts):\n    counts[0], counts[1] = 300, -300")
    with pytest.raises(InputError, match=r"mine\.py:2: its counts add up to 600"):
        Engine(config).features(PAWNS_UP)


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("return popcount(men(position, side) & 0xFF00000000000000)", -2),
        ("return len(men(position, side) >> 60)", -2),
        ("return bool(pieces(position, side, PAWN))", 1),
        ("return sum(TABLE[rank_of(square)] for square in pieces(position, side, PAWN))", 4),
        (
            "hit = 0\nfor each in pieces(position, side, PAWN):\n    hit |= attacks(position, each)\nreturn len(hit)",
            3,
        ),
    ],
)
def test_ordinary_python_means_what_it_says(tmp_path, body, value):
    assert Engine(config_of(tmp_path, body)).features(PAWNS_UP).counts[0] == value


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return (", "4: '(' was never closed"),
        ("pass\nreturn pawns", "5: name 'pawns' is not defined"),
        ("return side / 2", "3: mine must always return a whole number, but can return a fraction"),
        ("if side:\n    return 1", "3: mine must always return a whole number, but can return None"),
        ("return men(position, side)", "3: mine must always return a whole number, but can return a chess bitboard"),
        ("position.side = 1\nreturn 0", "4: a position has no field side"),
        ("TABLE[0] = 1\nreturn 0", "4: a criterion cannot change"),
        ("return len(men(position, not side))", "4: men(position, side): side must be a whole number, not True or"),
        ("return len(men(position))", "4: men(position, side): missing a required argument: 'side'"),
        ("return len(bitboard('e4'))", "4: bitboard() makes constants"),
        ("import os\nreturn 0", "4: an import belongs at the top"),
        ("return mine(position, side)", "3: mine calls itself"),
    ],
)
def test_code_that_cannot_compile_is_named_by_file_and_line(tmp_path, body, message):
    with pytest.raises(InputError) as raised:
        Engine(config_of(tmp_path, body))
    assert str(raised.value).startswith(f"{tmp_path / 'mine.py'}:{message}")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nimport no_such_module", ":2: ModuleNotFoundError"),
        ("raise SystemExit(3)", ":1: SystemExit"),
        ("from tabiya.bitboards.chess import *\nA = bitboard('e9')", ":2: ValueError: there is no square 'e9'"),
        ("from tabiya.bitboards.chess import *\nA = bit(3)", ":2: TypeError: bit() works only inside a criterion"),
        ("def other(position, side): return 0", ": there is no function mine here, only other"),
        ("def mine(position): return 0", ":1: mine must take two arguments"),
        (
            "from tabiya.bitboards.xiangqi import *\ndef mine(position, side): return king_square(position, side)",
            ":2: king_square(position, side): position must be a xiangqi position, not a chess position",
        ),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, source, message):
    with pytest.raises(InputError) as raised:
        compile_criteria(config_of(tmp_path, ""), {"mine": source})
    assert str(raised.value).startswith(f"{tmp_path / 'mine.py'}{message}")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pawns = len(pieces(position, side, PAWN))\nreturn 8 // pawns", "5: integer division by zero"),
        ("return kind_at(position, king_square(position, side) + 8)", "4: kind_at(position, square): square must be"),
        ("return TABLE[side + 2]", "4: index is out of bounds"),
        ("while men(position, side):\n    pass\nreturn 0", "4: this loop has not ended"),
        ("return 501 * side", "4: it returned 501, but it must return a number from -500 to 500"),
    ],
)
def test_a_fault_while_searching_is_raised_with_its_line(tmp_path, capfd, body, message):
    engine = Engine(config_of(tmp_path, body, **{"searchOptions.threads": 2}))
    with pytest.raises(InputError) as raised:
        engine.search(chess.Board(PAWNS_UP), Limits(depth=3))
    assert str(raised.value).startswith(f"{tmp_path / 'mine.py'}:{message}")
    assert capfd.readouterr() == ("", "")


def test_a_fault_in_a_worker_stops_the_batch_and_scores_no_game(tmp_path):
    config = config_of(tmp_path, "return 1 // (len(occupied(position)) // 31)", **{"searchOptions.nodes": 200})
    with pytest.raises(InputError, match=r"mine\.py:4: integer division by zero"):
        tabiya.run(config, tmp_path / "run.tabiya", workers=1)
    assert tabiya.status(tmp_path / "run.tabiya").games == 0
