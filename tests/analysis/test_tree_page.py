import shutil

import pytest

import tabiya
from tabiya.games import get_game

NAME = "</script><img src=x onerror=alert(1)> & /*DATA*/"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def open_page(browser, config, board, depth, **options):
    page = browser.new_page(offline=True)
    page.set_default_timeout(120_000)
    page.set_content("".join(tabiya.tree(config, board, depth, format="html", **options)))
    return page


def shown(page):
    return page.locator("svg.board").get_attribute("aria-label")


def test_moves_open_close_and_show_their_boards(browser):
    config, board = tabiya.load_config("classic", {"name": NAME}), get_game("chess").board()
    board.set_fen("r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6 0 2")
    page = open_page(browser, config, board, 2, minimax=True)
    assert page.inner_text("h1") == f"{NAME}: Every move to depth 2" and page.locator("img").count() == 0
    rows, closed = page.locator(".row"), 1 + board.legal_moves.count()
    for text, move in {"e1g1c": "O-O", "e5d6E": "exd6", "b7a8rN": "bxa8=N"}.items():
        assert rows.count() == closed
        board.push_san(move)
        page.get_by_text(text, exact=True).first.click()
        assert (shown(page), rows.count()) == (board.board_fen(), closed + board.legal_moves.count())
        page.keyboard.press("ArrowLeft")
        board.pop()
    assert page.locator(".best span").first.inner_text() == "b7a8rQ"


def test_a_xiangqi_search_can_be_walked_by_keys(browser):
    config, game = tabiya.load_config("xiangqi", {"ioOptions.uiOptions.moveNotation": "Chinese"}), get_game("xiangqi")
    board = game.board()
    page = open_page(browser, config, board, 4, search=True)
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    for text in page.inner_text("#line").split():
        board.push(game.parse_move(board, text))
    assert board.ply() == 2 and shown(page) == board.fen().split()[0]
