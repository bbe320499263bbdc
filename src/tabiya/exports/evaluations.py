"""A move's score as readers of games take it: White's or Red's, and for the position after the move."""

from typing import NamedTuple

from tabiya.engine.results import RULED_WIN_CENTIPAWNS


class ScoreAfter(NamedTuple):
    centipawns: int
    mate: int | None
    """Moves still to be made; 0 where the mate is on the board."""

    def command(self, depth: int = 0) -> str:
        """PGN's ``[%eval]``, which a mate on the board does not have."""
        if self.mate == 0:
            return ""
        score = f"{self.centipawns / 100:.2f}" if self.mate is None else f"#{self.mate}"
        return f"[%eval {score},{depth}]" if depth else f"[%eval {score}]"


def score_after(centipawns: float | None, mate: int | None, mover: bool) -> ScoreAfter | None:
    """From the mover's score before the move, whose count of moves to mate includes that move."""
    sign, most = 1 if mover else -1, RULED_WIN_CENTIPAWNS
    if mate is not None:
        return ScoreAfter(sign * most, sign * (mate - 1)) if mate > 0 else ScoreAfter(-sign * most, sign * mate)
    return None if centipawns is None else ScoreAfter(sign * round(max(-most, min(centipawns, most))), None)
