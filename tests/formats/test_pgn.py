import io
import random
from contextlib import suppress

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabiya.formats.pgn import BadRecord, parse_games, read_games, scan_games
from tabiya.formats.pgn_writer import format_game
from tabiya.games import get_game
from tabiya.support.errors import InputError

CHESS, XIANGQI = get_game("chess"), get_game("xiangqi")
OPEN_GAME = "e2e4 e7e5 g1f3"


def moves_of(text, game=CHESS, strict=True):
    return [" ".join(move.uci() for move in g.board.move_stack) for g in parse_games(text, game, strict=strict)]


@pytest.fixture
def scanned(tmp_path):
    def scan(text, game=CHESS):
        (tmp_path / "a.pgn").write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(scan_games(tmp_path / "a.pgn", game))

    return scan


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5 2. Nf3 *",
        "e4 e5 Nf3",
        "1 e4 e5 2 Nf3",
        "1.e4 1...e5 2.Nf3 1/2",
        "1. e4 1. ... e5 2.\nNf3 ½-½",
        "1. e4 ! e5 ?! 2. Nf3!? +- *",
        "1. e4$1 e5 $14 2. Nf3± =",
        "1. e4 {[%clk 0:03:00]} e5 [%clk 0:02:59] 2. Nf3 {over\n\n[two] lines}",
        "1. e4 ; d4 {\n% d4\ne5 2. Nf3",
        "1. e4 { a { b } c ( d } e5 { e { f } 2. Nf3",
        "1. e4 (1. d4 d5 (1... Nf6 1-0)) (1. c4) e5 2. Nf3",
        "1. e2e4 e7-e5 2. ♘f3",
        "1. 5254 5755 2. 7163",
        '[Event "b"]\n\n\n1. e4 e5\n\n2. Nf3 *',
        '[Event "a"][Site "b"] 1. e4 e5 2. Nf3 *',
        '\x01\x02 junk ( { [Event "a"]\n1. e4 e5 2. Nf3 *\nDownloaded (today) from [here]\x1a',
        '{ about\nthis file }\n[Event "a"]\n\n[Site "b"]\n1. e4 e5 2. Nf3 * { after }',
        '{ stray\n[Event "a"]\n1. e4 {x} e5 2. Nf3 1-0\x01ÿ\n{',
        '{\n[Event "x"]\n1. d4 *\n}\n[Event "a"]\n1. e4 { see\n\n[Event "b"]\n} e5 2. Nf3 *',
        '[Variant "From Position"]\n[Game "3"]\n1. e4 e5 2. Nf3',
    ],
)
def test_ways_of_writing_one_game(text):
    assert moves_of(text) == [OPEN_GAME]


def test_comments_variations_and_zeros_in_castling():
    text = "1. e4 e5 2. Nf3 {a} {b (c} Nc6 (2... d6 3. d4 (3. Bc4)) 3. Bc4 $1 Bc5 4. 0-0 *"
    assert moves_of(text) == [f"{OPEN_GAME} b8c6 f1c4 f8c5 e1g1"]


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n1. e4 e5 *\n[Event "b"]\n\n1. d4 d5 *',
        '[Event "a"]\n1. e4 e5\n[Event "b"]\n1. d4 d5',
        '[Event "a"]\n1. e4 e5\n\n1. d4 d5',
        "1. e4 e5 1-0 1. d4 d5 0-1",
        "1. e4 e5\n1. d4 d5",
        "e4 e5 *\nd4 d5 *",
    ],
)
def test_where_a_game_ends(text):
    assert moves_of(text) == ["e2e4 e7e5", "d2d4 d7d5"]


@pytest.mark.parametrize(
    "text",
    [
        '[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 0"]\n\n0. e4 {a} e5 {b} 1. Nf3 *',
        '[Event "a"]\n\n0. e4 e5\n\n1. Nf3 *',
        "0. e4 e5\n1. Nf3 *",
    ],
)
def test_moves_may_be_counted_from_zero(scanned, text):
    assert moves_of(text) == [OPEN_GAME]
    scanned(text)[0].check_numbers()


def test_a_number_of_blacks_starts_no_game():
    text = '[FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 0"]\n\n1... Kd7 {a} 1. Ra2 {b} 1... Kd6 *'
    assert moves_of(text) == ["e8d7 a1a2 d7d6"]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ('1. e4 1-0 {time}\n\n[Event "b"]\n1. d4 *', [(1, "time")], []),
        ('1. e4 1-0\n{on\n\ntime} ; again\n[Event "b"]\n1. d4 *', [(1, "on time"), (1, "again")], []),
        ('1. e4 1-0\n\n{next}\n\n[Event "b"]\n1. d4 *\n\n{last}', [], [(0, "next"), (1, "last")]),
        ('{file}\n[Event "a"]\n1. e4 * {one} 1. d4 * {two}', [(0, "file"), (1, "one")], [(1, "two")]),
        ("%one\n1. e4 ~ 1-0 Black left (early)\n1. d4 *", [(0, "one"), (1, "~"), (1, "Black left (early)")], []),
        ("1. e4 {a {b {c\nd} e {f}\ng} h} * 1. d4 {i {j} k} *", [(1, "a {b {c d} e {f} g} h")], [(1, "i {j} k")]),
    ],
)
def test_every_comment_is_kept_with_its_game(text, first, second):
    notes = [game.raw.main.notes for game in parse_games(text, CHESS)]
    assert [[(ply, " ".join(note[1:].split())) for ply, note in each] for each in notes] == [first, second]


