"""Syzygy tables in the search."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from tabiya.config.models.base import Section
from tabiya.config.models.paths import FilePath

Folders = FilePath | Annotated[tuple[FilePath, ...], Field(min_length=1)]


def each_folder(folders: Folders) -> tuple[Path, ...]:
    return (folders,) if isinstance(folders, Path) else folders


class SyzygyOptions(Section):
    folders: Folders = Field(description="A folder of `.rtbw` and `.rtbz` files, or several.")
    minimum_depth: int = Field(
        1, ge=1, le=100, description="The least remaining depth at which the search probes, beyond its first ply."
    )
    maximum_men: int = Field(7, ge=3, le=7, description="Probe only positions with at most this many men.")
