"""Bytes to text, for every file that users write."""

import math
from collections.abc import Sequence

from charset_normalizer import from_bytes

WESTERN = ("cp1252",)
_UNICODE = ("utf_8", "utf_16", "utf_32")
_WITH_NULLS = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
"""Almost any bytes are valid UTF-16, but real text in it has nulls."""
_SELDOM_VALID_BY_CHANCE = ("utf_8", "gb2312")


def decode(data: bytes, legacy_encodings: Sequence[str] = WESTERN) -> str:
    """Unicode, or one of ``legacy_encodings``. The last of those takes what fits no other, even if it is damaged."""
    wide, preferred = (_WITH_NULLS, ()) if 0 in data else ((), _SELDOM_VALID_BY_CHANCE)
    offered = [*_UNICODE, *wide, *(legacy_encodings[:-1] or legacy_encodings)]
    # The library ranks by likeness to prose, which moves lack, so its threshold would refuse good files.
    matches = from_bytes(data, steps=20, threshold=math.inf, cp_isolation=offered, preemptive_behaviour=False)
    ranked = [*(match for name in preferred for match in matches if name in match.could_be_from_charset), *matches]
    return str(ranked[0]) if ranked else data.decode(legacy_encodings[-1], "replace")
