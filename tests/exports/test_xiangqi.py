import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.formats.pgn import read_games
from tabiya.games.xiangqi import GAME
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "games.tabiya"
    overrides = {"name": "象棋", "randomSeed": 1, "maximumPlies": 80, "searchOptions.nodes": 200, "batch.games": 2}
    tabiya.run(tabiya.load_config("xiangqi", overrides), path, workers=1)
    return path


@pytest.mark.parametrize(
    ("notation", "encoding", "sign"),
    [
        ("ICCS", "utf-8", "-E"),
        ("wxf", "gbk", "="),
        ("Chinese", "utf-8", "进"),
        ("Chinese", "gbk", "进"),
        ("Chinese", "big5", "進"),
    ],
)
def test_exported_games_read_back(session, tmp_path, capsysbinary, notation, encoding, sign):
    assert main(["export", str(session), "--notation", notation, "--encoding", encoding]) == 0
    written = capsysbinary.readouterr().out
    assert sign in written.decode(encoding)
    (tmp_path / "games.pgn").write_bytes(written)
    games = list(read_games(tmp_path / "games.pgn", GAME))
    with Session.read(session) as store:
        played = [game.record.uci_moves for game in StoredBatch(store).games()]
    assert [[move.uci() for move in game.board.move_stack] for game in games] == played
    assert (games[0].tags["Event"], games[0].tags["Format"].lower()) == ("象棋", notation.lower())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--notation SAN", "xiangqi has Coordinate, ICCS, WXF, Chinese, but not SAN"),
        ("--notation runes", "not 'runes'"),
        ("--notation WXF --format csv", "applies to pgn"),
    ],
)
def test_a_notation_that_does_not_apply_is_refused(session, capsys, flags, cause):
    assert main(["export", str(session), *flags.split()]) == 2
    assert cause in " ".join(capsys.readouterr().err.split())


def test_a_name_that_the_encoding_lacks_is_refused(tmp_path, capsys):
    config = tabiya.load_config("xiangqi", {"name": "车", "maximumPlies": 1, "searchOptions.nodes": 10})
    tabiya.run(config, tmp_path / "s.tabiya", workers=1)
    assert main(["export", str(tmp_path / "s.tabiya"), "--encoding", "big5"]) == 2
    assert "big5 has no '车'" in capsys.readouterr().err
