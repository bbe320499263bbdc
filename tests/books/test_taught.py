import shutil
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest

from tabiya.books.taught import TaughtMoves, editing
from tabiya.games import get_game
from tabiya.support.errors import InputError
from tests.books.boards import after, offers
from tests.support import FIXTURES

CHESS = get_game("chess")
HEADING = "# Tabiya taught moves, format 1, chess\n"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
uci = chess.Move.from_uci


def test_a_taught_move_comes_first_however_the_position_is_reached(make_book):
    book = make_book("d4 Nf6 c4 e6 Nc3 *")
    book.teach(after("c4 e6 d4 Nf6"), uci("a2a3"))
    assert offers(book, "d4 Nf6 c4 e6") == offers(make_book(), "d4 e6 c4 Nf6") == [("a2a3", 0, "taught")]
    assert book.forget(after("d4 e6 c4 Nf6")) == uci("a2a3")
    assert offers(book, "d4 Nf6 c4 e6") == [("b1c3", 1, "moves")]
    assert not make_book()


def test_a_book_keeps_the_moves_that_it_started_with(make_book):
    make_book().teach(after(""), uci("a2a3"))
    running = make_book()
    make_book().teach(after(""), uci("h2h3"))
    assert (offers(running)[0][0], offers(make_book())[0][0]) == ("a2a3", "h2h3")


def test_the_stored_file_of_format_1_opens(make_book, tmp_path):
    """Never make the fixture again: add one for a new format."""
    shutil.copy(FIXTURES / "taught-format-1.book", tmp_path / "taught.book")
    taught = {moves: offers(make_book(), moves) for moves in ("e4 e5", "d4", "d4 f5 g3", "e4 e5 Nf3 Nc6 Bc4 Bc5")}
    assert [offer[0][0] for offer in taught.values()] == ["f1c4", "f7f5", "g8f6", "e1g1"]


def test_format_1_opens_and_editing_keeps_the_users_lines(make_book, tmp_path):
    path, reply = tmp_path / "taught.book", f'{after("e4").epd()} bm c7c5; c0 "Sicilian";\n'
    path.write_text(f"{HEADING}# Réti\n{START} bm c4;\n{reply}{START} bm d4;", encoding="utf-16", newline="\r\n")
    assert offers(make_book()) == [("d2d4", 0, "taught")]
    make_book().teach(after(""), uci("g1f3"))
    assert path.read_text("utf-8") == f"{HEADING}# Réti\n{reply}{START} bm Nf3;\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("searchOptions: {}\n", "not a file of taught moves"),
        (HEADING.replace("1", "2"), "needs a newer Tabiya"),
        (HEADING.replace("chess", "xiangqi"), "for xiangqi, not chess"),
        (f"{HEADING}{START} bm e5;\n", "line 2: .*'e5' is illegal"),
        (f"{HEADING}{START} bm e4 d4;\n", "line 2: the position needs one move"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, text, message):
    path = tmp_path / "taught.book"
    path.write_text(text)
    with pytest.raises(InputError, match=message), editing(path, CHESS) as taught:
        taught.add(after(""), uci("e2e4"))
    assert path.read_text() == text


def test_an_illegal_move_is_not_taught(make_book, tmp_path):
    with pytest.raises(InputError, match="e2e5 is illegal"):
        make_book().teach(after(""), uci("e2e5"))
    assert not (tmp_path / "taught.book").exists()


def test_teachers_at_once_lose_nothing(tmp_path):
    def teach(first):
        with editing(tmp_path / "taught.book", CHESS) as taught:
            taught.add(after(first.uci()), uci("g8f6"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(teach, list(after("").legal_moves)))
    assert len(TaughtMoves.read(tmp_path / "taught.book", CHESS).lessons) == 20
