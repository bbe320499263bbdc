"""What a problem asks for."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from tabiya.engine.prover import MAXIMUM_LENGTH
from tabiya.formats.faults import excerpt
from tabiya.support.errors import InputError

_FORM = re.compile(r"([sh]?)\s*[#≠‡]\s*([0-9]{1,9})([.,]5)?")


class StipulationKind(StrEnum):
    DIRECT = ""
    SELFMATE = "s"
    HELPMATE = "h"


@dataclass(frozen=True)
class Stipulation:
    """The side to move always starts. ``plies`` runs from its first move to the mate."""

    kind: StipulationKind
    plies: int

    @classmethod
    def parse(cls, text: str) -> "Stipulation":
        if not (match := _FORM.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())):
            raise InputError(
                f"the stipulation {excerpt(text)} is not a direct mate (#3), a selfmate (s#3) or a helpmate (h#3)"
            )
        kind, moves, has_half = StipulationKind(match[1]), int(match[2]), bool(match[3])
        if has_half and kind is not StipulationKind.HELPMATE:
            raise InputError(f"the stipulation {excerpt(text)} has a half move, which only a helpmate can have")
        if not 0 < 2 * moves + has_half <= 2 * MAXIMUM_LENGTH:
            raise InputError(f"the stipulation {excerpt(text)} must have from 1 to {MAXIMUM_LENGTH} moves")
        return cls(kind, 2 * moves + has_half - (kind is StipulationKind.DIRECT))

    @property
    def moves(self) -> int:
        """The number of moves that the starting side makes."""
        return (self.plies + 1) // 2

    def shortened_to(self, moves: int) -> "Stipulation":
        return Stipulation(self.kind, self.plies - 2 * (self.moves - moves))

    def __str__(self) -> str:
        if self.kind is StipulationKind.HELPMATE and self.plies % 2:
            return f"h#{self.plies // 2}.5"
        return f"{self.kind}#{self.moves}"
