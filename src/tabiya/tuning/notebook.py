"""A tuning's result as Jupyter shows it."""

from collections.abc import Mapping, Sequence

from tabiya.sessions.tuning import Step
from tabiya.statistics.elo import elo_text, estimate
from tabiya.support.notebook import Bar, html_table
from tabiya.tuning.screening.effects import Effect, best_first

_MOST_VALUES = 20


def result_html(
    verdict: str,
    steps: Sequence[Step],
    effects: Sequence[Effect],
    changes: Mapping[str, Sequence[float]],
    notes: Sequence[str],
) -> str:
    matches = []
    for number, step in enumerate(steps, 1):
        for trial in step.trials:
            found, decision = estimate(trial.pairs), "accepted" if trial.is_accepted else "rejected"
            elos, label = (found.elo, found.elo_low, found.elo_high), step.candidates[trial.candidate].label
            matches.append((f"{number}. {step.source}", label, trial.games, elo_text(*elos), Bar(*elos), decision))
    headings = "Round", "Candidate", "Games", "Elo over the champion (95%)", "", ""
    text = html_table(verdict, headings, matches, filter(None, notes))
    if effects:
        screened = [
            (each.name, each.elo_text, Bar(each.elo, *each.interval), each.decision) for each in best_first(effects)
        ]
        text += html_table("The values that were screened", ("Value", "Elo (95%)", "", ""), screened)
    moved = sorted(((key, old, new) for key, (old, new) in changes.items() if old != new), key=_distance, reverse=True)
    rows = [(key, f"{old:.4g}", f"{new:.4g}", Bar.from_zero(new - old)) for key, old, new in moved[:_MOST_VALUES]]
    caption = f"The {len(rows)} of {len(changes):,} values that moved most"
    return text + (html_table(caption, ("Key", "Before", "After", ""), rows) if rows else "")


def _distance(change: tuple[str, float, float]) -> float:
    return abs(change[2] - change[1])
