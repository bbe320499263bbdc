import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import tabiya
from tabiya.cli.app import main
from tabiya.config.models.neural import NeuralOptions
from tabiya.engine.learner import Learner, Shape, pack_samples
from tabiya.engine.replaying import replay
from tabiya.engine.resources import Resources
from tabiya.formats.training.games import NO_SCORE, ScoredGame, ScoredGames
from tabiya.games import get_game
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.store import Session
from tabiya.tuning import tune as tuning
from tabiya.tuning.data.scored import read_scored
from tabiya.tuning.neural.samples import gather_samples, white_targets
from tabiya.tuning.neural.training import Training, suit
from tests.engine.networks import PRESETS, random_network, with_network
from tests.experiments.helpers import InlinePool

QUICK = {
    "randomSeed": 1,
    "maximumPlies": 160,
    "searchOptions.softNodes": 20,
    "searchOptions.transpositions.megabytes": 1,
}
BLIND = {
    "evaluationOptions.rankValues": {"pawn": 0.02, "knight": 0.001, "bishop": 0.001, "rook": 0.001, "queen": 0.001}
}
"""A player that hardly values its pieces, which a network soon improves on."""


@pytest.fixture(autouse=True)
def inline(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tuning, "open_pool", lambda *_: InlinePool())


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    paths = {game: tmp_path_factory.mktemp("data") / f"{game}.tabiya" for game in PRESETS}
    for game, positions in (("chess", 20_000), ("xiangqi", 600)):
        config = tabiya.load_config(PRESETS[game], QUICK | {"generation.randomMoves": 0.05})
        tabiya.generate(config, paths[game], positions=positions, workers=1)
    return paths


def groups(data, game="chess"):
    return list(read_scored(data[game], get_game(game), None))


def samples_of(data, **neural):
    config = tabiya.load_config("strong", {"tuning.neural": {"validationShare": 0.2} | neural})
    return gather_samples(config, Resources(), groups(data), config.tuning.neural.mirrored, 1, lambda _: None)


def random_learner(data, game, shape, count=200):
    """On the first positions of the games, which come with it."""
    games, rng, rules = groups(data, game)[0], np.random.default_rng(1), get_game(game)
    boards = replay(tabiya.Engine(tabiya.load_config(PRESETS[game])), games)
    columns = rng.random(count), rng.normal(0, 50, count)
    samples = pack_samples(rules, boards.cells[:count], boards.black_to_move[:count], *columns, shape.is_mirrored)
    learner = Learner(rules, shape, samples, 200, 2)
    learner.randomise(rng)
    learner.input_weights *= 4  # So that some sums are clamped at each end.
    learner.output_biases[:] = rng.normal(0, 0.1, shape.buckets)
    return learner, games


@pytest.mark.parametrize("game", PRESETS)
def test_the_gradient_matches_finite_differences(data, game):
    learner, _ = random_learner(data, game, Shape(32, 2, True))
    indexes, rng = np.arange(200, dtype=np.int32), np.random.default_rng(2)
    learner.pass_over(indexes, learn=True)
    gradient, start = learner.gradients.sum(axis=0), learner.parameters.copy()
    for part in (learner.input_weights, learner.biases, learner.output_weights, learner.output_biases):
        part += 2e-4 * rng.choice([-1, 1], part.shape)
        step, above = learner.parameters - start, learner.pass_over(indexes)
        learner.parameters[:] = start - step
        # A random step's effect has about this size. The few sums that it carries past a clamp make the error.
        usual = float(np.linalg.norm(gradient * step))
        assert (above - learner.pass_over(indexes)) / 2 == pytest.approx(gradient @ step, abs=0.05 * usual)
        assert usual > 0
        learner.parameters[:] = start


def test_a_step_is_adamws_within_the_limits_of_quantisation(data):
    learner, _ = random_learner(data, "chess", Shape(16, 1, False))
    learner.output_weights[:4] = 5
    weights, first, second = learner.parameters.astype(float), 0, 0
    for number in (1, 2):
        learner.pass_over(np.arange(200, dtype=np.int32), learn=True)
        gradient = learner.gradients.sum(axis=0)
        first, second = 0.9 * first + 0.1 * gradient, 0.999 * second + 0.001 * gradient**2
        change = first / (1 - 0.9**number) / (np.sqrt(second / (1 - 0.999**number)) + 1e-6)
        weights = (weights * (1 - 0.01 * 0.5) - 0.01 * change).clip(-127 / 64, 127 / 64)
        learner.step(number, 0.01, 0.5)
        assert learner.parameters == pytest.approx(weights, abs=1e-4)
    assert not learner.gradients.any()


