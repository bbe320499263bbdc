"""The closed loop's sources of steps for hand-written evaluations, apart and together."""

from types import SimpleNamespace

import numpy as np
import pytest

import tabiya
from tabiya.config.loading.loader import load_config, with_overrides
from tabiya.engine.engine import Engine
from tabiya.engine.leaves import LeafScorer
from tabiya.games import get_game
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import Worth
from tabiya.tuning import listing
from tabiya.tuning.selection import announce_new_criteria
from tabiya.tuning.texel.comparison import Comparison
from tabiya.tuning.texel.directions import find_directions, search_by_play
from tabiya.tuning.texel.positions import PositionsBuilder
from tabiya.tuning.texel.space import ParameterSpace
from tabiya.tuning.texel.tables import with_full_tables
from tests.tuning.support import (  # noqa: F401
    RANKS,
    TABLES,
    WEIGHTS,
    configured,
    history,
    inline_games,
    label,
    random_fens,
    scores,
    stop_at,
)

KNIGHTS = f"{TABLES}.middleGame.knight"


def classic(*parameters, **tuning):
    return load_config("classic", {"ioOptions.pgnOptions": None, "tuning": {"parameters": parameters, **tuning}})


def positions_of(space, targets, size):
    """The random positions, in games of this size, each with its score for White among ``targets``."""
    fens, builder = random_fens(), PositionsBuilder()
    found = space.model.tracer(space.start).at(fens, np.ones(len(fens), bool))
    rows = np.arange(len(found.indexes))
    builder.add(found.counts, found.middle, found.end, 0.0 * rows, np.array(targets)[found.indexes], rows // size)
    return builder.finish()


def test_comparison_learns_differences_and_ignores_what_rival_lines_share():
    space = ParameterSpace(classic(RANKS))
    truth = with_overrides(space.start, {f"{RANKS}.knight": 0.3, f"{RANKS}.bishop": 0.38})
    leaves = positions_of(space, scores(truth, random_fens()), 6)
    leaves.search_score[:] += np.random.default_rng(1).normal(0, 30, leaves.games)[leaves.game]
    fit = Comparison(space, leaves).fit(space.origin, 1, lambda _: None)
    gains = {each.piece: each.after - each.before for each in fit.record.worths if each.phase == "middleGame"}
    assert gains["bishop"] - gains["knight"] == pytest.approx(80, abs=20)
    assert fit.record.loss_after < fit.record.loss_before


def test_comparison_keeps_the_students_centipawn_whatever_the_teachers_is():
    space = ParameterSpace(classic(RANKS))
    leaves = positions_of(space, 1.5 * np.array(scores(space.start, random_fens())), 6)
    worths = Comparison(space, leaves).fit(space.origin, 1, lambda _: None).record.worths
    assert [each.after for each in worths] == pytest.approx([each.before for each in worths], rel=0.02)


def test_comparison_finds_a_worth_in_which_rival_lines_never_differ():
    space = ParameterSpace(classic(f"{RANKS}.queen", texel={"scale": 300}))
    leaves = positions_of(space, scores(with_overrides(space.start, {f"{RANKS}.queen": 0.8}), random_fens()), 1)
    worths = Comparison(space, leaves).fit(space.origin, 1, lambda _: None).record.worths
    gains = [each.after - each.before for each in worths if each.piece == "queen"]
    assert np.mean(gains) == pytest.approx(-200, abs=20)


def test_leaves_are_the_close_lines_and_a_teacher_with_more_nodes_sees_more():
    game, config = get_game("chess"), classic(RANKS)
    codes = [game.encode_move(game.move_from_uci(move)) for move in ("e2e4", "e7e5", "d1h5", "b8c6", "h5f7", "e8f7")]
    shallow, deep = (
        LeafScorer(config, Engine(config), nodes).along(game.start_fen, codes, [False, True, *[False] * 3, True])
        for nodes in (1, 2000)
    )
    assert list(deep.plies) == [1] * 5  # Taking the queen is no choice.
    middle, end = ParameterSpace(config).centipawns(ParameterSpace(config).origin)
    static = shallow.middle * (shallow.counts @ middle) + shallow.end * (shallow.counts @ end)
    assert shallow.teacher_scores == pytest.approx(static, abs=0.1)
    assert deep.teacher_scores != pytest.approx(static, abs=1)


def test_search_by_play_climbs_through_the_noise_of_games(tmp_path):
    space, rng = ParameterSpace(classic(RANKS)), np.random.default_rng(1)
    directions, variances = find_directions(space, positions_of(space, [0.0] * 1500, 40), space.origin, [], False)
    directions, variances = directions[:3], variances[:3]
    best = np.sqrt(variances) * (1, -1, 1) * 0.8

    def elo(change):
        return -2 * np.sum((np.linalg.lstsq(directions.T, change)[0] - best) ** 2)

    def outcomes(_, contests):
        chances = [0.5 + (elo(each.first) - elo(each.second)) / 695 for each in contests]
        return [[2 * int(rng.random() < chance) for _ in range(16)] for chance in chances]

    space.config_at = lambda change: (change, {})
    with Session.write(tmp_path / "a.tabiya", "tune") as session:
        matches = SimpleNamespace(session=session, seed_of=len, watcher=id, outcomes=outcomes)
        found, games = search_by_play(space, space.origin, directions, variances, 6000, "probes", matches)
        assert elo(space.origin) / 4 < elo(found) < 0
        assert 5900 < games <= 6000
        matches.outcomes = None  # The results are in the session.
        assert (search_by_play(space, space.origin, directions, variances, 6000, "probes", matches)[0] == found).all()


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_a_loop_tries_each_source_and_resumes_to_the_same_end(game, tmp_path):
    loop = {"games": 36, "gateGames": 2, "patience": 9, "rounds": 4 if game == "chess" else 1}
    section = {
        "parameters": [RANKS],
        "loop": loop,
        "texel": {"games": 4, "minimumGames": 1, "teacher": {"nodes": 20}},
        "confirm": None,
    }
    config, path = configured({"tuning": section, "maximumPlies": 30}, game), tmp_path / "a.tabiya"
    whole = tabiya.tune(config, session=tmp_path / "whole.tabiya")
    sources = [step.source for step in whole.steps]
    assert sum(step.games for step in whole.steps) <= 36
    assert whole.worths[0].piece == "pawn" and whole.rounds[0].worths[0].error > 0
    if game == "chess":
        assert list(dict.fromkeys(sources)) == ["comparison", "search by play", "fit to results"]
        last = f"Playing probes-{1 + sources.index('search by play')}"
        for watcher in (stop_at("Comparing lines", 2), stop_at("Reading positions"), stop_at(last, 1)):
            with pytest.raises(KeyboardInterrupt):
                tabiya.tune(config, session=path, watcher=watcher)
        assert tabiya.tune(config, session=path).to_json() == whole.to_json()
        tabiya.report(path, tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text("utf-8")
        assert all(text in page for text in ("Elo over the start", "1. Comparison", "What each piece is worth"))


def test_data_is_the_first_proposal_and_games_decide_on_it(tmp_path):
    truth = configured({RANKS: dict.fromkeys(("knight", "bishop", "rook", "queen"), 0.01)})
    data = label(tmp_path / "d", truth, random_fens()[:500])
    section = {"data": [data], "loop": {"rounds": 1, "gateGames": 12}, "texel": {"teacher": False, "scale": 250}}
    result = tabiya.tune(configured({"tuning": section}), session=tmp_path / "a.tabiya")
    assert result.rounds[0].loss_after < result.rounds[0].loss_before / 10
    assert [(step.source, step.trials[0].is_accepted) for step in result.steps] == [("fit to the data", False)]


def test_full_tables_change_no_score():
    start = classic(KNIGHTS, f"{TABLES}.endGame")
    tables = (full := with_full_tables(start)).evaluation_options.piece_square_tables
    assert [len(each) for each in (tables.middle_game.knight, tables.end_game.rook, tables.middle_game.rook)] == [
        64,
        64,
        32,
    ]
    assert scores(full, random_fens()[:50]) == pytest.approx(scores(start, random_fens()[:50]))


def test_a_prefix_that_would_switch_criteria_on_says_so_and_can_leave_them_off(caplog):
    announce_new_criteria(classic(WEIGHTS, f"{WEIGHTS}.tempo"))
    [warning] = caplog.messages
    assert ("kingSafety" in warning, "tempo" in warning, "tuning.newCriteria" in warning) == (True, False, True)
    announce_new_criteria(off := classic(WEIGHTS, f"{WEIGHTS}.tempo", newCriteria=False))
    assert len(caplog.messages) == 1
    names = {path.rpartition(".")[2] for path in ParameterSpace(off).chosen}
    assert names == {"material", "mobility", "pieceSquareValue", "castlingPotential", "tempo"}


def test_the_listing_names_squares_and_leaves_out_what_cannot_matter():
    pawns, start = f"{TABLES}.middleGame.pawn", classic(RANKS)
    tuned = with_overrides(
        start, {f"{pawns}.0": 0.1, f"{pawns}.24": 0.9, f"{RANKS}.king": 0.1, f"{WEIGHTS}.material": 0.5}
    )
    flagged = {f"{pawns}.0": listing.NEVER_SEEN, f"{RANKS}.king.endGame": listing.NEVER_SEEN, f"{KNIGHTS}.31": "rare"}
    assert listing.differences(start, tuned, [f"{pawns}.24"], flagged) == [
        (f"{WEIGHTS}.material", 1, 0.5, False),
        (f"{pawns}.a7", 0.87, 0.9, True),
    ]
    assert listing.undetermined(start, flagged) == {f"{KNIGHTS}.d8": "rare"}


def test_an_implausible_order_is_flagged():
    worths = [
        Worth(piece, "endGame", 0, after, 5) for piece, after in (("knight", 340), ("bishop", 320), ("queen", 330))
    ]
    assert listing.oddities("chess", worths) == [
        "Implausible: in the end game, the queen (330) is worth no more than the knight (340)."
    ]
