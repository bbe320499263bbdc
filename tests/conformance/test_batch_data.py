import shutil

import pytest

import tabiya
from tabiya.play import syzygy
from tests.experiments.helpers import TWO_PLAYERS, inline, small_config, stored_games  # noqa: F401
from tests.support import public_data


@pytest.mark.parametrize("name", ["8moves_v3.pgn.zip", "UHO_4060_v4.every50th.epd"])
def test_match_books(name, caplog):
    openings = {"file": str(public_data(f"openings/{name}"))}
    summary = tabiya.run(small_config({"games": 20, "players": TWO_PLAYERS, "openings": openings}), "s.tabiya")
    assert summary.games == 20
    assert len({game.record.opening for game in stored_games("s.tabiya")}) == 10
    assert not caplog.text


@pytest.mark.parametrize("travels", [True, False])
@pytest.mark.parametrize(
    ("fen", "plies", "result"),
    [
        ("4k3/8/8/8/8/8/8/R3K3 b - - 0 1", 0, "1-0"),
        ("k7/8/8/8/8/8/P7/K7 w - - 0 1", 0, "1/2-1/2"),
        ("r3k3/8/8/8/8/8/Q7/7K b - - 9 9", 1, "0-1"),
    ],
)
def test_syzygy_adjudication(tmp_path, monkeypatch, travels, fen, plies, result):
    folder = shutil.copytree(public_data("syzygy"), tmp_path / "tables")
    if not travels:
        monkeypatch.setattr(syzygy, "LARGEST_COPY", 0)
    tabiya.run(small_config({"openings": {"fen": fen}, "adjudication": {"syzygy": str(folder)}}), "s.tabiya")
    if travels:
        shutil.rmtree(folder)
    tabiya.resume("s.tabiya", games=2)
    for game in stored_games("s.tabiya"):
        outcome = game.record.outcome
        assert (len(game.record.moves), outcome.result, outcome.reason) == (plies, result, "Syzygy tables")


def test_a_damaged_table_is_refused(tmp_path):
    (tmp_path / "KQvK.rtbw").write_bytes(public_data("syzygy/KQvK.rtbw").read_bytes()[:100])
    with pytest.raises(tabiya.InputError, match=r"KQvK\.rtbw is damaged"):
        tabiya.run(small_config({"adjudication": {"syzygy": str(tmp_path)}}), "s.tabiya")
