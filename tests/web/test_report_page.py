"""A session's report."""

import pytest

import tabiya
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session
from tests.reports.sessions import HOSTILE, make_session
from tests.reports.test_page import KILLERS, MOBILITY, make_tuning
from tests.web.looks import is_in_view, unreadable_texts

MEN = "men => Object.fromEntries(men.map(man => [man.dataset.square, man.dataset.piece]))"


def visit(page, session):
    tabiya.report(session, session.with_suffix(".html"))
    page.goto(session.with_suffix(".html").as_uri())


@pytest.mark.parametrize("preset", ["classic", "abyss"])
def test_the_board_steps_through_a_game(tmp_path, page, preset):
    session = make_session(tmp_path / "s.tabiya", preset)
    with Session.read(session) as store:
        batch = StoredBatch(store)
        game, moves = batch.game, list(batch.games())[3].record.uci_moves
    visit(page, session)

    def shows(plies):
        board = game.board()
        for move in moves[:plies]:
            board.push(game.move_from_uci(move))
        men = {game.square_name(square): letter for square, letter in game.pieces(board).items()}
        return page.eval_on_selector_all(".man", MEN) == men and page.inner_text("#fen") == board.fen()

    page.select_option("#game", "3")
    assert shows(0)
    page.click("#forward")
    page.keyboard.press("ArrowRight")
    assert shows(2)
    assert page.inner_text("#ply").endswith("-0.50 · depth 3 · 1,234 nodes")
    page.click("#end")
    assert shows(6)
    page.click("#moves button >> nth=3")
    assert shows(4)
    page.click("#graph")
    assert shows(3)
    assert [page.get_attribute(f"#graph .{side}", "d").count("L") for side in ("first", "second")] == [2, 2]

    def first_king_is_below():
        first, second = (page.locator(f"[data-piece={letter}]").bounding_box()["y"] for letter in "Kk")
        return first > second

    assert first_king_is_below()
    page.click("#flip")
    assert not first_king_is_below()
    page.keyboard.press("F")
    assert first_king_is_below()


def test_a_sweep_is_readable_on_a_phone_and_its_board_stays_with_the_list(tmp_path, phone):
    sweep, sprt = {MOBILITY: [0.5, 0.1], KILLERS: [1, 2]}, {"elo0": 0, "elo1": 10}
    visit(phone, make_session(tmp_path / "s.tabiya", sweep=sweep, sweepMode="grid", sprt=sprt))
    assert unreadable_texts(phone) == []
    phone.select_option("#game", "5")
    phone.tap("#moves button >> nth=5")
    assert is_in_view(phone.locator(".board"))
    seen = phone.input_value("#game"), phone.text_content("#legend"), phone.text_content("#fen")
    phone.goto("about:blank")
    phone.go_back()
    phone.tap("#end")
    assert (phone.input_value("#game"), phone.text_content("#legend"), phone.text_content("#fen")) == seen


def test_a_tuning_is_readable_on_a_phone(tmp_path, phone):
    visit(phone, make_tuning(tmp_path / "t.tabiya", [0, 2, 1, 1]))
    assert unreadable_texts(phone) == []


def test_names_stay_text_in_the_page_its_charts_and_its_script(tmp_path, page):
    players = {HOSTILE: {}, "b": {}, "c": {"command": [HOSTILE * 3]}}
    sprt = {"elo0": 0, "elo1": 10}
    visit(page, make_session(tmp_path / "s.tabiya", name=HOSTILE, players=players, sprt=sprt, forfeit=0))
    assert page.title() == f"{HOSTILE} · Tabiya"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for place in ("h1", "#ratings", "#pairings", "#players", "#game", "#about", "#legend"):
        assert HOSTILE in page.text_content(place), place
    assert f"{HOSTILE[-40:]} against b" in page.text_content("#test svg")
