"""Going down one ply."""

from tabiya.kernel.rules import key_after, pass_turn, play
from tabiya.kernel.search.estimates import prefetch_corrections
from tabiya.kernel.search.histories import piece_to
from tabiya.kernel.search.state import Node, Search, open_child, position_of
from tabiya.kernel.search.transpositions import prefetch_bucket, prefetch_tags
from tabiya.kernel.toolchain.jit import inlined


@inlined
def prefetch_child(search: Search, node: Node, move: int) -> None:
    """Call it before deciding whether to search the move: the tags take longer to come than the move to make."""
    prefetch_tags(search, key_after(search.tables, position_of(node), move))


@inlined
def child_after(search: Search, node: Node, move: int) -> Node:
    position = position_of(node)
    prefetch_bucket(search, key_after(search.tables, position, move))
    child = open_child(node, play(search.tables, position, move), piece_to(position, move))
    prefetch_corrections(search, child)
    return child


@inlined
def child_after_pass(search: Search, node: Node) -> Node:
    key = position_of(node).key ^ search.tables.side_key
    prefetch_tags(search, key)
    prefetch_bucket(search, key)
    return open_child(node, pass_turn(search.tables, position_of(node)), 0)
