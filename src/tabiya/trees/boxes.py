"""A tree as the boxes that the picture and the page draw, each with its position."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tabiya.games import Board, Game, game_for
from tabiya.trees.outline import PASS, Caption, Siblings, Tree


@dataclass(eq=False)
class Box:
    caption: Caption
    is_best: bool
    game: Game
    board: Board
    below: Siblings | None
    children: list["Box"] = field(default_factory=list)
    """Empty while it is folded."""

    def make_children(self) -> Iterator["Box"]:
        if self.below is None:
            return
        for index, caption in enumerate(self.below.captions()):
            board = self.board.copy(stack=False)
            if caption.name.uci != PASS.uci:
                board.push(self.game.move_from_uci(caption.name.uci))
            elif caption.name == PASS:
                board.turn = not board.turn
            yield Box(caption, index == self.below.best, self.game, board, self.below.below(index))

    @property
    def child_count(self) -> int:
        """The untried moves share one box."""
        return 0 if self.below is None else len(self.below.names) - max(self.below.untried - 1, 0)


def root_box(tree: Tree) -> Box:
    return Box(tree.caption, True, game_for(tree.config), tree.board.copy(stack=False), tree.children)


def unfold(root: Box, room: int) -> int | None:
    """Opens the whole plies that fit ``room`` boxes, at least one, and the best line.

    Returns how many plies are whole, or None if nothing is left folded.
    """
    plies, level = 0, [root]
    while (count := sum(box.child_count for box in level)) and (count <= room or not plies):
        for box in level:
            box.children = list(box.make_children())
        plies, room, level = plies + 1, room - count, [child for box in level for child in box.children]
    folded = sum(box.below is not None for box in level)
    while best := next((box for box in level if box.is_best and box.below), None):
        level = best.children = list(best.make_children())
        folded += sum(box.below is not None for box in level) - 1
    return plies if folded else None


def title(tree: Tree) -> str:
    return ": ".join(filter(None, (tree.config.name, tree.title)))
