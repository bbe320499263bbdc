import shutil
from pathlib import Path

import numpy as np
import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.config.models.neural import NeuralOptions
from tabiya.data.sources import DataReader
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.samples import SAMPLE
from tabiya.engine.resources import Resources
from tabiya.formats.training.games import NO_SCORE
from tabiya.games import get_game
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.store import Session
from tabiya.tuning import tune as tuning
from tabiya.tuning.neural import stores, training
from tabiya.tuning.neural.samples import SampleSet
from tabiya.tuning.neural.schedule import Schedule
from tabiya.tuning.neural.settings import TrainingSettings
from tabiya.tuning.neural.stores import SampleStore
from tests.engine.networks import PRESETS, random_network
from tests.experiments.helpers import InlinePool
from tests.support import read_scored
from tests.tuning.support import stop_at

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
    return list(read_scored(data[game], get_game(game)))


def samples_of(*paths, **neural):
    config = tabiya.load_config("strong", {"tuning.neural": {"validationShare": 0.2} | neural})
    samples, reader = SampleSet(config, Resources(), 1, Path()), DataReader(config)
    for path in paths:
        samples.add_games(reader.file(Path(path)), lambda _: None)
    return samples


def test_whole_games_are_held_out_and_a_game_given_twice_counts_once(data):
    samples = samples_of(data["chess"])
    held_out = samples.held_out.latest(10**6).view(SAMPLE)["occupied"][:, 0]
    starts = 1 + np.count_nonzero(np.diff(np.bitwise_count(held_out.view(np.uint64)).astype(int)) > 0)
    assert 0.1 < len(held_out) / len(samples) < 0.3
    assert 10 < starts < 0.3 * samples.games
    assert len(samples_of(data["chess"], validationShare=0.02).held_out) < len(held_out) / 2
    shutil.copy(data["chess"], "copy.tabiya")
    assert len(samples_of(data["chess"], "copy.tabiya")) == len(samples)


def test_fractional_labels_are_learnt_as_given_and_a_file_given_twice_counts_once():
    boards = ("4k3/8/8/8/8/8/4P3/4K3 w", "4k3/4p3/8/8/8/8/8/4K3 w", "4k3/8/8/8/8/8/3PP3/4K3 b")
    Path("a.txt").write_text("".join(f"{b} - - 0 1 [{x}]\n" for b, x in zip(boards, (0.7, 0.3, 0.8), strict=True)))
    samples = samples_of("a.txt", "a.txt", validationShare=0.001)
    found = np.concatenate([samples.held_out.latest(9), samples.training.latest(9)]).view(SAMPLE)["target"][:, 0]
    assert found / 32767 == pytest.approx([0.7, 0.3, 1 - 0.8], abs=1e-4)


def test_a_store_gives_each_sample_once_in_bounded_chunks_and_can_go_on(monkeypatch):
    monkeypatch.setattr(stores, "_BLOCKS_IN_A_CHUNK", 3)
    store = SampleStore(Path())
    for part in np.array_split(np.repeat(np.arange(3000), 4).view(np.uint8).reshape(-1, 32), 7):
        store.add(part)
    chunks = [chunk.view(np.int64)[:, 0].tolist() for _, chunk in store.shuffled(100, [1])]
    order = [number for chunk in chunks for number in chunk]
    assert sorted(order) == list(range(100, 3000)) != order
    assert max(map(len, chunks)) == 3 * 256
    assert [chunk.view(np.int64)[:, 0].tolist() for _, chunk in store.shuffled(100, [1], 2)] == chunks[2:]
    assert not list(Path().iterdir())


def test_the_settings_suit_the_data_unless_they_are_given():
    small, large = (TrainingSettings.choose("chess", NeuralOptions(), count, None) for count in (10**6, 10**8))
    assert small.architecture == Architecture("chess", 32, 1, True)
    assert large.architecture == Architecture("chess", 512, 8, True)
    assert small.optimiser.weight_decay > large.optimiser.weight_decay > 0
    assert small.optimiser.smoothness > large.optimiser.smoothness > 0
    start = random_network(width=40, buckets=3, mirrored=False)
    going_on = TrainingSettings.choose("chess", NeuralOptions(), 10**6, start, lost=10**8)
    assert going_on.architecture == Architecture("chess", 48, 3, False)
    assert going_on.learning_rate < small.learning_rate / 50
    given = NeuralOptions(width=16, buckets=2, mirrored=True, king_buckets=2, weight_decay=0, smoothness=0)
    chosen = TrainingSettings.choose("chess", given, 10**8, start)
    assert (chosen.architecture, chosen.optimiser[2:]) == (Architecture("chess", 16, 2, True, 2), (0, 0))


def test_a_budget_doubles_the_rounds_and_a_larger_one_goes_on():
    def rounds(budget, generated=0):
        schedule, sizes = Schedule(neural(positions=10, budget=budget)), []
        while size := schedule.positions(len(sizes) + 1, generated + sum(sizes)):
            sizes.append(size)
        return sizes

    assert (rounds(90), rounds(110), rounds(200, 90)) == ([10, 10, 20, 50], [10, 10, 20, 40, 30], [110])


def neural(data=None, preset="strong", keys=None, rounds=1, **options):
    section = {"method": "neural", "data": [str(data)] if data else [], "neural": {"batchSize": 256} | options}
    section |= {"loop": {"rounds": rounds, "gateGames": 12}, "confirm": {"games": 20}}
    return tabiya.load_config(preset, QUICK | {"tuning": section} | (keys or {}))


