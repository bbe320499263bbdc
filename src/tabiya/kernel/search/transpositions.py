"""The transposition table, which all threads share without locks.

An entry is two words. The first is stored XORed with the second, so an entry that two threads tore matches no key.

    first word   | 63-32 the key's high half                        | 31-0 static evaluation                |
    second word  | 63-33 score | 32 was a PV node | 31-24 game ply  | 23-22 bound | 21-15 depth | 14-0 move |

Most probes miss, and a bucket has to come from main memory. So each entry has a *tag*, the top byte of its key, in an
array that is a sixteenth of the size and mostly in the processor's cache. A probe that matches no tag reads no bucket.
"""

from tabiya.kernel.model import MATE
from tabiya.kernel.rules import is_candidate
from tabiya.kernel.search.control import BUCKET_BYTES, MAXIMUM_PLY, TAG_BYTES
from tabiya.kernel.search.endings import RULED_WIN
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.settings import ABSENT
from tabiya.kernel.search.state import (
    DECIDED,
    EXACT,
    TABLEBASE_WIN,
    UNKNOWN,
    Node,
    Search,
    bounds,
    is_mate_score,
    position_of,
    settle,
)
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import (
    divide,
    load_bytes,
    load_shared,
    prefetch,
    shift_down,
    squares,
    store_byte,
    store_shared,
)

_TABLE_CUTOFF = declare_event("transpositions", "end")
_TABLE_PROBE = declare_event("tableProbe", "count")
_TABLE_HIT = declare_event("tableHit", "count")

_ENTRY_BYTES = 16
_LOW_HALF, _EACH_TAG, _TAG = 0xFFFFFFFF, 0x01010101, 56
_DEPTH, _BOUND, _AGE, _PRINCIPAL, _SCORE = 15, 22, 24, 32, 33
_MOVE_MASK, _DEPTH_MASK, _AGE_MASK = 0x7FFF, 0x7F, 0xFF
_AGE_WEIGHT = 2
"""Plies of depth that an entry is worth less for each ply of the game since it was stored."""
_REPLACEMENT_SLACK = 4
_NEAR_MOVE_COUNT_DRAW = 10


@inlined
def _bucket_number(search: Search, key: int) -> int:
    return shift_down((key & _LOW_HALF) * search.bucket_count, 32)


@inlined
def _bucket(search: Search, key: int) -> int:
    return search.buckets + _bucket_number(search, key) * BUCKET_BYTES


@inlined
def _tags(search: Search, key: int) -> int:
    return search.tags + _bucket_number(search, key) * TAG_BYTES


@inlined
def _matching_tags(search: Search, key: int) -> int:
    """The top bit of each byte of the bucket's tags that is this key's, and seldom of another."""
    differences = load_bytes(_tags(search, key)) & _LOW_HALF ^ shift_down(key, _TAG) * _EACH_TAG
    return differences - _EACH_TAG & ~differences & _EACH_TAG << 7


@inlined
def _uses_table(search: Search, depth: int) -> bool:
    options = search.settings.transpositions
    return options.on and depth >= options.minimum_transposition_search_depth


@inlined
def _age(search: Search, data: int) -> int:
    return search.game_ply - (data >> _AGE) & _AGE_MASK


@inlined
def _is_retired(search: Search, data: int) -> bool:
    after = search.settings.transpositions.retire_transpositions_after
    return after != ABSENT and _age(search, data) > 2 * after


@inlined
def _shift_mate(score: int, plies: int) -> int:
    """The table counts a mate's distance from its own position, and the search from the root."""
    if score == UNKNOWN:
        return score
    return score + plies if score >= DECIDED else score - plies if score <= -DECIDED else score


@inlined
def prefetch_tags(search: Search, key: int) -> None:
    prefetch(_tags(search, key))


@inlined
def prefetch_bucket(search: Search, key: int) -> None:
    prefetch(_bucket(search, key))


@inlined
def _is_distant_mate(search: Search, node: Node, score: int) -> bool:
    """Whether a stored mate is too far off to trust: beyond the move-count draw, or beyond the mate scores' range."""
    plies_left = min(search.settings.derived.reversible_plies - position_of(node).clock, MAXIMUM_PLY)
    return DECIDED <= abs(score) < (MATE if abs(score) > TABLEBASE_WIN else TABLEBASE_WIN) - plies_left


