"""The closed loop, with a method that proposes what the test tells it to."""

import pytest

import tabiya
from tabiya.config.loading.loader import load_config, with_overrides
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.records import Bundle
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError
from tabiya.tuning import loop
from tabiya.tuning import tune as tuning
from tabiya.tuning.loop import ClosedLoop, Proposal, usual_budget
from tabiya.tuning.matches import Candidate
from tests.tuning.support import EVALUATION, RANKS, WEIGHTS, configured, inline_games, stop_at  # noqa: F401

WORTHLESS = {RANKS: dict.fromkeys(("knight", "bishop", "rook", "queen"), 0)}
SOUND = {RANKS: {"knight": 0.15, "bishop": 0.16, "rook": 0.25, "queen": 0.5}}
WORSE = WORTHLESS | {f"{RANKS}.pawn": 1, f"{EVALUATION}.criteriaWeights": "material"}
FILES = Bundle.of({"network": b"weights"})


@pytest.fixture
def tune(monkeypatch, tmp_path):
    def tune(script, start, watcher=None, confirm=None, **options):
        """``script`` has each round's candidates, as overrides of the start. Its last round repeats."""

        class Scripted(ClosedLoop):
            def propose(self, situation, matches):
                tune.situations.append(situation)
                changes = script[min(situation.number, len(script)) - 1]
                candidates = [Candidate(with_overrides(self.start, each), "it", FILES) for each in changes]
                return Proposal("script", candidates, min(10, situation.games_left))

        monkeypatch.setattr(tuning, "_method_for", lambda config, _: Scripted(config, 1000))
        config = configured({"tuning": {"loop": {"gateGames": 12, **options}, "confirm": confirm}}, **start)
        return tabiya.tune(config, tmp_path / "out.yaml", tmp_path / "a.tabiya", watcher=watcher)

    tune.situations = []
    return tune


def test_games_choose_among_the_candidates_until_patience_ends(tune, tmp_path):
    script = [[WORSE, SOUND], [WORTHLESS]]
    with pytest.raises(KeyboardInterrupt):
        tune(script, WORTHLESS, stop_at("Playing gate-1-2"), patience=1)
    result = tune(script, WORTHLESS, confirm={"games": 12}, patience=1)
    assert [[trial.is_accepted for trial in step.trials] for step in result.steps] == [[False, True], [False]]
    assert [each.number for each in tune.situations] == [1, 2]
    assert tune.situations[1].champion.config == result.config == with_overrides(result.start, SOUND)
    assert "stopped gaining" in result.ending
    assert result.files.blobs == FILES.blobs
    assert result.confirmation.wins > 2 * result.confirmation.losses
    with Session.read(tmp_path / "a.tabiya") as session:
        batches = [StoredBatch(session, name) for name in batch_names(session)]
        assert len({batch.opening(0) for batch in batches}) == len(batches) == 4
        carried = {name: session.files(each.files.digest).blobs for name, each in batches[-1].players.items()}
        assert (carried["tuned"]["network"], "network" in carried["start"]) == (b"weights", False)


def test_the_budget_and_the_rounds_bound_it_and_may_be_raised(tune):
    result = tune([[WORTHLESS]], SOUND, games=40, patience=9)
    assert 40 - 12 < sum(step.games for step in result.steps) <= 40
    assert "budget of 40 games is spent" in result.ending
    assert (result.config, result.confirmation) == (result.start, None)
    assert result.verdict.startswith("No gain was found")
    assert len(tune([[WORTHLESS]], SOUND, games=400, patience=9, rounds=4).steps) == 4
    with pytest.raises(InputError, match="rounds cannot be less"):
        tune([[WORTHLESS]], SOUND, rounds=1)


def test_what_fools_the_gate_but_loses_the_closing_match_is_not_written(tune, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_ENOUGH_GAIN", -99)
    monkeypatch.setattr(tuning, "_CONFIRMATION_LOOKS", (4, 40, 4000))
    result = tune([[WORTHLESS]], SOUND, confirm={}, rounds=1)
    assert result.steps[0].accepted
    assert result.confirmation.games == 40
    assert (load_config(tmp_path / "out.yaml"), result.config) == (result.player, result.start)
    assert "# No gain was found, so the starting values are kept" in (tmp_path / "out.yaml").read_text()


@pytest.mark.parametrize(
    ("limits", "games"),
    [({}, 3000), ({"nodes": 1000}, 10_000), ({"softNodes": 1000}, 5000), ({"searchDepth": 2}, 20_000)],
)
def test_the_usual_budget_follows_the_search_limit(limits, games):
    assert usual_budget(load_config("classic", {"searchOptions": limits})) == games
