import random
import struct
from collections import Counter
from pathlib import Path

import chess
import chess.polyglot
import pytest

from tabiya.books import cache
from tabiya.books.book import Book
from tabiya.formats.pgn import read_games
from tabiya.games import get_game
from tabiya.support.errors import InputError
from tabiya.support.files import shipped_folder
from tests.books.boards import after, offers

TRANSPOSING = "1. d4 Nf6 2. c4 e6 3. Nc3 1-0  1. c4 e6 2. d4 Nf6 3. g3 0-1"
RESULTS = "e4 1-0 " * 2 + "e4 1/2-1/2 " * 2 + "d4 1-0 " + "f3 0-1 " * 5


def draws(book, count=800):
    return Counter(book.choose(after(""), random.Random(seed)).move.uci() for seed in range(count))


def polyglot(*entries):
    return b"".join(struct.pack(">QHHI", *entry, 0) for entry in sorted(entries))


def entry(moves, uci, weight):
    move = chess.Move.from_uci(uci)
    return chess.polyglot.zobrist_hash(after(moves)), move.from_square << 6 | move.to_square, weight


def test_an_empty_book(make_book):
    book = make_book()
    assert not book
    assert (book.choose(after(""), random.Random(0)), book.to_blobs(), book.move_frequencies()) == (None, {}, {})


def test_exact_moves_come_before_transpositions(make_book):
    assert offers(make_book(TRANSPOSING), "d4 Nf6 c4 e6") == [("b1c3", 1, "moves")]
    both = [("b1c3", 1, "position"), ("g2g3", 1, "position")]
    assert offers(make_book(TRANSPOSING), "c4 Nf6 d4 e6") == both
    assert offers(make_book(TRANSPOSING), fen=after("d4 Nf6 c4 e6").fen()) == both
    assert offers(make_book(TRANSPOSING, matching={"tryToMatchMoves": False}), "d4 Nf6 c4 e6") == both


def test_a_colour_flipped_match_flips_move_and_result(make_book):
    text, board = '[Opening "King"] 1. e4 e5 2. Nf3 1-0', after("e3 e5 e4")
    (offer,) = make_book(text).candidates(board)
    assert (offer.move.uci(), offer.match, offer.wins, offer.losses) == ("g8f6", "colourFlipped", 1, 0)
    assert offer.names == ("Colour-flipped: King",)
    assert make_book(text, matching={"tryToMatchColourFlippedPosition": False}).candidates(board) == []


def test_a_joining_move(make_book):
    text = "1. e4 e5 2. Nf3 Nc6 1-0"
    (offer,) = make_book(text).candidates(after("Nf3 e5"))
    assert (offer.move.uci(), offer.match, offer.wins) == ("e2e4", "joining", 1)
    assert offers(make_book(text), "e3 Nf6 e4") == [("e7e5", 1, "colourFlippedJoining")]
    assert offers(make_book(text, matching={"tryToMatchViaJoiningMove": False}), "Nf3 e5") == []
    assert offers(make_book(text, matching={"tryToMatchColourFlippedPosition": False}), "e3 Nf6 e4") == []
    assert offers(make_book("1. e4 e5 2. Nf3 *"), "Nf3 e5") == []


def test_a_capture_may_join(make_book):
    assert offers(make_book("1. e4 d5 2. exd5 Nf6 3. d4 Nxd5 *"), "d4 d5 e4 Nf6") == [("e4d5", 1, "joining")]


def test_choice(make_book):
    weighted = draws(make_book(RESULTS))
    assert weighted.keys() == {"e2e4", "d2d4"}
    assert weighted["e2e4"] == pytest.approx(600, abs=50)
    assert draws(make_book(RESULTS, matching={"choice": "bestResult"}), 20) == {"d2d4": 20}
    assert list(draws(make_book(RESULTS, matching={"choice": "uniform"}), 600).values()) == pytest.approx(
        [200] * 3, 0.2
    )
    assert draws(make_book("f3 0-1"), 1) == {"f2f3": 1}


def test_results_are_the_movers(make_book):
    book = make_book("e4 e5 1-0 e4 c5 0-1", matching={"choice": "bestResult"})
    assert book.choose(after("e4"), random.Random(0)).move.uci() == "c7c5"


def test_databases_are_counted_together_and_names_are_limited(make_book):
    databases = ('[Opening "C"] e4 * [Opening "?"] e4 *', '[Opening "B"] e4 * [opening "A"] e4 * [Opening "A"] e4 *')
    found = [make_book(*databases, names=limit).candidates(after(""))[0] for limit in (None, 3, 2, 0)]
    assert [(offer.games, offer.label) for offer in found] == [
        (5, "A; B; C"),
        (5, "A; B; C"),
        (5, "A; B; ..."),
        (5, ""),
    ]


