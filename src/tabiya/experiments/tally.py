"""Adds up results. A running batch and ``status`` count in the same way."""

from collections import Counter
from collections.abc import Sequence
from operator import add

from tabiya.experiments.programs import Programs
from tabiya.experiments.summary import MoveCost, PairingSummary, Summary
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import PLAYED_OUT, Effort, GameKey, GameResult, Pairing, labelled
from tabiya.statistics.elo import estimate
from tabiya.statistics.ratings import Rating, joint_ratings
from tabiya.statistics.sequential import SequentialTest


class PairingTally:
    def __init__(self, pairing: Pairing, test: SequentialTest | None) -> None:
        self.pairing, self.test, self.verdict = pairing, test, pairing.verdict
        self.games = 0
        self.played: set[int] = set()
        self.waiting: dict[int, GameResult] = {}
        """Under a sequential test, games that finished ahead of an earlier one."""
        self._outcomes, self._pairs, self._distinct_outcomes = [0] * 3, [0] * 5, [0] * 3
        self._bins = bytearray()
        self._lone_games: dict[int, tuple[int, int]] = {}
        self._seen: set[int] = set()
        self._repeats = 0
        self._efforts = [Effort(), Effort()]

    def count(self, result: GameResult) -> None:
        number = result.key.number
        is_white = self.pairing.first_is_white(number)
        half_points = result.half_points if is_white else 2 - result.half_points
        self.games += 1
        self._outcomes[half_points] += 1
        for side, effort in ((not is_white, result.white_effort), (is_white, result.black_effort)):
            self._efforts[side] = Effort._make(map(add, self._efforts[side], effort))
        if self.pairing.is_self_play:
            self._distinct_outcomes[half_points] += self._is_new(result.digest)
        elif (other := self._lone_games.pop(number ^ 1, None)) is None:
            self._lone_games[number] = half_points, result.digest
        elif self._is_new(hash((result.digest, other[1]) if is_white else (other[1], result.digest))):
            self._pairs[half_points + other[0]] += 1
            self._bins.append(half_points + other[0])

    def _is_new(self, identity: int) -> bool:
        is_new = identity not in self._seen
        self._seen.add(identity)
        self._repeats += not is_new
        return is_new

    def consult_test(self) -> None:
        if self.test is not None and self.games % 2 == 0:
            self.verdict = self.test.verdict(self.test.llr(self._pairs))

    def summary(self, planned: int) -> PairingSummary:
        losses, draws, wins = self._outcomes
        return PairingSummary(
            first=self.pairing.plain(self.pairing.first),
            second=self.pairing.plain(self.pairing.second),
            varied=self.pairing.varied,
            finished=self.verdict is not None or self.games >= planned,
            wins=wins,
            draws=draws,
            losses=losses,
            pairs=tuple(self._pairs),
            repeats=self._repeats,
            estimate=estimate(self._distinct_outcomes if self.pairing.is_self_play else self._pairs),
            test=self.test,
            llr=self.test.llr(self._pairs) if self.test else None,
            verdict=self.verdict,
            first_cost=_cost(self._efforts[0]),
            second_cost=_cost(self._efforts[1]),
            bins=bytes(self._bins),
            conditions=self.pairing.conditions,
            label=self.pairing.label,
        )


def _cost(effort: Effort) -> MoveCost | None:
    return MoveCost(*(total / effort.moves for total in effort[1:])) if effort.moves else None


def _ratings(pairings: Sequence[PairingSummary]) -> tuple[Rating, ...]:
    """Players under different conditions never meet, so each condition's are rated by themselves."""
    meetings: dict[str, list[tuple[str, str, Sequence[int]]]] = {}
    for each in pairings:
        first, second = labelled(each.first, each.label), labelled(each.second, each.label)
        # Variants are named with the base first, which makes it the anchor of the ratings.
        meeting = (second, first, each.pairs[::-1]) if each.varied else (first, second, each.pairs)
        meetings.setdefault(each.label, []).append(meeting)
    return tuple(rating for group in meetings.values() if len(group) > 1 for rating in joint_ratings(group))


class Tally:
    """What a batch's watcher is given. It has the attributes of a `Progress` too, so one watcher serves any call."""

    stage = "Playing"

    def __init__(self, batch: StoredBatch) -> None:
        self._batch = batch
        self._digests: set[int] = set()
        self._endings: Counter[str] = Counter()
        self._forfeits: dict[str, Counter[str]] = {}
        sprt = batch.config.batch.sprt
        test = SequentialTest(**sprt.model_dump(mode="json")) if sprt else None
        self._title = batch.title, batch.config.game, batch.config.random_seed or 0
        self.pairings = [PairingTally(pairing, test) for pairing in batch.pairings()]
        for result in batch.results():
            self._restore(result)

    def _restore(self, result: GameResult) -> None:
        tally, number = self.pairings[result.key.pairing], result.key.number
        tally.played.add(number)
        if tally.pairing.counted is None or number < tally.pairing.counted:
            self._count(tally, result)
        else:
            tally.waiting[number] = result

    def add(self, result: GameResult) -> None:
        """A test consumes games in schedule order, so it stops at the same one however many workers ran."""
        tally = self.pairings[result.key.pairing]
        tally.played.add(result.key.number)
        if tally.test is None:
            self._count(tally, result)
            return
        tally.waiting[result.key.number] = result
        while tally.verdict is None and tally.games in tally.waiting:
            self._count(tally, tally.waiting.pop(tally.games))
            tally.consult_test()
        self._batch.record_test(result.key.pairing, tally.games, tally.verdict)

    def _count(self, tally: PairingTally, result: GameResult) -> None:
        tally.count(result)
        self._digests.add(result.digest)
        self._endings[result.reason] += 1
        if result.termination not in PLAYED_OUT and result.half_points != 1:
            loser = tally.pairing.colours(result.key.number)[result.half_points // 2]
            self._forfeits.setdefault(loser, Counter())[result.reason] += 1

    def is_wanted(self, key: GameKey) -> bool:
        tally = self.pairings[key.pairing]
        return tally.verdict is None and key.number not in tally.played

    @property
    def games(self) -> int:
        return sum(tally.games for tally in self.pairings)

    @property
    def planned_games(self) -> int:
        return sum(tally.games if tally.verdict else self._batch.games_per_pairing for tally in self.pairings)

    done, total = games, planned_games

    @property
    def note(self) -> str:
        [first, *others] = self.pairings
        return "" if others else first.summary(self.planned_games).estimate.describe()

    def summary(self) -> Summary:
        pairings = tuple(tally.summary(self._batch.games_per_pairing) for tally in self.pairings)
        return Summary(
            *self._title,
            games=self.games,
            planned_games=self.planned_games,
            distinct_games=len(self._digests),
            pairings=pairings,
            ratings=_ratings(pairings),
            endings=dict(sorted(self._endings.items(), key=lambda item: (-item[1], item[0]))),
            forfeits={name: dict(sorted(reasons.items())) for name, reasons in sorted(self._forfeits.items())},
            release=self._batch.session.release,
            engine_signature=self._batch.engine_signature,
            programs=Programs.of(self._batch),
        )