def test_comments_keep_their_lines_and_their_places_among_variations():
    (game,) = parse_games("1. e4 {a\n\nb} (1. d4) {or} (1. c4) {too} *", CHESS)
    assert game.raw.main.notes == [(1, "{a\n\nb"), (1, "{or"), (1, "{too")]
    assert [variation.notes_before for _, variation in game.raw.main.variations] == [1, 2]


def test_a_promotion_may_be_spaced():
    assert moves_of('[FEN "4k3/P7/8/8/8/8/8/4K3 w - -"] 1. a8 = Q + Kd7 = 2. Qb8 = Ke6 *') == ["a7a8q e8d7 a8b8 d7e6"]


def test_a_comment_is_never_cut_short_silently():
    with pytest.raises(BadRecord, match="a comment has over 100,000 characters"):
        moves_of("1. e4 {" + "word\n" * 21_000 + "} *")


def test_tags_stay_with_their_games():
    games = parse_games('[Event "a"]\n[Event "b"]\n\n1. e4 *\n[Event "c \\"d\\" \\\\"]\n\n1. d4 *', CHESS)
    assert [game.tags for game in games] == [{"Event": "a"}, {"Event": "b"}, {"Event": 'c "d" \\'}]


@pytest.mark.parametrize(
    ("tag", "value"),
    [('[Site "a\\"]', "a\\"), ('[Site "O"K"]', 'O"K'), ("[Site a]", "a"), ('[Site "a', "a"), ('Site "a"]', "a")],
)
def test_a_malformed_tag_is_only_a_warning(caplog, tag, value):
    (game,) = parse_games(f'[Event "e"]\n{tag}\n1. e4 *', CHESS)
    assert (game.tags, len(game.board.move_stack)) == ({"Event": "e", "Site": value}, 1)
    assert "is malformed" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1. e4 e5\n2. Ke3 Nc6 3. Nf3 *", "line 3: game 1: 'Ke3' is illegal"),
        ("1. e4 e5 2. Sf3 Sc6 *", "'Sf3' is not a move"),
        ("1. e4 e5 2. Nf9 Nc9 *", "'Nf9' is not a move"),
        ("1. e4 e5 2. N f3 *", "'N' is not a move"),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", "'Nd2' is ambiguous"),
        ("1. e4 f5 2. Qh5+ -- *", "null move '--' leaves the king in check"),
        ("1. e4 [see below] e5 *", r"'\[see' cannot be read"),
        ("1. e4 ) e5 *", r"'\)' cannot be read"),
        ("1. e4 } e5 *", "'}' cannot be read"),
        ("1. e4 (1. d4\ne5 *", "line 2: game 1: a variation is never closed"),
        ("1. e4 {lost\ne5 *", "line 2: game 1: the comment that opens here is never closed"),
        ("1. e4 " + "(d4 " * 101 + ")" * 101, "nested over 100 deep"),
        ("Nf3 Nf6 Ng1 Ng8\n" * 13_000, "over 50,000 moves"),
        ('[Variant "Atomic"]\n1. e4 *', "Variant is 'Atomic', not chess"),
        ('[Game "Chinese Chess"]\n*', "Game is 'Chinese Chess', not chess"),
        ('[FEN "8/8/8/8/8/8/8/8 w - - 0 1"]\n*', "has no king"),
    ],
    ids=range(16),
)
def test_a_bad_game_is_named_and_the_next_is_read(caplog, text, message):
    both = f'[Event "bad"]\n{text}\n[Event "good"]\n1. e4 e5 2. Nf3 *'
    with pytest.raises(BadRecord, match=message):
        moves_of(both)
    assert moves_of(both, strict=False) == [OPEN_GAME]
    assert "skipped: game 1" in caplog.text


def test_nothing_after_a_result_is_dropped_silently(caplog):
    assert moves_of("1. e4 e5 * 2. Nf3 *\nSf3 Sc6", strict=False) == ["e2e4 e7e5"]
    assert "starts at move 2" in caplog.text
    assert "line 2: text outside any game is not read as moves: 'Sf3 Sc6'" in caplog.text


