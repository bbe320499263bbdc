import json
import shutil
from pathlib import Path

import pytest

import tabiya
from tabiya.dispatch import status
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner
from tabiya.sessions.played_game import GAME_PREFIX, PlayedGame
from tabiya.sessions.records import PlayedMove
from tabiya.sessions.store import Session
from tests.experiments.helpers import TWO_PLAYERS, InlinePool, inline, small_config  # noqa: F401
from tests.support import FIXTURES


def test_watching_follows_a_writer_from_before_its_first_game_to_its_end(monkeypatch, command):
    session, pool = Session.write("s.tabiya", "run"), InlinePool()

    def writer():
        yield (batch := Plan.of(small_config({"games": 4, "players": TWO_PLAYERS}), pool).store(session, "main"))
        yield Runner(batch, pool).play()
        yield session.close()

    steps = writer()
    monkeypatch.setattr(status, "sleep", lambda _: next(steps))
    out = command("status", "s.tabiya", "--watch").out
    headings = [line.partition(",")[0] for line in out.splitlines() if line.startswith("s:")]
    assert headings == (["s: 0 games of 4", "s: 4 games finished", "s: 4 games finished"])


def test_watching_ends_where_the_writer_was_killed():
    shutil.copy(FIXTURES / "batch-format-1.tabiya", "s.tabiya")
    Path(".s.tabiya.lock").touch()
    seen = []
    assert not tabiya.status("s.tabiya", watch=True, watcher=seen.append).finished
    assert [each[1:3] for each in seen] == [(5, 8)]


@pytest.mark.parametrize(
    ("session", "curve"),
    [
        ("f3e0054/mended-spsa", "searchOptions.razoring.marginPerPly"),
        ("f3e0054/texel", "Loss on held-out games"),
        ("format-2/training", "Elo by the gates"),
        ("format-2/training", "Loss on held-out games"),
    ],
)
def test_a_tuning_shows_its_curve(command, session, curve):
    out = command("status", shutil.copy(FIXTURES / f"{session}.tabiya", "."), "--watch").out
    assert any(line[:1] in "▁▂▃▄▅▆▇█" and curve in line for line in out.splitlines())


def test_a_persons_games_have_a_status_an_export_and_a_report(command):
    path = shutil.copy(FIXTURES / "f3e0054" / "person.tabiya", ".")
    data = json.loads(command("status", path, "--json").out)
    assert [(each["number"], each["result"]) for each in data["listing"]] == [(1, "0-1"), (2, "*")]
    assert [(each["name"], each["losses"], each["wins"]) for each in data["opponents"]] == [("Opponent", 1, 0)]
    assert "Against Opponent: won 0, drew 0, lost 1" in command("status", path).out
    first, second = tabiya.read_games(path)
    assert (first.to_pgn().headers["Date"], second.result) == ("2026.12.25", "*")
    assert "1. e4 Nc6 2. Nf3 Nf6 0-1" in command("export", path).out
    assert ",*,unterminated," in tabiya.export(path, format="csv")
    tabiya.report(path, "page.html")
    assert "0-1, resignation" in Path("page.html").read_text("utf-8")
    assert "from `tabiya play`" in command("verify", path, status=2).err


def test_a_mate_on_the_board_ends_a_persons_game_and_each_game_has_its_series(command):
    with Session.write("p.tabiya", "play") as session:
        for number, (game, moves) in enumerate((("chess", "f2f3 e7e5 g2g4 d8h4"), ("xiangqi", "h2e2")), 1):
            played = PlayedGame(game=game, moves=list(map(PlayedMove, moves.split())))
            session.put(f"{GAME_PREFIX}{number:08}", played.model_dump(mode="json"))
    assert [(each.number, each.result) for each in tabiya.read_games("p.tabiya")] == [(1, "0-1"), (2, "*")]
    out, err = command("export", "p.tabiya")
    assert "Chinese Chess" in out and "for those of chess, give that as --batch" in err
