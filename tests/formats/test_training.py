import gzip
import struct

import chess
import numpy as np
import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.engine.replaying import replay
from tabiya.formats.training.games import NO_SCORE, ScoredGame, ScoredGames
from tabiya.formats.training.records import RecordReader
from tabiya.formats.training.viri import read_viri, write_viri
from tabiya.games import get_game
from tests.support import public_data, read_scored

CHESS = get_game("chess")
QUICK = {"searchOptions.softNodes": 20, "randomSeed": 3, "generation": {"positions": 1500, "randomMoves": 0.1}}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path = tmp_path_factory.mktemp("training") / "g.tabiya"
    tabiya.generate(tabiya.load_config("strong", QUICK), path, workers=1)
    return path


@pytest.fixture
def export(tmp_path, capfdbinary):
    def run(session, form, *flags):
        assert main(["export", str(session), "--format", form, *flags]) == 0
        (path := tmp_path / f"exported-{form}").write_bytes(capfdbinary.readouterr().out)
        return path

    return run


def positions(path, game=CHESS):
    """Each scored position's board, White's score and White's half points."""
    found = []
    for each in (each for games in read_scored(path, game) for each in games):
        board = game.board(each.fen)
        for code, score in zip(each.moves.tolist(), each.scores.tolist(), strict=True):
            if score != NO_SCORE:
                found.append((board.copy(stack=False), score, each.half_points))
            if code:
                board.push(game.decode_move(code))
    return found


def as_text(found):
    return [(board.fen(), score, half_points) for board, score, half_points in found]


@pytest.mark.parametrize("form", ["viriformat", "text"])
def test_a_format_round_trips(session, export, form):
    expected = as_text(positions(session))
    assert len(expected) == tabiya.status(session).positions
    assert as_text(positions(export(session, form))) == expected


def test_bulletformat_round_trips_as_the_mover_sees_it(session, export):
    expected = [
        (board.board_fen(), score, points) if board.turn else (board.mirror().board_fen(), -score, 2 - points)
        for board, score, points in positions(session)
    ]
    path = export(session, "bulletformat")
    assert [(board.board_fen(), *labels) for board, *labels in positions(path)] == expected
    first = chess.BaseBoard(expected[0][0])
    mask, _, *rest = struct.unpack_from("<Q16shBBB3x", path.read_bytes())
    assert (mask, *rest) == (first.occupied, *expected[0][1:], first.king(True), first.king(False) ^ 56)


def test_quiet_only_leaves_out_checks_captures_and_mates(session, export):
    quiet, engine = positions(export(session, "text", "--quiet-only")), tabiya.Engine(tabiya.Config())
    assert 0.4 < len(quiet) / len(positions(session)) < 0.9
    assert all(engine.is_quiet(board.fen()) and abs(score) < 30000 for board, score, _ in quiet)


def test_viriformat_spells_the_special_moves_as_its_description_does(tmp_path):
    fen = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 3 20"
    moves = [CHESS.encode_move(chess.Move.from_uci(text)) for text in ("e5d6", "e8g8", "b7a8r", "g8g7", "e1c1")]
    games = ScoredGames.of([ScoredGame(fen, 2, moves, [1, -2, 3, 4, 5], [False] * 5)])
    [data] = write_viri(CHESS, games, replay(tabiya.Engine(tabiya.load_config("strong")), games))
    assert data[8:13] == bytes([0x56, 0x86, 0x00, 0xDE, 0x0E])
    assert struct.unpack_from("<BBHhB", data, 24) == (chess.D6, 3, 20, 1, 2)
    words = [
        36 | 43 << 6 | 1 << 14,
        60 | 63 << 6 | 2 << 14,
        49 | 56 << 6 | 2 << 12 | 3 << 14,
        62 | 54 << 6,
        4 | 2 << 14,
    ]
    assert list(struct.iter_unpack("<Hh", data[32:])) == [*zip(words, [1, -2, 3, 4, 5], strict=True), (0, 0)]
    (tmp_path / "one.vf").write_bytes(data)
    [read] = read_viri(RecordReader(tmp_path / "one.vf"))
    assert (read.fen, read.moves.tolist()) == (fen, moves)