@pytest.mark.parametrize("data", [b"", b"Just a letter.", b"1. Ke2 *", bytes(range(256))])
def test_a_file_with_no_usable_game_is_an_error(tmp_path, data):
    (tmp_path / "a.pgn").write_bytes(data)
    with pytest.raises(InputError, match=r"a\.pgn: it holds no usable game"):
        list(read_games(tmp_path / "a.pgn", CHESS))


def test_results():
    text = '[Result "0-1"] e4 [Result "0-1"] e4 1-0 f3 e5 g4 Qh4# 1-0 e4'
    assert [game.result for game in parse_games(text, CHESS)] == ["0-1", "1-0", "0-1", "*"]


def test_a_fen_and_a_null_move():
    assert moves_of('[fen "4k3/8/8/8/8/8/8/R3K3 b Q -"] 1... Kd7 2. -- Kd6 3. O-O-O+') == ["e8d7 0000 d7d6 e1c1"]


def test_numbers_and_variations_are_checked_on_request(scanned):
    misnumbered, from_fen, variation = scanned(
        '1. e4 e5\n3. Nf3 *\n[FEN "4k3/8/8/8/8/8/8/R3K3 b Q - 0 1"] 30... Kd7 31. Ra2 *\n1. e4 (1. d4\nd4) e5 *'
    )
    misnumbered.check_numbers(plies=2)
    from_fen.check_numbers()
    with pytest.raises(BadRecord, match="line 2: game 1: 'Nf3' is numbered 3, not 2"):
        misnumbered.check_numbers()
    with pytest.raises(BadRecord, match="line 5: game 3: in a variation, 'd4' is illegal"):
        variation.check_variations()


@pytest.mark.parametrize("text", ["1. 炮二平五 馬８進７", "1. C2.5 H8+7", "1. H2-E2 H9-G7", "１．Ｃ２＝５　Ｈ８＋７"])
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5"])
def test_xiangqi(scanned, text, encoding):
    # In Big5, the second byte of 許 is a backslash.
    (raw,) = scanned(f'[Game "Chinese Chess"]\n[Red "許"]\n{text} 1-0'.encode(encoding), XIANGQI)
    assert [move.uci() for move in raw.play().move_stack] == ["h2e2", "h9g7"]
    assert raw.tags["Red"] == "許" or not any("一" <= character <= "龥" for character in text)


AWKWARD_TEXT = st.text('a é象"\\[]{}%;\n*', max_size=120)


@given(st.sampled_from([CHESS, XIANGQI]), st.integers(), st.integers(0, 3), AWKWARD_TEXT, st.lists(AWKWARD_TEXT))
def test_writing_then_reading_gives_the_same_game(game, seed, skipped, name, comments):
    rng, board = random.Random(seed), game.board()
    for ply in range(rng.randrange(40)):
        if ply == skipped:
            board = game.board(board.fen())
        if moves := list(board.legal_moves):
            board.push(rng.choice(moves))
    text = format_game(game, board, {"Event": name}, "*", comments)
    first, second = parse_games(text * 2, game)
    assert (first.board.root().fen(), first.board.move_stack) == (board.root().fen(), board.move_stack)
    assert first.tags == second.tags
    assert first.tags["Event"] == name.replace("\n", " ")
    if game is CHESS:
        assert list(chess.pgn.read_game(io.StringIO(text)).mainline_moves()) == board.move_stack


def test_the_written_form():
    board = CHESS.board("4k3/8/8/8/8/8/8/R3K3 b Q - 0 7")
    for move in ("Kd7", "O-O-O+", "Ke7"):
        board.push_san(move)
    assert format_game(CHESS, board, {"White": "Ann", "Round": 2}, "1-0", [None, "a}b"]) == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "2"]\n[White "Ann"]\n[Black "?"]\n[Result "1-0"]\n'
        '[SetUp "1"]\n[FEN "4k3/8/8/8/8/8/8/R3K3 b Q - 0 7"]\n\n7... Kd7 8. O-O-O+ {a)b} 8... Ke7 1-0\n\n'
    )


FRAGMENTS = [
    *'[]{}()";$%\\\n *.-²',
    "e4",
    "e5",
    "Nf3",
    "1.",
    "2.",
    "--",
    "1-0",
    '[Event "a"]',
    '[FEN "',
    "O-O",
    "炮二平五",
]


@settings(max_examples=300)
@given(
    st.sampled_from([CHESS, XIANGQI]),
    st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(" ".join) | st.binary().map(b" ".__add__),
)
def test_any_input_is_read_or_refused(tmp_path, game, content):
    (tmp_path / "a.pgn").write_bytes(content if isinstance(content, bytes) else content.encode())
    for raw in scan_games(tmp_path / "a.pgn", game):
        with suppress(BadRecord):
            line = raw.replay()
            assert line.codes == [game.encode_move(move) for move in raw.play().move_stack]
            raw.check_numbers()
            raw.check_variations()
