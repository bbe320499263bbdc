"""Fits to given data, with no games played."""

import gzip
import random

import numpy as np
import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data, load_config, with_overrides
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import TuningHistory
from tabiya.support.errors import InputError
from tests.support import ROOT
from tests.tuning.support import EVALUATION, PRESETS, RANKS, TABLES, WEIGHTS, label, random_fens, scores

PIECES = ("pawn", "knight", "bishop", "rook", "queen", "king")
FLAT_TABLES = {
    f"{TABLES}.middleGame": {piece: [0.5] * (64 if piece == "king" else 32) for piece in PIECES},
    f"{WEIGHTS}.pieceSquareValue": 0.1,
}
KING = f"{TABLES}.middleGame.king"


def plain(overrides=None):
    return with_overrides(config_from_data({"randomSeed": 1}), overrides or {})


@pytest.fixture
def fit(tmp_path):
    def fit(start, parameters, data, **texel):
        tuning = {"parameters": parameters, "data": [str(data)], "confirm": None, "texel": texel}
        return tabiya.tune(with_overrides(start, {"tuning": tuning}), session=tmp_path / "fit.tabiya", fresh=True)

    return fit


@pytest.fixture
def noisy(tmp_path):
    """Results that are drawn at random, from what the default piece values expect."""
    rng, fens, path = random.Random(1), random_fens(), tmp_path / "noisy.epd"
    results = (rng.random() < 1 / (1 + np.exp(-score / 250)) for score in scores(plain(), fens))
    path.write_text("".join(f"{fen} [{result:.1f}]\n" for fen, result in zip(fens, results, strict=True)))
    return path


def after(result, path):
    return result.changes[path][1]


def test_known_piece_values_are_recovered(fit, tmp_path):
    truth = plain({RANKS: {"knight": {"middleGame": 0.3, "endGame": 0.25}, "rook": 0.6}})
    data = label(tmp_path / "d", truth, random_fens(), scale=250)
    result = fit(plain({RANKS: {"knight": 0.9, "rook": 0.2}}), [RANKS], data, scale=250)
    assert after(result, f"{RANKS}.knight.middleGame") == pytest.approx(300, abs=4)
    assert after(result, f"{RANKS}.knight.endGame") == pytest.approx(250, abs=4)
    assert after(result, f"{RANKS}.rook.endGame") == pytest.approx(600, abs=8)
    assert result.rounds[0].loss_after < result.rounds[0].loss_before / 100


@pytest.mark.parametrize("scale", [120, 300])
def test_a_centipawn_keeps_its_size_however_sharp_the_results_are(fit, tmp_path, scale):
    result = fit(plain({f"{RANKS}.knight": 0.32}), [RANKS], label(tmp_path / "d", plain(), random_fens(), scale))
    assert result.rounds[0].scale == pytest.approx(scale, rel=0.05)
    assert result.config.evaluation_options.pawn_centipawns == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize("game", PRESETS)
def test_every_kind_of_value_is_fitted_at_once(fit, tmp_path, game):
    start = load_config(PRESETS[game], {"randomSeed": 1, f"{EVALUATION}.endGameScaling": None})
    truth = with_overrides(start, {f"{RANKS}.rook": 0.3, f"{WEIGHTS}.pieceSquareValue": 0.02})
    fens = random_fens(game)
    result = fit(start, [EVALUATION], label(tmp_path / "d", truth, fens[:1200]))
    wanted = np.array(scores(truth, fens[1200:])) * result.rounds[0].scale / 250
    before, now = (np.median(np.abs(scores(config, fens[1200:]) - wanted)) for config in (start, result.config))
    assert now < before / 2


def test_a_weight_is_fitted_from_zero_and_one_that_would_be_negative_is_held(fit, tmp_path):
    truth = plain(
        {f"{WEIGHTS}.tempo": 1, f"{EVALUATION}.criteriaParameters.tempo.move": -30, f"{WEIGHTS}.defence": 0.05}
    )
    result = fit(
        plain(), [RANKS, f"{WEIGHTS}.defence", f"{WEIGHTS}.tempo"], label(tmp_path / "d", truth, random_fens())
    )
    assert after(result, f"{WEIGHTS}.defence") == pytest.approx(0.05, rel=0.3)
    assert result.config.evaluation_options.criteria_weights.tempo == 0
    assert result.flagged[f"{WEIGHTS}.tempo"] == "held at the limit of its range"