@pytest.mark.parametrize(("game", "shape"), [("chess", Shape(48, 4, True)), ("xiangqi", Shape(16, 2, True))])
def test_quantised_play_follows_the_floating_point_model(data, tmp_path, game, shape):
    learner, games = random_learner(data, game, shape)
    engine = tabiya.Engine(with_network(tmp_path / "n", learner.quantised()))
    boards = replay(engine, games, evaluate=True)
    quiet = np.flatnonzero(boards.is_quiet[:200])
    floating = np.array([learner.output(index) for index in quiet])
    assert np.std(floating) > 30
    assert np.abs(boards.evaluations[quiet] - floating).mean() < 0.04 * np.std(floating)
    before = learner.quantised()
    wider = Learner(get_game(game), shape._replace(width=64), learner._samples, 200, 1)
    wider.randomise(np.random.default_rng(3))
    wider.adopt(before)
    assert [wider.output(index) for index in quiet] == pytest.approx(boards.evaluations[quiet], abs=1.1)


def test_targets_fade_into_the_result_but_not_across_a_random_move():
    game = ScoredGame("", 2, [1] * 5, [NO_SCORE, 0, -200, 400, 100], [False, False, True, False, False])
    own, options = expit(np.array([0, -2, 4, 1])), NeuralOptions(scale=100, score_horizon=1)
    last = (own[3] + 1) / 2
    expected = np.array([(own[0] + own[1]) / 2, own[1], (own[2] + last) / 2, last])
    assert white_targets(ScoredGames.of([game]), options)[1:] == pytest.approx(expected)
    blended = options.model_copy(update={"score_weight": 0.25})
    assert white_targets(ScoredGames.of([game]), blended)[1:] == pytest.approx(0.75 + 0.25 * expected)


def test_whole_games_are_held_out(data):
    samples = samples_of(data)
    runs = 1 + np.count_nonzero(np.diff(samples.held_out) > 1)
    assert 0.1 < len(samples.held_out) / len(samples.packed) < 0.3
    assert 10 < runs < 0.3 * samples.games
    assert len(samples_of(data, validationShare=0.02).held_out) < len(samples.held_out) / 2


def test_the_shape_and_the_pull_suit_the_data_unless_they_are_given():
    small, large = (suit(NeuralOptions(), positions, None) for positions in (10**6, 10**8))
    assert (small.width, small.buckets, large.width, large.buckets) == (32, 1, 256, 4)
    assert small.weight_decay > large.weight_decay > 0
    assert small.smoothness > large.smoothness > 0
    given = NeuralOptions(width=16, buckets=2, weight_decay=0, smoothness=0)
    assert suit(given, 10**8, None) == given
    from_start = suit(given, 10**6, random_network(width=40, buckets=3, mirrored=False))
    assert (from_start.width, from_start.buckets, from_start.mirrored) == (48, 3, False)


def test_every_setting_changes_the_network_and_threads_do_not(data):
    samples = samples_of(data)

    def trained(seed=1, workers=1, **changes):
        options = NeuralOptions(**{"epochs": 2, "batch_size": 1024} | changes)
        training = Training(get_game("chess"), samples, options, seed, None)
        training.run(0, workers, lambda _: None, lambda _: None)
        return training.learner.quantised().to_bytes()

    settings = {"width": 16, "buckets": 2, "mirrored": False, "epochs": 3, "batch_size": 512, "learning_rate": 0.001}
    settings |= {"weight_decay": 5, "smoothness": 0, "scale": 100}
    networks = [trained(), trained(seed=2), *(trained(**{name: value}) for name, value in settings.items())]
    assert len(set(networks)) == len(networks)
    assert trained(workers=2) == networks[0]


def neural(data=None, preset="strong", keys=None, rounds=1, **options):
    section = {"method": "neural", "data": [str(data)] if data else [], "neural": {"batchSize": 256} | options}
    section |= {"loop": {"rounds": rounds, "gateGames": 12}, "confirm": {"games": 20}}
    return tabiya.load_config(preset, QUICK | {"tuning": section} | (keys or {}))


def network_of(config):
    return Resources.gather(config).network(config).network


