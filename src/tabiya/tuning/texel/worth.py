"""What each piece is worth in each phase: its rank value, plus its table's mean over the squares that it stands on."""

import numpy as np

from tabiya.config.models.root import Config
from tabiya.engine.tracing import terms_of
from tabiya.sessions.tuning import Worth
from tabiya.statistics.elo import Z_95
from tabiya.tuning.texel.positions import Floats, Mask, Positions
from tabiya.tuning.texel.space import ParameterSpace
from tabiya.tuning.texel.tables import PHASES


class Worths:
    def __init__(self, space: ParameterSpace, positions: Positions) -> None:
        self._space, terms = space, terms_of(space.start)
        visits = sum(np.bincount(block.indices, minlength=terms.size) for block in positions.blocks)
        self._shares: dict[str, Floats] = {}
        """For each piece, how much of each term one such piece has on average."""
        for table in terms.tables:
            if table.criterion == "material":
                self._shares[str(table.middle_path).split(".")[-2]] = np.eye(1, terms.size, table.start)[0]
        for table in terms.tables:
            if table.criterion == "pieceSquareValue":
                seen = np.asarray(visits)[table.span]
                self._shares[str(table.middle_path).split(".")[-1]][table.span] = seen / max(seen.sum(), 1)
        del self._shares["king"]

    def errors(self, covariance: Floats, free: Mask) -> list[float]:
        """Half of each worth's 95% interval, given the covariance of the unknowns that were fitted."""
        phases = self._space.to_middle, self._space.to_end
        slopes = np.array([(to_phase.T @ shares)[free] for shares in self._shares.values() for to_phase in phases])
        return [round(Z_95 * float(np.sqrt(max(row @ covariance @ row, 0))), 1) for row in slopes]

    def of(self, config: Config, errors: list[float]) -> list[Worth]:
        before, after, error = terms_of(self._space.start).centipawns, terms_of(config).centipawns, iter(errors)
        return [
            Worth(
                piece, phase, round(before[row] @ shares, 1).item(), round(after[row] @ shares, 1).item(), next(error)
            )
            for piece, shares in self._shares.items()
            for row, phase in enumerate(PHASES)
        ]