def test_a_weight_is_held_while_its_table_is_fitted(fit, noisy):
    table = f"{EVALUATION}.criteriaParameters.tempo"
    result = fit(plain({f"{WEIGHTS}.tempo": 0.5}), [f"{WEIGHTS}.tempo", table], noisy)
    assert set(result.changes) == {f"{table}.move.middleGame", f"{table}.move.endGame"}
    assert result.config.evaluation_options.criteria_weights.tempo == 0.5


def test_what_the_data_cannot_determine_is_left_alone_and_flagged(fit, tmp_path):
    rooks = [f"4k2r/p{'p' * n}{7 - n}/8/8/8/8/PPP5/R3K3 w - - 0 1 [{1 - n / 5:.1f}]" for n in range(6)] * 10
    data = tmp_path / "d"
    data.write_text("\n".join([*rooks, "4k2r/1P5p/8/8/8/8/8/R3K3 b - - 0 1 [0.0]"]))
    start, ranks = plain({f"{WEIGHTS}.passedPawnRanks": 1}), f"{EVALUATION}.criteriaParameters.passedPawnRanks.rank"
    result = fit(start, [RANKS, ranks], data)
    old, new = start.evaluation_options, result.config.evaluation_options
    assert new.rank_values.knight == old.rank_values.knight
    assert new.rank_values.pawn != old.rank_values.pawn
    assert new.criteria_parameters.passed_pawn_ranks.rank.end_game[5] == 140
    assert result.flagged[f"{RANKS}.knight.endGame"] == "it never matters in the data"
    assert result.flagged[f"{ranks}.endGame.5"] == "it matters in only 1 of the games"
    assert "unproven" in result.verdict
    assert f"{ranks}.endGame.5" in fit(start, [RANKS, ranks], data, minimumGames=1).changes


def test_nothing_moves_if_nothing_is_determined(fit, noisy):
    result = fit(plain(), [f"{RANKS}.king"], noisy)
    assert result.config.evaluation_options == plain().evaluation_options
    assert len(result.flagged) == 2


def king_changes(result):
    return np.array([np.subtract(*result.changes.get(f"{KING}.{cell}", (0, 0))) for cell in range(64)]).reshape(8, 8)


def test_regularisation_holds_noise_back(fit, noisy):
    loose, chosen = (fit(plain(FLAT_TABLES), [KING], noisy, regularisation=each) for each in (0.001, None))
    assert chosen.rounds[0].regularisation >= 1
    assert np.abs(king_changes(chosen)).max() < np.abs(king_changes(loose)).max() / 5
    assert chosen.rounds[0].loss_after < loose.rounds[0].loss_after


def test_smoothness_ties_neighbours_together(fit, noisy):
    def roughness(smoothness):
        changes = king_changes(fit(plain(FLAT_TABLES), [KING], noisy, regularisation=0.1, smoothness=smoothness))
        return np.std(np.diff(changes[0])) / np.std(changes[0])

    assert roughness(20) < 0.7 * roughness(0)


@pytest.mark.parametrize("symmetric", [False, True])
def test_symmetry_and_the_pictures_of_tables(fit, noisy, tmp_path, symmetric):
    result = fit(
        plain(FLAT_TABLES), [KING, f"{TABLES}.middleGame.pawn"], noisy, regularisation=0.1, symmetric=symmetric
    )
    tables = result.config.evaluation_options.piece_square_tables.middle_game
    king = np.reshape(tables.king, (8, 8))
    assert (king == king[:, ::-1]).all() == symmetric
    assert len(tables.pawn) == 32
    with Session.read(tmp_path / "fit.tabiya") as session:
        history = TuningHistory.read(session)
    assert [(table.piece, np.shape(table.after)) for table in history.tables] == [("pawn", (8, 8)), ("king", (8, 8))]
    assert np.ptp(history.tables[1].after) == pytest.approx(np.ptp(king_changes(result)), abs=0.3)
    assert history.paths[f"{KING}.4"] == result.changes[f"{KING}.4"]
    assert history.rounds[0].curve[0].validation == pytest.approx(result.rounds[0].loss_before)


def test_score_weight_blends_the_searchs_score_into_the_target(fit, noisy):
    lines, searched = noisy.read_text().splitlines(), scores(plain({f"{RANKS}.knight": 0.7}), random_fens())
    noisy.write_text("".join(f"{line} {score:.0f}\n" for line, score in zip(lines, searched, strict=True)))

    def knight_over_bishop(weight):
        result = fit(plain(), [RANKS], noisy, scoreWeight=weight)
        return after(result, f"{RANKS}.knight.middleGame") / after(result, f"{RANKS}.bishop.middleGame")

    results_alone, blend, scores_alone = map(knight_over_bishop, (0, 0.5, 1))
    assert results_alone < blend < scores_alone == pytest.approx(2, abs=0.1)


