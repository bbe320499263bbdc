"""The chess evaluation: the one place that calls each criterion."""

from tabiya.kernel.chess.bitboards import BISHOP, BLACK, KING, KNIGHT, QUEEN, ROOK, WHITE
from tabiya.kernel.chess.criteria import bishbosh
from tabiya.kernel.chess.criteria.attack_maps import map_attacks
from tabiya.kernel.chess.criteria.initiative import SPACE, TEMPO, space, tempo
from tabiya.kernel.chess.criteria.king_safety import KING_SAFETY, king_safety
from tabiya.kernel.chess.criteria.king_shelter import KING_SHELTER, king_shelter
from tabiya.kernel.chess.criteria.mating import MATING, mating
from tabiya.kernel.chess.criteria.minor_pieces import (
    BISHOP_PAIR,
    MINOR_PIECES,
    OUTPOSTS,
    bishop_pair,
    minor_pieces,
    outposts,
)
from tabiya.kernel.chess.criteria.passed_pawn_ranks import (
    PASSED_PAWN_RANKS,
    leading_passers,
    passer_prospects,
    passer_structure,
)
from tabiya.kernel.chess.criteria.pawn_structure import CONNECTED_PAWNS, WEAK_PAWNS, connected_pawns, weak_pawns
from tabiya.kernel.chess.criteria.piece_mobility import PIECE_MOBILITY, piece_mobility
from tabiya.kernel.chess.criteria.placement import trace_placement
from tabiya.kernel.chess.criteria.rook_files import ROOK_FILES, rook_files
from tabiya.kernel.chess.criteria.threats import THREATS, threats
from tabiya.kernel.chess.position import PAWN_ENTRIES, PawnEntry, Position, Tables, king_square, occupied
from tabiya.kernel.chess.scaling import end_game_scale
from tabiya.kernel.evaluation.network import declare_network, network
from tabiya.kernel.evaluation.terms import (
    CRITERIA,
    Need,
    conclude,
    criteria_with,
    custom_criteria,
    leading_side,
    phase_by_men,
)
from tabiya.kernel.model import FULL_SCALE, PHASES
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, popcount, prefetch
from tabiya.kernel.toolchain.records import offset_of, size_of

_NETWORK, _CELLS, _STRIDE = declare_network(), offset_of(Position, "cells"), size_of(Position)
_FOR_A_NETWORK_ALONE = MATING | 1 << CRITERIA.index("network")
_USING_ATTACK_MAPS, _USING_PAWN_TABLE = criteria_with(Need.ATTACK_MAPS), criteria_with(Need.PAWN_TABLE)


@inlined
def _pawns_and_king(tables: Tables, position: Position, side: int, trace: int) -> int:
    """The criteria that look only at pawns and kings. They declare `Need.PAWN_TABLE`, which caches their sum."""
    on = tables.criteria
    score = bishbosh.doubled_pawns(tables, position, side, trace) if on & bishbosh.DOUBLED_PAWNS else 0
    score += bishbosh.isolated_pawns(tables, position, side, trace) if on & bishbosh.ISOLATED_PAWNS else 0
    score += bishbosh.passed_pawns(tables, position, side, trace) if on & bishbosh.PASSED_PAWNS else 0
    score += king_shelter(tables, position, side, trace) if on & KING_SHELTER else 0
    score += passer_structure(tables, position, side, trace) if on & PASSED_PAWN_RANKS else 0
    score += connected_pawns(tables, position, side, trace) if on & CONNECTED_PAWNS else 0
    score += weak_pawns(tables, position, side, trace) if on & WEAK_PAWNS else 0
    return score