def test_a_network_mends_a_blind_player_and_the_pair_of_files_can_be_moved(data, tmp_path):
    result = tabiya.tune(neural(data["chess"], keys=BLIND, epochs=6), "mine.yaml", "s.tabiya")
    assert result.proven
    assert result.to_json()["validationLoss"]["after"] < result.to_json()["validationLoss"]["before"] / 2
    (tmp_path / "away").mkdir()
    for name in ("mine.yaml", "mine.network"):
        shutil.move(name, "away")
    moved = tabiya.load_config("away/mine.yaml")
    network, engine = network_of(moved), tabiya.Engine(moved)
    assert (network.base, network.training["data"]) == (moved.evaluation_options.network_base, ["chess.tabiya"])
    worth = engine.network_worth(engine.game.board("r1bqk2r/pp3ppp/2n5/8/8/2N5/PP3PPP/R1BQK2R w - - 0 1"))
    assert worth[3] > worth[8] + 100, "a queen is worth more than a pawn"

    tabiya.report("s.tabiya", "r.html")
    page = Path("r.html").read_text("utf-8")
    assert page.count('class="heat worth"') == 3
    assert "held out, no network" in page


def test_an_interrupted_training_goes_on_to_the_same_network(data):
    config = neural(data["chess"], keys=BLIND | {"tuning.confirm": None}, epochs=4)
    tabiya.tune(config, "whole.yaml", "whole.tabiya")
    seen = []

    def interrupt(progress):
        if progress.stage == "Training":
            seen.append(progress.done / progress.total)
            if len(seen) == 3:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tabiya.tune(config, "broken.yaml", "broken.tabiya", watcher=interrupt)
    tabiya.tune(config, "broken.yaml", "broken.tabiya", watcher=interrupt)
    assert min(seen[3:], default=1) >= 0.5
    assert Path("broken.network").read_bytes() == Path("whole.network").read_bytes()


def test_later_rounds_generate_with_the_accepted_network_and_can_score_old_games_again(data):
    config = neural(data["chess"], keys=BLIND | {"generation.positions": 300}, rounds=2, epochs=4)
    result = tabiya.tune(tabiya.with_overrides(config, {"tuning.loop.games": 500}), "mine.yaml", "s.tabiya")
    assert result.steps[0].accepted
    with Session.read("s.tabiya") as session:
        assert generation_names(session) == ["round-2"]
        assert StoredGeneration(session).config_data["evaluationOptions"]["criteriaWeights"]["network"] > 0
    assert result.to_json()["rounds"][1]["positions"] > result.to_json()["rounds"][0]["positions"]

    deeper = {"searchOptions.softNodes": 40, "tuning.confirm": None}
    tabiya.tune(neural(data["xiangqi"], "xiangqi", deeper, rescore=True, epochs=1), "again.yaml", "again.tabiya")
    with Session.read("again.tabiya") as session:
        [old], [new] = groups(data, "xiangqi"), StoredGeneration(session, "rescored-1").scored_games()
    assert (old.moves.tolist(), (old.scores == NO_SCORE).tolist()) == (
        new.moves.tolist(),
        (new.scores == NO_SCORE).tolist(),
    )
    assert (old.scores != new.scores).mean() > 0.3
    is_plain = np.abs(old.scores.astype(int)) < 2000
    assert np.corrcoef(old.scores[is_plain], new.scores[is_plain].clip(-2000, 2000))[0, 1] > 0.7


def test_a_network_can_stand_alone_and_be_the_next_ones_start(data):
    keys = BLIND | {"tuning.confirm": None}
    first = tabiya.tune(neural(data["chess"], keys=keys, standAlone=True, buckets=2, epochs=6), "one.yaml", "1.tabiya")
    assert [name for name, weight in first.config.evaluation_options.criteria_weights if weight] == ["network"]
    assert network_of(first.config).base == {}
    again = tabiya.with_overrides(first.config, {"tuning.neural": {"buckets": None, "epochs": 1, "learningRate": 1e-6}})
    with pytest.raises(tabiya.InputError, match="is an input"):
        tabiya.tune(again, "one.yaml", "2.tabiya")
    loss = tabiya.tune(again, "two.yaml", "2.tabiya").to_json()["validationLoss"]["after"]
    assert loss == pytest.approx(first.to_json()["validationLoss"]["after"], rel=0.1)


def test_the_command_needs_some_data(capsys):
    assert main(["tune", "tune-neural", "--output", "n.yaml", "--set", "tuning.neural.positions=0"]) == 2
    assert "tuning.data must be given" in capsys.readouterr().err