def test_names_are_made_of_the_chosen_tags(make_book):
    book = make_book('[ECO "B00"][Opening "Таль"][Site "?"] e4 *', identificationTags=["ECO", "Site", "Opening"])
    assert book.candidates(after(""))[0].names == ("B00 Таль",)
    misread = make_book('[Opening "é"] e4 *', textEncoding="cp1252")
    assert misread.candidates(after(""))[0].names == ("Ã©",)


def test_limits_on_plies_and_games(make_book):
    text = "c4 *  e4 e5 Nf3 *  d4 d5 *"
    assert [move for move, _, _ in offers(make_book(text, minimumPlies=2))] == ["d2d4", "e2e4"]
    assert [move for move, _, _ in offers(make_book(text, minimumPlies=2, maximumGames=1))] == ["e2e4"]
    assert offers(make_book(text, maximumPlies=3), "e4 e5") == [("g1f3", 1, "moves")]
    assert offers(make_book(text, maximumPlies=2), "e4 e5") == []
    with pytest.raises(InputError, match="as long as minimumPlies"):
        make_book(text, minimumPlies=4)


def test_validation(make_book, caplog):
    text = "1. e4 e5 2. Ke3 *\n1. d4 *"
    assert offers(make_book(text)) == [("d2d4", 1, "moves")]
    assert "0.pgn, line 1: skipped: game 1: 'Ke3' is illegal" in caplog.text
    assert len(offers(make_book(text, maximumPlies=2))) == 2
    with pytest.raises(InputError, match=r"0\.pgn, line 1: game 1: 'Ke3'"):
        make_book(text, maximumPlies=2, validateMoves=True)
    with pytest.raises(InputError, match="in a variation"):
        make_book("1. e4 (1. e5) *", validateMoves=True)


def test_strict_sequence(make_book):
    text = "1. e4 e5 3. Nf3 *\n1. d4 *"
    assert len(offers(make_book(text))) == 1
    assert len(offers(make_book(text, isStrictlySequential=False))) == 2


def test_a_line_stops_at_a_null_move(make_book):
    book = make_book("1. e4 -- 2. d4 d5 *")
    assert book.move_frequencies() == {("P", chess.E2, chess.E4): 1}
    assert offers(book, "e4") == []


def test_a_game_counts_once_however_often_it_repeats(make_book):
    book = make_book("Nf3 Nf6 Ng1 Ng8 Nf3 *", "Nf3 *", matching={"tryToMatchMoves": False})
    assert offers(book) == [("g1f3", 2, "position")]
    assert book.move_frequencies()["N", chess.G1, chess.F3] == 2
    assert book.move_frequencies()["n", chess.G8, chess.F6] == 1


def test_opening_names(make_book):
    book = make_book('[Opening "King"] e4 * [Opening "Spanish"] e4 e5 Nf3 Nc6 Bb5 * [Opening "Slav"] d4 d5 c4 c6 *')
    lines = ("", "e4 e5", "Nf3 Nc6 e4 e5 Bb5 a6", "d4 d5", "a3")
    assert [book.opening_name(after(moves)) for moves in lines] == [None, "King", "Spanish", "Slav", None]


def test_xiangqi(make_book):
    book = make_book("1. 炮二平五 马８进７ 2. 马二进三 车９平８ 1-0", game="xiangqi")
    assert offers(book, "h2e2", game="xiangqi") == [("h9g7", 1, "moves")]
    assert offers(book, "h2f2 h9g7 h0g2 i9i8 f2e2 i8i7 i0i1 i7i9", game="xiangqi") == [("i1i0", 1, "joining")]
    assert offers(book, fen=get_game("xiangqi").start_fen.replace(" w", " b"), game="xiangqi")[0][2] == "colourFlipped"
    assert book.move_frequencies()["C", 25, 22] == 1


@pytest.mark.parametrize(
    ("fen", "key", "word", "uci"),
    [
        ("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", 0xEF24ECF6C83B0A72, 0x0107, "e1g1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", 0xEF24ECF6C83B0A72, 0x0100, "e1c1"),
        ("6k1/8/8/8/8/8/6K1/4R3 w - - 0 1", 0x96CB87BA14F1A8D1, 0x0107, "e1h1"),
        ("8/P7/8/8/8/8/8/K6k w - - 0 1", None, 1 << 12 | chess.A7 << 6 | chess.A8, "a7a8n"),
    ],
)
def test_polyglot_moves(make_book, fen, key, word, uci):
    key = key or chess.polyglot.zobrist_hash(chess.Board(fen))
    assert offers(make_book(polyglot((key, word, 3))), fen=fen) == [(uci, 3, "position")]


