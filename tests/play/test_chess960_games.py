import chess
import pytest

import tabiya
from tabiya.engine.replaying import replay
from tabiya.formats.training.games import ScoredGame, ScoredGames
from tabiya.formats.training.viri import write_viri
from tabiya.games import game_named
from tests.experiments.helpers import TWO_PLAYERS, inline, small_config, stored_games, write_config  # noqa: F401
from tests.support import public_data, read_scored

CHESS, GAME = game_named("chess"), game_named("chess960")
BARE = {"randomPlies": 0}


def is_mirrored(fen):
    ranks = fen.split()[0].split("/")
    return ranks[0] == ranks[7].lower()


def scored(path, game):
    return [each for games in read_scored(path, game) for each in games]


@pytest.mark.parametrize("variant", ["chess960", "doubleChess960"])
def test_each_pair_of_games_has_a_shuffled_start(variant):
    batch = {"games": 4, "players": TWO_PLAYERS | {"shallow": {"extends": "classic"}}, "openings": BARE}
    tabiya.run(write_config("a.yaml", batch, variant=variant))
    openings = [game.record.opening for game in stored_games("a.tabiya")]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert [(each.moves, is_mirrored(each.fen)) for each in openings] == 4 * [((), variant == "chess960")]
    assert tabiya.verify("a.tabiya").identical == 4
    assert all(game.to_pgn().board().chess960 for game in tabiya.read_games("a.tabiya"))


@pytest.mark.parametrize(("games", "plies"), [(1, 0), (2, 8)])
def test_random_plies_follow_the_start_unless_there_is_one_game(games, plies):
    tabiya.run(small_config({"games": games}, variant="chess960"), session="a.tabiya")
    assert [len(game.record.opening.moves) for game in stored_games("a.tabiya") if game.record.opening.fen] == [
        plies
    ] * games
    assert tabiya.verify("a.tabiya").identical == games


def test_generated_games_need_no_random_plies_and_serve_only_their_variant(tmp_path):
    config = small_config({}, variant="doubleChess960", generation={"positions": 100, "randomPlies": 0})
    summary = tabiya.generate(config, session="g.tabiya")
    assert len({game.fen for game in scored(tmp_path / "g.tabiya", GAME)}) == summary.games >= 5
    assert tabiya.verify("g.tabiya").identical == summary.games
    with pytest.raises(tabiya.InputError, match="variant: chess960"):
        scored(tmp_path / "g.tabiya", CHESS)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [("1r1k3r/8/8/8/8/8/8/RK5R w KQkq - 0 1", "b1c1 d8b8"), ("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", "e1h1")],
)
def test_viriformat_flags_castling_and_gives_it_back(tmp_path, fen, moves):
    codes = [GAME.encode_move(chess.Move.from_uci(move)) for move in moves.split()]
    games = ScoredGames.of([ScoredGame(fen, 1, codes, [5] * len(codes), [False] * len(codes))])
    [data] = write_viri(GAME, games, replay(tabiya.Engine(small_config({}, variant="chess960")), games))
    assert int.from_bytes(data[-8:-6], "little") == 2 << 14 | codes[-1]
    (path := tmp_path / "a.vf").write_bytes(data)
    [read] = scored(path, GAME)
    assert (GAME.board(read.fen).fen(), list(read.moves)) == (fen, codes)


def test_public_games_in_viriformat_are_legal_and_are_written_back_alike():
    path, engine = public_data("neural/test-vf.bin"), tabiya.Engine(small_config({}, variant="chess960"))
    [games] = read_scored(path, GAME)
    assert games.lengths.tolist() == [168, 104, 68, 182, 120, 145, 108, 140, 58]
    for written in write_viri(GAME, games, replay(engine, games)):
        assert written[:24] in path.read_bytes()
        assert written[32:] in path.read_bytes()


def test_labelled_positions_may_name_their_rooks(tmp_path):
    (path := tmp_path / "a.txt").write_text(f"{GAME.board('0').shredder_fen()} | 10 | 0.5\n")
    assert [GAME.board(each.fen).fen() for each in scored(path, GAME)] == [GAME.board("0").fen()]
