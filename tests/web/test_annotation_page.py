"""The page of annotated games."""

import chess
import pytest

import tabiya
from tests.annotation.test_annotate import CANNON_LOST, MATED, QUEEN_LOST, interrupt_at
from tests.reports.sessions import HOSTILE
from tests.web.looks import is_in_view, unreadable_texts

LONG = """[White "Cy"]\n\n1. d4 {[%cal Gc2c4] [%csl Rd5] [%clk 0:01:02]} d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O
6. Nf3 Nbd7 7. Rc1 c6 8. Bd3 dxc4 9. Bxc4 Nd5 10. Bxe7 Qxe7 11. O-O Nxc3 12. Rxc3 Qa3 13. bxa3 h6
14. h3 a6 15. a4 Re8 *\n\n"""
BLUNDER = 23


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotated")
    (folder / "in.pgn").write_text(f'{LONG}[Event "Bad"]\n\n1. e4 Ke7 *\n\n{MATED}')
    notes = tabiya.annotate("strong", folder / "in.pgn", folder / "out.html", depth=4, workers=1)
    return (folder / "out.html").as_uri(), list(notes.games[0].plies())


def fen_after(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board.fen()


@pytest.mark.parametrize(
    ("preset", "moves"), [("strong", QUEEN_LOST.split("\n\n")[1]), ("xiangqi", CANNON_LOST)], ids=["chess", "xiangqi"]
)
def test_the_page_goes_to_a_mistake_and_along_its_better_line(page, tmp_path, preset, moves):
    name = HOSTILE.replace('"', "").replace("\\", "")
    (tmp_path / "in.pgn").write_text(f'[Black "{name}"]\n\n{{{HOSTILE}}} {moves}', "utf-8")
    [game] = tabiya.annotate(preset, tmp_path / "in.pgn", tmp_path / "out.html", depth=3, workers=1).games
    marked = [ply for ply in game.plies() if ply.verdict.mark]
    page.goto((tmp_path / "out.html").as_uri())
    assert (page.text_content(".note"), page.locator("img").count()) == (HOSTILE, 0)
    assert name in page.text_content("#totals")
    assert page.locator("#graph circle").count() == len(marked)
    page.click("#later")
    board, better = marked[0].board, marked[0].verdict.best.pv[0]
    assert page.text_content(".remark") == game.remark(marked[0])
    assert (page.text_content("#fen"), page.get_attribute(".arrow.better", "data-move")) == (board.fen(), better.uci())
    page.click(".line button")
    assert (page.text_content("#fen"), page.locator(".arrow").count()) == (fen_after(board, [better]), 0)


def test_on_a_phone_a_tap_finds_the_mistake_and_its_line_is_stepped_beside_the_board(phone, written):
    address, plies = written
    board, move, verdict = plies[BLUNDER]
    phone.goto(address)
    dot = phone.locator("#graph circle.blunder").first
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    phone.touchscreen.tap(box["x"] + 17, box["y"] + 9)
    assert (phone.text_content("#moves [aria-current]"), phone.text_content("#fen")) == ("Qa3??", board.fen())
    line = phone.locator(".line").first
    line.locator("button").first.tap()
    phone.tap("#forward")
    phone.keyboard.press("ArrowRight")
    assert phone.text_content("#fen") == fen_after(board, verdict.best.pv[:3])
    assert [is_in_view(each) for each in (phone.locator(".board"), phone.locator("#forward"), line)] == [True] * 3
    assert unreadable_texts(phone) == []
    phone.tap("#back")
    assert phone.text_content("#fen") == fen_after(board, verdict.best.pv[:2])
    phone.keyboard.press("Escape")
    assert phone.text_content("#fen") == fen_after(board, [move])
    phone.keyboard.press("ArrowLeft")
    assert phone.get_attribute(".arrow.better", "data-move") == verdict.best.pv[0].uci()


def test_the_page_shows_the_users_marks_a_mate_and_what_was_skipped(page, written):
    page.goto(written[0])
    assert "Game 2: " in page.inner_text("#skipped") and "Ke7" in page.inner_text("#skipped")
    assert not page.is_visible("#unfinished")
    page.keyboard.press("ArrowRight")
    assert [page.get_attribute(f".arrow.{colour}", "data-move") for colour in "GR"] == ["c2c4", "d5"]
    assert "[clock 0:01:02]" in page.text_content(".note")
    page.select_option("#game", "1")
    page.goto("about:blank")
    page.go_back()
    page.keyboard.press("End")
    assert page.text_content("#game :checked").startswith("3. Ann")
    assert chess.Board(page.text_content("#fen")).is_checkmate()
    assert page.text_content("#ply").endswith("Mate: White has won")


def test_a_page_that_was_stopped_shows_its_finished_games(page, tmp_path):
    (tmp_path / "in.pgn").write_text(MATED + QUEEN_LOST)
    with pytest.raises(KeyboardInterrupt):
        tabiya.annotate("strong", tmp_path / "in.pgn", tmp_path / "out.html", depth=1, watcher=interrupt_at(9))
    page.goto((tmp_path / "out.html").as_uri())
    assert (page.is_visible("#unfinished"), page.locator("#moves button").count()) == (True, 7)
