"""What every section of the configuration is built from."""

from enum import StrEnum
from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel


class Section(BaseModel):
    """A mapping in the file. Each field declares its name, default, range and meaning, once."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )


class Choice(StrEnum):
    """An enumerated value, which ignores letter case."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((member for member in cls if member.value.lower() == str(value).lower()), None)


def _read_switch(value: object) -> object:
    return {} if value is True else None if value is False else value


_SectionT = TypeVar("_SectionT", bound=Section)
Switch = Annotated[_SectionT | None, BeforeValidator(_read_switch)]
"""A section that is off when None: ``true`` takes its defaults and ``false`` or ``null`` switches it off."""