@inlined
def _all_men(tables: Tables, position: Position, side: int, passed: int, trace: int) -> int:
    on = tables.criteria
    score = bishbosh.mobility(tables, position, side, trace) if on & bishbosh.MOBILITY else 0
    score += bishbosh.castling_potential(tables, position, side, trace) if on & bishbosh.CASTLING_POTENTIAL else 0
    score += bishbosh.defence(tables, position, side, trace) if on & bishbosh.DEFENCE else 0
    score += piece_mobility(tables, position, side, trace) if on & PIECE_MOBILITY else 0
    score += king_safety(tables, position, side, trace) if on & KING_SAFETY else 0
    score += threats(tables, position, side, trace) if on & THREATS else 0
    score += passer_prospects(tables, position, side, passed, trace) if on & PASSED_PAWN_RANKS else 0
    score += bishop_pair(tables, position, side, trace) if on & BISHOP_PAIR else 0
    score += minor_pieces(tables, position, side, trace) if on & MINOR_PIECES else 0
    score += rook_files(tables, position, side, trace) if on & ROOK_FILES else 0
    score += outposts(tables, position, side, trace) if on & OUTPOSTS else 0
    score += space(tables, position, side, trace) if on & SPACE else 0
    score += tempo(tables, position, side, trace) if on & TEMPO else 0
    return score


@inlined
def _pawn_key(tables: Tables, position: Position) -> int:
    key = position.structure_key ^ tables.square_keys[KING, king_square(position, WHITE)]
    return key ^ tables.square_keys[BLACK << 3 | KING, king_square(position, BLACK)]


@inlined
def _pawn_entry(tables: Tables, position: Position, trace: int) -> PawnEntry:
    key = _pawn_key(tables, position)
    entry = tables.pawn_entries[key & PAWN_ENTRIES - 1]
    if trace or entry.key != key:
        entry.key = key
        entry.passed = leading_passers(position, WHITE) | leading_passers(position, BLACK)
        entry.score = _pawns_and_king(tables, position, WHITE, trace) - _pawns_and_king(tables, position, BLACK, -trace)
    return entry


@inlined
def game_phase(tables: Tables, position: Position) -> int:
    if tables.phase_by_men:
        return phase_by_men(popcount(occupied(position)))
    worth = popcount(position.by_type[KNIGHT] | position.by_type[BISHOP])
    worth += 2 * popcount(position.by_type[ROOK]) + 4 * popcount(position.by_type[QUEEN])
    return min(worth, 24) * (PHASES // 24)


@inlined
def _hand_written(tables: Tables, position: Position, trace: int) -> int:
    score = passed = 0
    if tables.criteria & _USING_ATTACK_MAPS:
        prefetch(address_of(tables.pawn_entries[_pawn_key(tables, position) & PAWN_ENTRIES - 1]))
        map_attacks(tables, position, WHITE)
        map_attacks(tables, position, BLACK)
    if tables.criteria & _USING_PAWN_TABLE:
        entry = _pawn_entry(tables, position, trace)
        score, passed = entry.score, entry.passed
    return score + _all_men(tables, position, WHITE, passed, trace) - _all_men(tables, position, BLACK, passed, -trace)


@inlined
def _evaluate(tables: Tables, position: Position, trace: int) -> int:
    score = position.placement + custom_criteria(tables, position, trace)
    if tables.criteria & ~_FOR_A_NETWORK_ALONE:
        score += _hand_written(tables, position, trace)
    if tables.criteria & MATING:
        score += mating(tables, position, WHITE, trace) - mating(tables, position, BLACK, -trace)
    if tables.network:
        first_king, second_king = king_square(position, WHITE), king_square(position, BLACK)
        cells = address_of(position) + _CELLS
        score += network(tables, _NETWORK, cells, _STRIDE, position.side, first_king, second_king, trace)
    phase, scale = game_phase(tables, position), FULL_SCALE
    if tables.scaling_on:
        scale = end_game_scale(tables, position, leading_side(position, score, phase), phase)
    return conclude(tables, position, trace, score, phase, scale)


@compiled
def evaluate(tables: Tables, position: Position) -> int:
    return _evaluate(tables, position, 0)


@compiled
def trace_evaluation(tables: Tables, position: Position) -> int:
    trace_placement(tables, position)
    return _evaluate(tables, position, 1)