def test_whole_games_are_held_out(fit, tmp_path):
    # Each game is one position many times over, so the held-out loss shows how many of each were held out.
    data, fen = tmp_path / "d", "4k3/8/8/8/8/8/P7/4K3 w - - 0"
    data.write_text("".join(f"{fen} {game} [{game % 2}.0]\n" * 30 for game in range(2, 42)))
    won, lost = (1 / (1 + np.e)) ** 2, (np.e / (1 + np.e)) ** 2
    few, half = (fit(plain(), [RANKS], data, scale=100, validationShare=each).rounds[0] for each in (0.01, 0.5))
    assert few.games == 40
    assert few.loss_before in (pytest.approx(won), pytest.approx(lost))
    assert few.loss_before != half.loss_before == pytest.approx((won + lost) / 2, abs=0.1)


GAMES = """[Result "1-0"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n[Result "0-1"]\n\n1. d4 d5 2. Nf3 Nf6 0-1\n
[Result "0-1"]\n\n1. d4 d5 2. Nf3 Nf6 0-1\n\n[Result "*"]\n\n1. c4 c5 *\n\n[Result "1-0"]\n\n1. e4 e5 2. Ke3 1-0\n
[Result "1-0"]\n[Termination "Time forfeit"]\n\n1. g3 g6 1-0\n\n[Result "1/2-1/2"]\n\n1. e4 d5 2. exd5 Nf6 1/2-1/2\n"""


def test_pgn_gives_the_quiet_positions_of_its_distinct_decided_games(fit, tmp_path, caplog):
    data = tmp_path / "games.gz"
    data.write_bytes(gzip.compress(GAMES.encode()))
    whole, cut = (fit(plain(), [RANKS], data, skipPlies=plies).rounds[0] for plies in (0, 2))
    assert (whole.games, whole.positions) == (3, 11)
    assert cut.positions == 5
    assert "Ke3" in caplog.text


def test_positions_that_cannot_be_played_are_skipped_and_reported(fit, noisy, caplog):
    whole, lines = fit(plain(), [RANKS], noisy).rounds[0], noisy.read_text().splitlines()
    lines[200:200] = ["bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1 [0.5]", "8/8/8/8/8/8/P7/4K3 w - - 1-0"]
    noisy.write_text("\n".join(lines))
    assert fit(plain(), [RANKS], noisy).rounds[0].positions == whole.positions
    assert "line 201: skipped" in caplog.text
    assert "line 202: skipped" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4k3/8/8/8/8/8/P7/8 w - - 0-1", "no usable position .line 1: .*White has no king"),
        ("4k3/8/8/8/8/8/P8/4K3 w - - 0-1", "no usable position .line 1: .*rank 2 has 9 squares"),
        ("4k3/8/8/8/8/8/P7/4K3 w - - 1-0", "only one game"),
        ("", "data.txt"),
        ("just some words", "data.txt"),
    ],
)
def test_bad_data_is_explained(fit, tmp_path, text, message):
    (tmp_path / "data.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        fit(plain(), [RANKS], tmp_path / "data.txt")


@pytest.mark.parametrize(
    ("parameter", "message"),
    [
        ("searchOptions.drawScore", "`method: spsa` can tune it"),
        (f"{EVALUATION}.criteriaParameters.threats", "its criterion is not in use"),
        (TABLES, "give it starting values"),
    ],
)
def test_what_cannot_be_fitted_is_refused_before_a_session_is_made(fit, noisy, tmp_path, parameter, message):
    with pytest.raises(InputError, match=message):
        fit(plain(), [parameter], noisy)
    assert not (tmp_path / "fit.tabiya").exists()


@pytest.mark.parametrize("weight", [0, 1])
def test_a_criterion_of_the_users_own_is_fitted_like_any_other(fit, tmp_path, weight):
    source, key = ROOT / "config" / "examples" / "criteria.py", f"{EVALUATION}.customCriteria.free_rooks"
    start = plain({key: {"filePath": str(source), "weight": weight, "middleGame": 10, "endGame": 10}})
    truth = with_overrides(start, {key: {"weight": 1, "middleGame": 40, "endGame": 40}})
    fens = random_fens()[:500]
    result = fit(start, [key], label(tmp_path / "d", truth, fens), scale=250, regularisation=1e-5)
    fitted = result.config.evaluation_options.custom_criteria["free_rooks"]
    assert (fitted.weight, fitted.middle_game, fitted.end_game) == pytest.approx((1, 40, 40), rel=0.03)
