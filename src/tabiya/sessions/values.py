"""From the text and bytes in a session's rows to values. Call these through `Session.decode`."""

import json
import zlib
from functools import cache
from typing import Any

from pydantic import TypeAdapter

LARGEST_VALUE = 1 << 30
"""The most bytes that one stored file or game may have, once decompressed."""

_adapter_for = cache(TypeAdapter[Any])


def as_kind(value: Any, kind: Any) -> Any:
    """JSON's lists and mappings as a type, such as a dataclass or a named tuple, with every field checked."""
    return value if kind is Any else _adapter_for(kind).validate_python(value)


def from_json(text: str | bytes, kind: Any = Any) -> Any:
    return as_kind(json.loads(text), kind)


def expand(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    expanded = inflater.decompress(data, LARGEST_VALUE)
    if not inflater.eof:
        raise ValueError(f"a stored value is cut short, or is over {LARGEST_VALUE:,} bytes")
    return expanded
