"""Every release must open the sessions in ``tests/fixtures``. Never make one again: add one for a new format."""

import shutil

import pytest

import tabiya
from tabiya.exports.export import export
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session
from tests.experiments.helpers import inline, stored_games  # noqa: F401
from tests.support import FIXTURES


@pytest.fixture
def path(tmp_path):
    """A sequential test between a player with a book and one without, stopped in its sixth game."""
    return shutil.copy(FIXTURES / "batch-format-1.tabiya", tmp_path)


def test_format_1_gives_its_scores_and_games(path):
    summary = tabiya.status(path)
    [pairing] = summary.pairings
    assert (summary.finished, summary.games, summary.planned_games, summary.seed) == (False, 5, 8, 11)
    assert (pairing.first, pairing.wins, pairing.draws, pairing.losses, pairing.pairs) == (
        "booked",
        5,
        0,
        0,
        (0, 0, 0, 0, 2),
    )
    assert export(path).split() == (FIXTURES / "batch-format-1.pgn").read_text("utf-8").split()


def test_format_1_goes_on_with_its_own_openings_and_book(path):
    with Session.read(path) as session:
        [begun] = StoredBatch(session).unfinished().values()
    assert tabiya.resume(path).games == 8
    games = [game.record for game in stored_games(path)]
    assert games[5].moves[: len(begun)] == begun
    assert (games[6].opening.moves, games[6].moves[0].move, games[6].moves[0].names) == (
        ("g1f3", "d7d5"),
        "g2g3",
        ("Reti",),
    )
