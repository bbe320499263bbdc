"""Games that are cut short and scored by a search, which tell more for their time than whole ones."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from tabiya.play.adjudication import MAXIMUM_PLIES
from tabiya.play.jobs import Job, make_player
from tabiya.sessions.records import GameRecord, Opening
from tabiya.tuning.matches import START, Contest, Matches

_SERIES = "screening"
_JUDGED_PLIES = 2
"""One for each side."""


def pair_scores(matches: Matches, contests: Sequence[Contest]) -> list[float]:
    """The first player's in each pair of games, from 0 to 1."""
    plies = matches.start.tuning.screening.plies
    jobs = [job for contest in contests for job in matches.jobs(_SERIES, contest)]
    records = list(matches.pool().play(_lasting(job, plies) if plies else job for job in jobs))
    cut = [number for number, record in enumerate(records) if plies and record.outcome.reason == MAXIMUM_PLIES]
    sequels = matches.pool().play(_sequel(matches, jobs[number], records[number]) for number in cut)
    judged = {number: _white_score(each, matches) for number, each in zip(cut, sequels, strict=True)}
    first_number = 2 * contests[0].pairs[0]
    scores = [
        abs(number % 2 - judged[number])
        if number in judged
        else matches.half_points(_SERIES, first_number + number, record) / 2
        for number, record in enumerate(records)
    ]
    return list(map(fmean, zip(scores[::2], scores[1::2], strict=True)))


def _lasting(job: Job, plies: int) -> Job:
    return replace(job, rules=replace(job.rules, maximum_plies=len(job.opening.moves) + plies))


def _sequel(matches: Matches, job: Job, record: GameRecord) -> Job:
    """The starting player judges, since a value that only made a player more hopeful would gain by its own scores."""
    judge, opening = make_player(START, matches.start, matches.files.player), record.opening.fen
    return _lasting(
        replace(job, white=judge, black=judge, opening=Opening(opening, tuple(record.uci_moves))), _JUDGED_PLIES
    )


def _white_score(sequel: GameRecord, matches: Matches) -> float:
    signs = (1, -1) if sequel.opening.turn else (-1, 1)
    leads = [
        sign * move.centipawns for sign, move in zip(signs, sequel.moves, strict=False) if move.centipawns is not None
    ]
    if not leads or sequel.outcome.reason != MAXIMUM_PLIES:
        return sequel.white_points
    return 0.5 + 0.5 * math.tanh(fmean(leads) / matches.start.tuning.screening.scale / 2)
