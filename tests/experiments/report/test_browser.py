"""The page in a real browser, which opens only the local file."""

import shutil

import pytest

import tabiya
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session
from tests.experiments.report.sessions import HOSTILE, make_session

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
MEN = "men => Object.fromEntries(men.map(man => [man.dataset.square, man.dataset.piece]))"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE.split())


@pytest.fixture
def visit(browser):
    page, faults, requests = browser.new_page(), [], []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_report(session):
        tabiya.report(session, session.with_suffix(".html"))
        page.goto(session.with_suffix(".html").as_uri())
        return page

    yield open_report
    page.close()
    assert (faults, len(requests)) == ([], 1)


@pytest.mark.parametrize("preset", ["classic", "abyss"])
def test_the_board_steps_through_a_game(tmp_path, visit, preset):
    session = make_session(tmp_path / "s.tabiya", preset)
    with Session.read(session) as store:
        batch = StoredBatch(store)
        game, moves = batch.game, list(batch.games())[3].record.uci_moves
    page = visit(session)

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
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_names_stay_text_in_the_page_its_charts_and_its_script(tmp_path, visit):
    players = {HOSTILE: {}, "b": {}, "c": {"command": [HOSTILE * 3]}}
    sprt = {"elo0": 0, "elo1": 10}
    page = visit(make_session(tmp_path / "s.tabiya", name=HOSTILE, players=players, sprt=sprt, forfeit=0))
    assert page.title() == f"{HOSTILE} · Tabiya"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for place in ("h1", "#ratings", "#pairings", "#players", "#game", "#about", "#legend"):
        assert HOSTILE in page.text_content(place), place
    assert f"{HOSTILE[-40:]} against b" in page.text_content("#test svg")
