import io

import chess
import chess.pgn
import chess.polyglot
import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.ui import MoveNotation
from tabiya.formats.pgn import parse_games, read_games
from tabiya.formats.pgn_writer import format_game
from tabiya.games import game_named
from tabiya.games.base import Game
from tabiya.games.setup import Setup
from tabiya.games.starts import Starts
from tests.support import public_data

CHESS, GAME = game_named("chess"), game_named("chess960")
INNER_ROOKS = "4k3/8/8/8/8/8/8/RR2K1RR w {} - 0 1"
FAR_KING = "4k3/8/8/8/8/8/8/RK5R w KQ - 0 1"
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5"


@pytest.mark.parametrize(
    ("rights", "written", "rooks"),
    [("KQ", "KQ", "a1 h1"), ("HA", "KQ", "a1 h1"), ("BG", "GB", "b1 g1"), ("GQ", "GQ", "a1 g1")],
)
def test_both_styles_of_fen_are_read_and_x_fen_is_written(rights, written, rooks):
    board = GAME.board(INNER_ROOKS.format(rights))
    assert list(map(chess.square_name, chess.SquareSet(board.castling_rights))) == rooks.split()
    assert board.fen() == INNER_ROOKS.format(written)
    assert Setup(GAME, board).fen() == board.fen()


def test_a_start_may_be_given_by_number():
    assert GAME.board("518").fen() == chess.STARTING_FEN
    assert GAME.board("0/959").fen() == "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"
    with pytest.raises(tabiya.InputError, match="no starting position 960"):
        GAME.board("1/960")


def test_without_the_variant_a_position_or_a_game_names_the_key(caplog):
    for fen in (GAME.board("0").fen(), GAME.board("0").shredder_fen(), INNER_ROOKS.format("G")):
        with pytest.raises(tabiya.InputError, match="variant: chess960"):
            CHESS.board(fen)
    with pytest.raises(tabiya.InputError, match="variant: chess960"):
        list(parse_games('[Variant "Fischer Random"]\n1. e4 *', CHESS))
    # One side's misplaced king may be a slip, so its rights are dropped.
    assert not CHESS.board(FAR_KING).castling_rights
    assert "variant: chess960" in caplog.text


@pytest.mark.parametrize(
    ("text", "move"), [("O-O", "b1h1"), ("b1h1", "b1h1"), ("b1g1", "b1h1"), ("0-0-0", "b1a1"), ("b1c1", "b1c1")]
)
def test_castling_is_read_in_every_form_that_is_no_kings_step(text, move):
    board = GAME.board(FAR_KING)
    assert (parsed := GAME.parse_move(board, text)).uci() == move
    for notation in GAME.notations:
        assert GAME.parse_move(board, GAME.format_move(board, parsed, notation)) == parsed
    assert GAME.format_move(board, parsed, MoveNotation.SAN) in ("O-O", "O-O-O", "Kc1")


def test_keys_are_polyglots():
    for board in (*map(GAME.board, ("0", "0/959", FAR_KING)), GAME.board(INNER_ROOKS.format("G"))):
        assert GAME.polyglot_key(board) == chess.polyglot.zobrist_hash(board)


def test_a_standard_line_is_replayed_with_the_variants_castling():
    tokens = f"{ITALIAN} O-O d6 d3 Be6 Nc3 Qd7 Be3 O-O-O".split()
    assert GAME.replay(None, tokens) == Game.replay(GAME, None, tokens) != CHESS.replay(None, tokens)


def test_one_book_serves_both_variants(tmp_path):
    (path := tmp_path / "book.pgn").write_text(f"{ITALIAN} O-O *")
    for variant, move in (("standard", "e1g1"), ("chess960", "e1h1")):
        config = config_from_data({"variant": variant, "ioOptions": {"pgnOptions": [{"databaseFilePath": str(path)}]}})
        engine = tabiya.Engine(config)
        board = next(parse_games(f"{ITALIAN} *", engine.game)).board
        assert [each.move.uci() for each in engine.book.candidates(board)] == [move]


def test_public_games_are_read_and_written_as_python_chess_does():
    path = public_data("pgn/cutechess-fischerrandom.pgn")
    games, stream = list(read_games(path, GAME, strict=True)), io.StringIO(path.read_text())
    assert len(games) == 4
    for game in games:
        written = chess.pgn.read_game(io.StringIO(format_game(GAME, game.board)))
        assert written.headers["Variant"] == "Chess960"
        assert game.board.move_stack == list(chess.pgn.read_game(stream).mainline_moves())
        assert game.board.move_stack == list(written.mainline_moves())
        assert game.raw.replay().codes == list(map(GAME.encode_move, game.board.move_stack))


def test_starts_follow_the_seed_and_do_not_repeat():
    single, double = (config_from_data({"variant": name}) for name in ("chess960", "doubleChess960"))
    fens = list(map(Starts(single, 1).fen, range(960)))
    assert set(fens) == {chess.Board.from_chess960_pos(number).fen() for number in range(960)}
    assert Starts(single, 1).fen(0) == fens[0] != Starts(single, 2).fen(0)
    doubles = set(map(Starts(double, 1).fen, range(3000)))
    assert len(doubles) == 3000
    assert len(doubles.intersection(fens)) < 20


def test_the_variant_belongs_to_chess_and_to_the_whole_batch():
    with pytest.raises(tabiya.InputError, match="a variant of chess, not of xiangqi"):
        tabiya.load_config("xiangqi", {"variant": "chess960"})
    with pytest.raises(tabiya.InputError, match="belongs to the whole batch"):
        config_from_data({"batch": {"players": {"a": {"variant": "chess960"}}}})


def test_a_king_may_castle_across_the_board_into_a_helpmate():
    answer = tabiya.solve("chess960", "1k5r/5ppp/8/7Q/8/3B4/8/K7 b k -", "h#1")
    assert "b8h8" in [key.uci() for key in answer.keys]
