"""The file of the network criterion."""

from typing import Self

from pydantic import Field, model_validator

from tabiya.config.models.base import Choice, Section
from tabiya.config.models.paths import FilePath

MINIMUM_WIDTH, MAXIMUM_WIDTH = 16, 1024
MAXIMUM_BUCKETS, MAXIMUM_KING_BUCKETS = 8, 4
NETWORK_MAGIC = b"TbyaNet\n"
HAND_WRITTEN_PRESETS = {"chess": "strong", "xiangqi": "xiangqi"}
"""By game, the best preset without a network. Networks are added to its criteria, and explained by them."""
HEADER_START = len(NETWORK_MAGIC) + 4


def header_length(start_of_file: bytes) -> int:
    return int.from_bytes(start_of_file[len(NETWORK_MAGIC) : HEADER_START], "little")


class NetworkFormat(Choice):
    TABIYA = "tabiya"
    BULLET = "bullet"


class NetworkOptions(Section):
    file_path: FilePath = Field(description="The network's file, or the bare name of a shipped one.")
    format: NetworkFormat = Field(
        NetworkFormat.TABIYA, description="`bullet` is that trainer's simple format: 768 inputs, two views, one layer."
    )
    activation_factor: int | None = Field(None, ge=1, le=1024, description="For `bullet`: its QA. If absent, 255.")
    output_factor: int | None = Field(None, ge=1, le=32767, description="For `bullet`: its QB. If absent, 64.")
    scale: int | None = Field(
        None, ge=1, le=32767, description="For `bullet`: the centipawns for an output of 1. If absent, 400."
    )
    buckets: int | None = Field(
        None,
        ge=1,
        le=MAXIMUM_BUCKETS,
        description="For `bullet`: its output buckets, by `MaterialCount` and saved transposed. If absent, 1.",
    )
    mirrored: bool | None = Field(
        None, description="For `bullet`: whether a view is reversed while its king is on files e to h. If absent, not."
    )

    @model_validator(mode="after")
    def _factors_are_for_bullet(self) -> Self:
        details = self.activation_factor, self.output_factor, self.scale, self.buckets, self.mirrored
        if self.format is NetworkFormat.TABIYA and any(each is not None for each in details):
            raise ValueError("a Tabiya network holds its own factors and shape; these keys are for `format: bullet`")
        return self
