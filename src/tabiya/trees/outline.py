"""The interface between the two trees (all moves, and a search) and the formats that print them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tabiya.config.models.root import Config
from tabiya.engine.move_scores import MoveName
from tabiya.games import Board, game_for

PASS = MoveName("0000", "pass")

MOST_HELD_NODES = 1_000_000
"""For the trees that are held in memory: a search's by Tabiya, and a page's by the browser."""


class Caption(NamedTuple):
    """What a drawing shows of a node."""

    name: MoveName
    kind: str
    """It is "move" in the tree of all moves; else a visit's kind, "untried", or "cut" if it was ended early."""
    score: str = ""
    bound: str = ""
    """How the true score relates to ``score``: ``≤``, ``=`` or ``≥``."""
    window: tuple[str, ...] = ()
    """Alpha and beta, if a search entered it."""
    detail: str = ""
    notes: tuple[str, ...] = ()


class Siblings(Protocol):
    """One node's children, of which there is at least one. Each member gives a list over all of them, for speed."""

    @property
    def names(self) -> list[MoveName]: ...
    @property
    def best(self) -> int | None:
        """The index of the one on the best line."""

    @property
    def are_leaves(self) -> bool: ...
    @property
    def untried(self) -> int:
        """How many of the last ones a search never came to."""

    def labels(self) -> list[str]:
        """The text after each child's move, such as its score, with tabs between the fields."""

    def members(self) -> list[str]:
        """The same facts as JSON members, without the braces: ``"fitness":0.1``."""

    def captions(self) -> list[Caption]:
        """The untried moves share one."""

    def below(self, index: int) -> "Siblings | None": ...


@dataclass(frozen=True)
class Tree:
    config: Config
    board: Board
    title: str
    root: str | None
    """The root's line of text. Without one, each first move heads a tree of its own."""
    facts: Mapping[str, object]
    """The root's JSON."""
    caption: Caption
    """The root in a drawing, with the score for the side to move."""
    units: str
    children: Siblings | None
    is_spaced: bool
    """Whether text has a line between nodes, as BishBosh's has."""


def best_few(scores: Sequence[float], count: int) -> list[int]:
    """The places of the highest scores, in their own order. Of equals, the earlier are taken."""
    return sorted(sorted(range(len(scores)), key=lambda place: -scores[place])[:count])


def root_name(config: Config, board: Board) -> MoveName:
    return MoveName(PASS.uci, f"{game_for(config).side_names[board.turn].capitalize()} to move")
