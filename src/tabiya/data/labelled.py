"""Files of positions labelled with their game's result, one a line, in the forms that tuners exchange."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from tabiya.config.models.tuning import LabelOptions, PointOfView
from tabiya.data.labelled_lines import OUTCOMES, PGN_RESULTS, WINNERS, LabelledLine, result_word, split_lines
from tabiya.formats.faults import Fault, FaultLog, excerpt
from tabiya.support.errors import InputError

_NAMED_RESULTS = PGN_RESULTS | WINNERS | OUTCOMES
_NOT_PIECES = str.maketrans("", "", "0123456789/")
_NOT_FIRST_SIDES = str.maketrans("", "", "abcdefghijklmnopqrstuvwxyz")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
_MATE = re.compile(r"[-+]?(#|M|mate ?)[-+]?\d+", re.IGNORECASE)
_LINES_TO_TELL_THE_DECIMAL_MARK, _RESULTS_TO_TELL_THE_RANGE = 2000, 20
_FEW_BAD_LABELS, _MOST_BAD_SHARE = 10, 0.1
_STANDARD_ERRORS_TO_CONTRADICT = 3


class LabelledPosition(NamedTuple):
    line: int
    fen: str
    result: float
    """For the side that moves first in the game: White, or Red."""
    score: float
    """A search's centipawns for that same side, or NaN."""
    starts_game: bool


def _number(result: str) -> float | None:
    """A result in words, or as PGN writes it, counts as 0.5, so that it too tells of a range from 0 to 1."""
    try:
        return 0.5 if result_word(result) in _NAMED_RESULTS else float(result.replace(",", "."))
    except ValueError:
        return None


class _Conventions(NamedTuple):
    """What only the whole file can tell about its numbers."""

    loss: int
    win: int
    decimal_mark: str | None

    @classmethod
    def of(cls, lines: Callable[[], Iterator[LabelledLine]]) -> "_Conventions":
        # A result of 1 is a win among 0 and 0.5, and a draw among 0 and 2.
        results = (_number(line.result) for line in lines())
        telling = Counter(islice((each for each in results if each not in (0, 1, None)), _RESULTS_TO_TELL_THE_RANGE))
        usual = max(telling, key=telling.__getitem__, default=None)
        loss, win = (0, 2) if usual == 2 else (-1, 1) if usual == -1 else (0, 1)
        sample = islice(lines(), _LINES_TO_TELL_THE_DECIMAL_MARK)
        numbers = (text for line in sample for text in (line.result, line.score) if not _GROUPED.fullmatch(text))
        marks = (found[1] for text in numbers if (found := re.fullmatch(r"[-+−]?[\d.,]+([.,])\d+", text)))
        return cls(loss, win, next(marks, None))

    def result(self, text: str) -> float:
        """From 0 to 1, or NaN."""
        if (named := _NAMED_RESULTS.get(result_word(text))) is not None:
            return named
        if (number := _number(text)) is None:
            return math.nan
        return (number - self.loss) / (self.win - self.loss) if self.loss <= number <= self.win else math.nan

    def score(self, text: str) -> float:
        """Raises ``ValueError`` for what is no number."""
        if not text or _MATE.fullmatch(text):
            return math.inf if text else math.nan
        grouping = "." if self.decimal_mark == "," else ","
        if re.match(rf"[-+−]?\d{{1,3}}\{grouping}\d{{3}}(?!\d)", text):
            text = text.replace(grouping, "")
        return float(re.sub(r"[\s']", "", text).replace(",", ".").replace("−", "-"))