def network_of(config):
    return Resources.gather(config).network(config).network


def trained(data, name, workers=1, keys=None, **options):
    """The network's weights, whether or not its gate accepts it."""
    keys = {"tuning.confirm": None, "tuning.loop.gateGames": 2, "maximumPlies": 30} | (keys or {})
    config = neural(data, keys=keys, **{"epochs": 2, "batchSize": 512} | options)
    result = tabiya.tune(config, session=f"{name}.tabiya", workers=workers)
    with Session.read(f"{name}.tabiya") as session:
        blob = session.files(result.steps[-1].candidates[0].files).blobs["network"]
    return blob[12 + int.from_bytes(blob[8:12], "little") : -32]


def test_every_setting_changes_the_network_and_threads_do_not(data):
    settings = {"width": 16, "buckets": 2, "mirrored": False, "kingBuckets": 2, "epochs": 3, "batchSize": 1024}
    settings |= {"learningRate": 0.001, "weightDecay": 5, "smoothness": 0, "scale": 100, "recent": 0.5}
    settings |= {"scoreHorizon": 1, "scoreWeight": 0.5}
    networks = [trained(data["chess"], name, **{name: value}) for name, value in settings.items()]
    networks += [trained(data["chess"], "seed", keys={"randomSeed": 2}), trained(data["chess"], "plain")]
    assert len(set(networks)) == len(networks)
    assert trained(data["chess"], "threads", workers=2) == networks[-1]


def test_the_shape_asked_for_is_the_shape_given_when_going_on_from_a_network(data):
    shape = {"width": 64, "buckets": 3, "mirrored": False}
    keys = {"tuning.confirm": None, "tuning.loop.gateGames": 2, "maximumPlies": 30}
    result = tabiya.tune(neural(data["chess"], "neural", keys, epochs=1, **shape), session="s.tabiya")
    with Session.read("s.tabiya") as session:
        Path("n").write_bytes(session.files(result.steps[0].candidates[0].files).blobs["network"])
    network = network_of(tabiya.load_config("neural", {"evaluationOptions.network.filePath": "n"}))
    assert network.architecture == Architecture("chess", **shape)


def test_a_round_in_parts_updates_its_player_and_survives_interruptions(monkeypatch):
    monkeypatch.setattr(training, "_SAVE_SECONDS", 0)
    options = {"positions": 900, "budget": 1800, "updates": 3, "softNodes": 5, "softNodesGrowth": 3, "epochs": 2}
    config = neural(keys={"tuning.confirm": None, "tuning.loop.gateGames": 2}, rounds=None, **options)
    config = tabiya.with_overrides(config, {"searchOptions.materialScaling": True})
    whole = tabiya.tune(config, session="whole.tabiya")
    for stage in ("Training", "Generating round-2.2"):
        with pytest.raises(KeyboardInterrupt):
            tabiya.tune(config, session="broken.tabiya", watcher=stop_at(stage, 1))
    resumed = tabiya.tune(config, session="broken.tabiya")
    assert [step.candidates[0].files for step in resumed.steps] == [step.candidates[0].files for step in whole.steps]
    assert "1,800 positions is spent; raise tuning.neural.budget" in whole.ending
    with Session.read("whole.tabiya") as session:
        series = [StoredGeneration(session, name) for name in generation_names(session)]
        assert [each.config_data["searchOptions"]["softNodes"] for each in series] == [5] * 3 + [15] * 3
        assert not any(each.config.search_options.material_scaling for each in series)
        assert len({player.files.digest for each in series[:3] for player in each.players.values()}) == 3
    longer = tabiya.tune(tabiya.with_overrides(config, {"tuning.neural.budget": 3400}), session="whole.tabiya")
    assert (longer.steps[:2], len(longer.steps)) == (whole.steps, 3)


def test_a_network_mends_a_blind_player_and_the_pair_of_files_can_be_moved(data, tmp_path):
    result = tabiya.tune(neural(data["chess"], keys=BLIND, epochs=10), "mine.yaml", "s.tabiya")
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


def test_an_interrupted_training_goes_on_to_the_same_network(data, monkeypatch):
    monkeypatch.setattr(training, "_SAVE_SECONDS", 0)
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
    first = tabiya.tune(
        neural(data["chess"], keys=keys, standAlone=True, buckets=2, epochs=12, scoreHorizon=1), "one.yaml", "1.tabiya"
    )
    assert [name for name, weight in first.config.evaluation_options.criteria_weights if weight] == [
        "network",
        "mating",
    ]
    assert network_of(first.config).base == {}
    again = tabiya.with_overrides(first.config, {"tuning.neural": {"buckets": None, "epochs": 1, "learningRate": 1e-6}})
    with pytest.raises(tabiya.InputError, match="is an input"):
        tabiya.tune(again, "one.yaml", "2.tabiya")
    loss = tabiya.tune(again, "two.yaml", "2.tabiya").to_json()["validationLoss"]["after"]
    assert loss == pytest.approx(first.to_json()["validationLoss"]["after"], rel=0.1)


def test_the_command_needs_some_data(capsys):
    assert main(["tune", "tune-neural", "--output", "n.yaml", "--set", "tuning.neural.positions=0"]) == 2
    assert "tuning.data must be given" in capsys.readouterr().err