def test_the_public_sample_has_its_nine_games(caplog):
    path = public_data("neural/test-vf.bin")
    games = list(read_viri(RecordReader(path)))
    assert [len(game.moves) for game in games] == [168, 104, 68, 182, 120, 145, 108, 140, 58]
    for game in games:
        board = chess.Board(game.fen, chess960=True)
        for move in map(CHESS.decode_move, game.moves):
            assert board.is_legal(move)
            board.push(move)


def test_a_batch_and_xiangqi_export_too(tmp_path, export, capfdbinary):
    keys = {"randomSeed": 1, "searchOptions.nodes": 50, "maximumPlies": 40, "batch.games": 2}
    tabiya.run(tabiya.load_config("classic", keys | {"batch.openings.randomPlies": 1}), batch := tmp_path / "b.tabiya")
    assert 20 < len(positions(batch)) < 78, "book moves have no score"
    assert as_text(positions(export(batch, "viriformat"))) == as_text(positions(batch))

    xiangqi, session = get_game("xiangqi"), tmp_path / "x.tabiya"
    tabiya.generate(tabiya.load_config("xiangqi", QUICK), session, positions=200, workers=1)
    assert as_text(positions(export(session, "text"), xiangqi)) == as_text(positions(session, xiangqi))
    assert main(["export", str(session), "--format", "bulletformat"]) == 2
    assert b"xiangqi has the format text" in capfdbinary.readouterr().err


@pytest.mark.parametrize(
    ("form", "spoil", "message"),
    [
        ("bulletformat", lambda data: data[:100], "at byte 96: .* ends 4 bytes into a record"),
        ("bulletformat", lambda data: data[:64] + data[65:], "at byte 64: not a whole bulletformat position"),
        ("bulletformat", lambda data: data[:58] + b"\7" + data[59:], "at byte 32: .* its result is 7"),
        ("bulletformat", lambda data: b"\xff" * 32 + data, "at byte 0: neither bulletformat"),
        ("viriformat", lambda data: data[:74], "at byte 0: .* ends after 10 of its plies"),
        ("viriformat", lambda data: data + data[:9], r"at byte \d,\d{3}: .* ends 9 bytes into a first position"),
        ("viriformat", lambda data: data[:40] + b"\xff\x0e" + data[42:], "at byte 0: .* its ply 3 is illegal"),
        ("viriformat", lambda data: data[:40] + b"\0\0\1\0" + data[44:], "at byte 0: .* ply 3 has a score but no move"),
    ],
)
def test_damage_is_reported_with_its_offset(session, export, tmp_path, form, spoil, message):
    (path := tmp_path / "spoilt.bin").write_bytes(spoil(export(session, form).read_bytes()))
    engine = tabiya.Engine(tabiya.load_config("classic"))
    with pytest.raises(tabiya.InputError, match=rf"spoilt\.bin, {message}"):
        for games in read_scored(path, CHESS):
            replay(engine, games)


def test_the_tuner_reads_the_same_positions_from_each_form(session, export, tmp_path):
    from tabiya.engine.tracing import Tracer
    from tabiya.tuning.texel.reader import QuietPositionReader

    def read(path):
        config = tabiya.load_config("strong")
        [found] = QuietPositionReader(config, Tracer(config), lambda _: None).read_file(path)
        return np.abs(found.search_score).tolist()

    (packed := tmp_path / "games.vf.gz").write_bytes(gzip.compress(export(session, "viriformat").read_bytes()))
    assert len(read(session)) > 600
    assert read(session) == read(packed) == read(export(session, "bulletformat")) == read(export(session, "text"))
