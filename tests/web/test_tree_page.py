import json

import chess
import pytest

import tabiya
from tabiya.games import get_game
from tests.web.looks import is_in_view, unreadable_texts

NAME = "</script><img src=x onerror=alert(1)> & /*DATA*/"
ENDING = "7k/5K2/6P1/7p/8/8/8/8 w - - 0 1"
SAN = {"ioOptions.uiOptions.moveNotation": "SAN"}


def load(page, config, board, depth, form="html", **options):
    page.goto("about:blank")
    page.set_content("".join(tabiya.tree(config, board, depth, format=form, **options)))


def shown(page):
    return page.locator("#board svg").get_attribute("aria-label")


def test_moves_open_close_and_show_their_boards(page):
    config, board = tabiya.load_config("classic", {"name": NAME}), get_game("chess").board()
    board.set_fen("r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6 0 2")
    load(page, config, board, 2, minimax=True)
    assert page.inner_text("h1") == f"{NAME}: Every move to depth 2" and page.locator("img").count() == 0
    boxes, edges = page.locator(".box"), page.locator("#edges path")
    closed = boxes.count()
    for text, move in {"e1g1c": "O-O", "e5d6E": "exd6", "b7a8rN": "bxa8=N"}.items():
        assert boxes.count() == closed
        board.push_san(move)
        page.get_by_text(text, exact=True).first.click()
        assert (shown(page), boxes.count()) == (board.board_fen(), closed + board.legal_moves.count())
        assert page.locator("[aria-selected=true] .board").get_attribute("aria-label") == board.board_fen()
        assert edges.count() >= board.legal_moves.count()
        page.keyboard.press("ArrowLeft")
        board.pop()
    assert page.locator(".best .name").nth(1).inner_text() == "b7a8rQ"


def test_a_xiangqi_search_can_be_walked_by_keys(page):
    config, game = tabiya.load_config("xiangqi", {"ioOptions.uiOptions.moveNotation": "Chinese"}), get_game("xiangqi")
    board = game.board()
    load(page, config, board, 4, search=True)
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    for text in page.inner_text("#line").split():
        board.push(game.parse_move(board, text))
    assert board.ply() == 2 and shown(page) == board.fen().split()[0]


def expected_steps(node, line=()):
    """Each step's line, and the alpha and beta of its last move."""
    for child in node["children"]:
        if child["kind"] != "untried":
            following = (*line, child["text"])
            alpha = "-∞" if child["alpha"] is None else f"{child['alpha']:+.1f}"
            beta = "∞" if child["beta"] is None else f"{child['beta']:+.1f}"
            yield following, alpha, beta
            yield from expected_steps(child, following)
            yield following, f"{child['centipawns']:+.1f}" if child["bound"] == "exact" else alpha, beta


def test_stepping_follows_the_search_while_alpha_and_beta_change(page):
    config, board = tabiya.load_config("classic", SAN), chess.Board(ENDING)
    tree = json.loads("".join(tabiya.tree(config, board, 3, format="json", search=True)))
    load(page, config, board, 3, search=True, untried=True)
    page.click("#first")
    assert page.locator(".box:not(.future)").count() == 1 and page.locator(".score:visible").count() == 0
    stories, steps = [], list(expected_steps(tree))[:20]
    for line, alpha, beta in steps:
        page.keyboard.press("n")
        if "untried" in page.inner_text("#story"):
            stories.append(page.inner_text("#story"))
            page.click("#next")
        assert (page.inner_text("#line"), page.inner_text("#windows tr:last-child")) == (
            " ".join(line),
            f"{line[-1]}\t{alpha}\t{beta}",
        )
        stories.append(page.inner_text("#story"))
    assert len({step[1:] for step in steps}) > 4
    assert "α rises" in stories[3] and "a cutoff" in stories[17] and "7 untried: 7 nodes saved" in stories[18]
    page.click("#back")
    assert page.inner_text("#story") == stories[-2]
    for button in ("#first", "#next", "#over"):
        page.click(button)
    first = tree["children"][0]
    assert f"{first['text']} scores = {first['centipawns']:+.1f}" in page.inner_text("#story")
    page.click("#last")
    assert page.locator(".box.pending").count() == 0
    for text in page.locator(".best .name").all_inner_texts()[1:]:
        board.push_san(text)
    assert [move.uci() for move in board.move_stack] == tree["pv"]


def test_a_click_on_a_cutoff_tells_why_it_cut(page):
    load(page, tabiya.load_config("classic", SAN), chess.Board(ENDING), 3, search=True, untried=True)
    box = page.locator(".box.cut").first
    name, window = box.locator(".name").inner_text(), box.locator(".detail").inner_text().split()[:4]
    box.click()
    story = page.inner_text("#story")
    assert story.startswith(f"{name} scores ≤") and "{} {} and {} {}".format(*window) in story
    assert "so no other reply need be tried" in story
    assert page.inner_text("#windows tr:last-child").split() == [name, *window[1::2]]
    assert "by cutoff" in page.locator(".box.untried").first.inner_text()


@pytest.mark.parametrize("screen", ["page", "phone"])
def test_the_next_button_stays_put_and_the_keys_outlive_the_slider(request, screen):
    page = request.getfixturevalue(screen)
    load(page, tabiya.load_config("strong"), chess.Board(), 5, search=True)
    assert unreadable_texts(page) == []
    place = page.locator("#next").bounding_box()
    for step in range(1, 13):
        page.mouse.click(place["x"] + place["width"] / 2, place["y"] + 2)
        assert page.inner_text("#story").startswith(f"{step} of")
    assert is_in_view(page.locator("[aria-selected=true] .name"))
    page.click("#step")
    step = int(page.input_value("#step"))
    page.keyboard.press("n")
    page.keyboard.press("N")
    assert (int(page.input_value("#step")), page.locator("#next").bounding_box()) == (step + 2, place)


def test_the_tree_pans_and_zooms(page):
    load(page, tabiya.load_config("classic"), chess.Board(), 1)
    box = page.locator(".box").last
    before = box.bounding_box()
    page.mouse.move(1000, 500)
    page.mouse.down()
    page.mouse.move(1000, 400, steps=2)
    page.mouse.up()
    assert box.bounding_box()["y"] == pytest.approx(before["y"] - 100, abs=1)
    page.click("#larger")
    assert box.bounding_box()["width"] == pytest.approx(before["width"] * 1.25, abs=1)