class _MaterialCheck:
    """The side with more men mostly wins. Labels that say otherwise are being read for the wrong side."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._sums = {True: [0, 0.0, 0.0], False: [0, 0.0, 0.0]}

    def add(self, first_to_move: bool, lead: int, label: float) -> None:
        """``label`` is the first side's, from -1 to 1."""
        if lead:
            sums = self._sums[first_to_move]
            sums[0] += 1
            sums[1] += label if lead > 0 else -label
            sums[2] += label * label

    def finish(self, source: str, games: int, read_as: PointOfView) -> None:
        for first_to_move, (count, agreement, squares) in self._sums.items():
            # The positions of one game are one piece of evidence.
            if squares and agreement * math.sqrt(min(1, games / count) / squares) < -_STANDARD_ERRORS_TO_CONTRADICT:
                other = PointOfView.MOVER if read_as is PointOfView.WHITE else PointOfView.WHITE
                cure = f"If they are the {'mover' if other is PointOfView.MOVER else 'first side'}'s, set it to {other}"
                raise InputError(
                    f"{source}: its {self._key} contradict the material: with {'White' if first_to_move else 'Black'} "
                    f"to move, they favour the side with fewer men. tuning.labels.{self._key} is taken as {read_as}. "
                    + ("They seem to be Black's, which no setting reads." if first_to_move else f"{cure}.")
                )


def read_labelled(
    lines: Callable[[], Iterable[str]], source: str, options: LabelOptions, log: FaultLog, is_chess960: bool = False
) -> Iterator[LabelledPosition]:
    """These files do not mark their games, so a game is taken to last until the result changes or men reappear."""
    conventions = _Conventions.of(lambda: split_lines(lines(), source, lambda _: None))
    usual = PointOfView.MOVER if conventions.win == 2 else PointOfView.WHITE
    results_for, scores_for = options.results or usual, options.scores or options.results or usual
    results, scores = _MaterialCheck("results"), _MaterialCheck("scores")
    last_result, last_men, games, good, bad = math.nan, 0, 0, 0, list[Fault]()
    for line in split_lines(lines(), source, log.skip):
        labels = _numbers(line, conventions, source)
        if isinstance(labels, Fault):
            log.skip(labels)
            bad.append(bad[0] if bad else labels)
            continue
        (result, score), (board, turn, castling, _) = labels, line.fen.split(maxsplit=3)
        if castling.strip("KQkq-") and not is_chess960:
            log.skip(Fault(line.number, f"the castling rights {castling} are those of Chess960; set variant: chess960"))
            continue
        first_to_move = turn != "b"
        if not first_to_move and results_for is PointOfView.MOVER and result_word(line.result) not in WINNERS:
            result = 1 - result
        if not first_to_move and (line.is_movers_score or scores_for is PointOfView.MOVER):
            score = -score
        men = board.translate(_NOT_PIECES)
        lead = 2 * len(men.translate(_NOT_FIRST_SIDES)) - len(men)
        results.add(first_to_move, lead, 2 * result - 1)
        if math.isfinite(score) and not line.is_movers_score:
            scores.add(first_to_move, lead, math.tanh(score / 200))
        starts_game = abs(result - last_result) > 1e-12 or len(men) > last_men
        yield LabelledPosition(line.number, line.fen, result, score, starts_game)
        last_result, last_men, games, good = result, len(men), games + starts_game, good + 1
    if len(bad) > max(_FEW_BAD_LABELS, _MOST_BAD_SHARE * good):
        raise InputError(
            f"{bad[0].describe(source)}. {len(bad):,} lines are as bad, so the others may be misread too; "
            "a header such as fen,result,score says which column is which"
        )
    results.finish(source, games, results_for)
    scores.finish(source, games, scores_for)


def _numbers(line: LabelledLine, conventions: _Conventions, source: str) -> tuple[float, float] | Fault:
    result = conventions.result(line.result)
    if math.isnan(result):
        found = f"{excerpt(line.result)} is not a result" if line.result else "the position has no result"
        numbers = f"a number from {conventions.loss} to {conventions.win}"
        return Fault(line.number, f"{found}; write 1-0, 1/2-1/2, 0-1, White, Draw, Black or {numbers}")
    if line.is_movers_score and re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", line.score):
        return result, float(line.score)
    if conventions.decimal_mark is None and _GROUPED.fullmatch(line.score):
        raise InputError(
            f"{source}, line {line.number}: the score {line.score} may have thousands or decimals, and nothing else in "
            "the file tells which; save the scores as whole centipawns, without separators"
        )
    try:
        return result, conventions.score(line.score)
    except ValueError:
        return Fault(line.number, f"{excerpt(line.score)} is not a score")