@compiled
def probe(search: Search, node: Node) -> int:
    """Fills the node's ``table_`` fields. Returns a score that settles the node, or `UNKNOWN`."""
    node.table_move = node.table_bound = node.table_depth = 0
    node.table_score = node.raw_evaluation = UNKNOWN
    node.was_principal = node.is_principal
    if not _uses_table(search, node.depth):
        return UNKNOWN
    position = position_of(node)
    search.counters[_TABLE_PROBE] += 1
    bucket = _bucket(search, position.key)
    for bit in squares(_matching_tags(search, position.key)):
        slot = bucket + (bit >> 3) * _ENTRY_BYTES
        data = load_shared(slot + 8)
        check = load_shared(slot) ^ data
        if (check ^ position.key) >> 32 == 0 and data and not _is_retired(search, data):
            search.counters[_TABLE_HIT] += 1
            node.raw_evaluation = check << 32 >> 32
            node.table_score = _shift_mate(data >> _SCORE, -node.ply)
            node.table_depth, node.table_bound = data >> _DEPTH & _DEPTH_MASK, data >> _BOUND & EXACT
            if _is_distant_mate(search, node, data >> _SCORE):
                node.table_score, node.table_bound = UNKNOWN, 0
            node.was_principal |= data >> _PRINCIPAL & 1 != 0
            if _settles(search, node):
                return settle(search, node, _TABLE_CUTOFF, node.table_score)
            move = data & _MOVE_MASK if node.depth else 0  # Quiescence has no use for it.
            node.table_move = move if move and is_candidate(position, move) else 0
            break
    return UNKNOWN


@inlined
def _proves_mate(search: Search, node: Node) -> bool:
    """A stored mate cuts off at any depth. Searching it again could store ever longer mates, by way of repetitions."""
    score = node.table_score
    is_decisive = score >= node.beta if score > 0 else score <= node.alpha
    return search.settings.mate_distance_pruning and is_mate_score(score) and is_decisive


@inlined
def may_miss_draw(search: Search, node: Node) -> bool:
    """The key leaves out the clock, so a stored score may have missed the coming move-count draw."""
    return position_of(node).clock + _NEAR_MOVE_COUNT_DRAW > search.settings.derived.reversible_plies


@inlined
def _settles(search: Search, node: Node) -> bool:
    if node.is_principal or node.excluded or (node.table_depth < node.depth and not _proves_mate(search, node)):
        return False
    if may_miss_draw(search, node):
        return False
    is_inside = node.alpha < node.table_score < node.beta
    return node.table_bound == EXACT if is_inside else bounds(node.table_bound, node.table_score, node.beta)


@inlined
def _least_useful_slot(search: Search, bucket: int) -> int:
    """An empty entry, or else the shallowest and oldest."""
    slot, least_worth = bucket, MAXIMUM_PLY
    for offset in range(0, BUCKET_BYTES, _ENTRY_BYTES):
        data = load_shared(bucket + offset + 8)
        worth = (data >> _DEPTH & _DEPTH_MASK) - _AGE_WEIGHT * _age(search, data) if data else -4 * MAXIMUM_PLY
        slot, least_worth = bucket + offset if worth < least_worth else slot, min(worth, least_worth)
    return slot


@inlined
def _own_slot(search: Search, bucket: int, key: int) -> int:
    """The entry that holds this position, or 0."""
    for bit in squares(_matching_tags(search, key)):
        slot = bucket + (bit >> 3) * _ENTRY_BYTES
        data = load_shared(slot + 8)
        if (load_shared(slot) ^ data ^ key) >> 32 == 0 and data and not _is_retired(search, data):
            return slot
    return 0


@compiled
def store(search: Search, node: Node, depth: int, score: int, bound: int, move: int) -> None:
    if not _uses_table(search, depth) or abs(score) == RULED_WIN:
        return
    key = position_of(node).key
    bucket = _bucket(search, key)
    if slot := _own_slot(search, bucket, key):
        old = load_shared(slot + 8)
        if bound != EXACT and _age(search, old) == 0 and depth + _REPLACEMENT_SLACK <= old >> _DEPTH & _DEPTH_MASK:
            return
        move = move or old & _MOVE_MASK
    else:
        slot = _least_useful_slot(search, bucket)
        store_byte(_tags(search, key) + divide(slot - bucket, _ENTRY_BYTES), key >> _TAG)
    data = move | min(depth, _DEPTH_MASK) << _DEPTH | bound << _BOUND | (search.game_ply & _AGE_MASK) << _AGE
    data |= int(node.was_principal) << _PRINCIPAL | _shift_mate(score, node.ply) << _SCORE
    store_shared(slot, (key & ~_LOW_HALF | node.raw_evaluation & _LOW_HALF) ^ data)
    store_shared(slot + 8, data)