def test_a_polyglot_book_matches_like_any_other(make_book):
    first = entry("", "e2e4", 9), entry("", "d2d4", 1), entry("", "f2f3", 0), entry("", "e2e5", 5)
    data = polyglot(*first, entry("e4", "e7e5", 1), entry("e4 e5", "g1f3", 2), entry("e4 e5 Nf3", "b8c6", 1))
    assert offers(make_book(data, "d4 *")) == [("e2e4", 9, "moves"), ("d2d4", 2, "moves")]
    assert offers(make_book(data), "Nf3 e5") == [("e2e4", 1, "joining")]
    assert offers(make_book(data, maximumPlies=2), "e4 e5") == []
    assert make_book(data).move_frequencies()["N", chess.G1, chess.F3] == 2
    assert draws(make_book(data, matching={"choice": "bestResult"}), 10) == {"e2e4": 10}


@pytest.mark.parametrize(
    ("data", "game", "message"),
    [
        (b"", "chess", "no usable move"),
        (b"x" * 17, "chess", "multiple of 16"),
        (b"z" * 16 + b"a" * 16, "chess", "entry 2 is out of order"),
        (b"a" * 16, "xiangqi", "cannot hold xiangqi"),
    ],
)
def test_a_bad_polyglot_book(make_book, data, game, message):
    with pytest.raises(InputError, match=rf"0\.bin: .*{message}"):
        make_book(data, game=game)


def test_the_cache_is_used_until_it_is_stale_or_damaged(make_book, private_cache, monkeypatch):
    builds, index_pgn = [], cache.index_pgn
    monkeypatch.setattr(cache, "index_pgn", lambda *arguments: builds.append(1) or index_pgn(*arguments))
    assert offers(make_book("e4 *")) == offers(make_book("e4 *")) == [("e2e4", 1, "moves")]
    assert len(builds) == 1
    (file,) = private_cache.iterdir()
    sound = file.read_bytes()
    for damaged in (b"", sound[:-40], sound.replace(b"NUMPY", b"NUMPX"), sound.replace(b'"pgn"', b'"pgm"')):
        file.write_bytes(damaged)
        assert offers(make_book("e4 *")) == [("e2e4", 1, "moves")]
        assert file.read_bytes() == sound
    assert offers(make_book("d4 *")) == [("d2d4", 1, "moves")]


def test_damage_to_any_byte_of_the_cache_is_harmless(make_book, private_cache):
    make_book("e4 *")
    (file,) = private_cache.iterdir()
    sound, rng = file.read_bytes(), random.Random(1)
    for place in rng.sample(range(len(sound)), 60):
        file.write_bytes(sound[:place] + bytes([rng.randrange(256)]) + sound[place + 1 :])
        assert offers(make_book("e4 *")) == [("e2e4", 1, "moves")]


def test_the_cache_stays_small_and_still_warns(make_book, private_cache, monkeypatch, caplog):
    monkeypatch.setattr(cache, "MOST_CACHED_INDEXES", 2)
    for text in ("e4 *", "d4 *", "c4 *"):
        make_book(text)
    assert len(list(private_cache.iterdir())) == 2
    monkeypatch.setattr(cache, "MOST_CACHED_INDEXES", 9)
    make_book("e4 * 1. Ke2 *")
    monkeypatch.setattr(cache, "_warned", set())
    make_book("e4 * 1. Ke2 *")
    assert "`tabiya book check` lists them" in caplog.text


def test_blobs_need_no_files(make_config, tmp_path):
    config = make_config(TRANSPOSING, polyglot(entry("", "e2e4", 7)))
    book = Book.from_config(config)
    book.teach(after("a3"), chess.Move.from_uci("a7a6"))
    for name in ("0.pgn", "1.bin", "taught.book"):
        (tmp_path / name).unlink()
    copy = Book.from_blobs(config, {**book.to_blobs(), "other": b"x"})
    assert offers(copy) == [("e2e4", 7, "moves"), ("c2c4", 1, "moves"), ("d2d4", 1, "moves")]
    assert offers(copy, "a3") == [("a7a6", 0, "taught")]
    assert copy.to_blobs() == book.to_blobs()
    with pytest.raises(InputError, match="stored opening book cannot be read"):
        Book.from_blobs(config, {"book/0": b"rubbish"})
    with pytest.raises(InputError, match=r"0\.pgn: cannot be read"):
        Book.from_config(config)


def test_an_index_stored_in_format_1_still_opens(make_config):
    """It holds the game 1. e4 e5 2. Nf3 Nc6 1-0, named Open."""
    book = Book.from_blobs(make_config(), {"book/0": Path(__file__).with_name("index-format-1.npz").read_bytes()})
    assert offers(book, "e4 e5") == [("g1f3", 1, "moves")]
    assert [(offer.match, offer.wins, offer.names) for offer in book.candidates(after("Nf3 e5"))] == [
        ("joining", 1, ("Open",))
    ]


def test_the_shipped_openings():
    game, keys = get_game("chess"), set()
    for line in read_games(shipped_folder("pgn") / "openings.pgn", game, strict=True):
        assert "A00" <= line.tags["ECO"] <= "E99"
        assert line.tags["Opening"]
        keys.update(game.replay(None, [move.uci() for move in line.board.move_stack]).keys)
    assert len(keys) >= 3000
