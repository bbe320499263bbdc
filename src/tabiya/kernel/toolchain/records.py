"""Records: memory layouts declared once, as annotated classes, for Python, Numba and mypy alike.

Every integer is signed, bitboards too, because Numba turns a mix of signed and unsigned into a float.
"""

import ctypes
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]

_T = TypeVar("_T")
R = TypeVar("R", bound="Record")


class Cells(Protocol[_T]):
    """An array inside a record, declared as ``Annotated[Cells[I16], rows, columns]``."""

    def __getitem__(self, index: int | tuple[int, ...]) -> _T: ...
    def __setitem__(self, index: int | tuple[int, ...], value: _T) -> None: ...


class Record:
    """A plain ``int`` field has 64 bits. A subclass's fields follow its base's, so it can stand in for the base."""


def structure(record: type[Record]) -> Any:
    """The record as a ``ctypes.Structure``."""
    return _structure(cast(Any, record))


@cache
def _structure(record: Any) -> Any:
    fields = [(name, _c_type(hint)) for name, hint in get_type_hints(record, include_extras=True).items()]
    return type(record.__name__, (ctypes.Structure,), {"_fields_": fields})


def _c_type(hint: Any) -> Any:
    if hint is int:
        return ctypes.c_int64
    if hint is bool:
        return ctypes.c_bool
    if get_origin(hint) is not Annotated:
        return structure(hint)
    base, *details = get_args(hint)
    if get_origin(base) is not Cells:
        return details[0]
    array = _c_type(get_args(base)[0])
    for length in reversed(details):
        array = array * length
    return array


def size_of(record: type[Record]) -> int:
    return ctypes.sizeof(structure(record))


def offset_of(record: type[Record], field: str) -> int:
    return int(getattr(structure(record), field).offset)


def overlay(record: type[R], address: int) -> R:
    """Python's view of the record at an address. The memory's owner must outlive it."""
    return cast(R, structure(record).from_address(address))
