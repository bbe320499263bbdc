"""The xiangqi evaluation: the one place that calls each criterion."""

from tabiya.kernel.evaluation.network import declare_network, network
from tabiya.kernel.evaluation.terms import Need, conclude, criteria_with, custom_criteria, leading_side, phase_by_men
from tabiya.kernel.model import FULL_SCALE, PHASES
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of
from tabiya.kernel.toolchain.records import offset_of, size_of
from tabiya.kernel.xiangqi.criteria.abyss import (
    CANNON_LINE,
    KING_ZONE_ATTACK,
    SQUARE_CONTROL,
    cannon_line,
    king_zone_attack,
    square_control,
)
from tabiya.kernel.xiangqi.criteria.activity import (
    CONNECTED_PAWNS,
    PIECE_MOBILITY,
    TEMPO,
    THREATS,
    connected_pawns,
    piece_mobility,
    tempo,
    threats,
)
from tabiya.kernel.xiangqi.criteria.attack_maps import map_attacks
from tabiya.kernel.xiangqi.criteria.king_safety import KING_SAFETY, MISSING_DEFENDERS, king_safety, missing_defenders
from tabiya.kernel.xiangqi.criteria.placement import trace_placement
from tabiya.kernel.xiangqi.points import count
from tabiya.kernel.xiangqi.position import Position, Tables, occupied, of_type, officers
from tabiya.kernel.xiangqi.regions import BLACK, RED, ROOK
from tabiya.kernel.xiangqi.scaling import end_game_scale

_NETWORK, _CELLS, _STRIDE = declare_network(), offset_of(Position, "cells"), size_of(Position)
_USING_ATTACK_MAPS = criteria_with(Need.ATTACK_MAPS)


@inlined
def _one_side(tables: Tables, position: Position, side: int, trace: int) -> int:
    on = tables.criteria
    score = square_control(tables, position, side, trace) if on & SQUARE_CONTROL else 0
    score += king_zone_attack(tables, position, side, trace) if on & KING_ZONE_ATTACK else 0
    score += cannon_line(tables, position, side, trace) if on & CANNON_LINE else 0
    score += piece_mobility(tables, position, side, trace) if on & PIECE_MOBILITY else 0
    score += missing_defenders(tables, position, side, trace) if on & MISSING_DEFENDERS else 0
    score += king_safety(tables, position, side, trace) if on & KING_SAFETY else 0
    score += threats(tables, position, side, trace) if on & THREATS else 0
    score += connected_pawns(tables, position, side, trace) if on & CONNECTED_PAWNS else 0
    score += tempo(tables, position, side, trace) if on & TEMPO else 0
    return score


@inlined
def game_phase(tables: Tables, position: Position) -> int:
    if tables.phase_by_men:
        return phase_by_men(count(occupied(position)))
    return min(count(officers(position)) + count(of_type(position, ROOK)), 16) * PHASES // 16


@inlined
def _evaluate(tables: Tables, position: Position, trace: int) -> int:
    score = position.placement + custom_criteria(tables, position, trace)
    if tables.criteria & _USING_ATTACK_MAPS:
        map_attacks(tables, position, RED)
        map_attacks(tables, position, BLACK)
    score += _one_side(tables, position, RED, trace) - _one_side(tables, position, BLACK, -trace)
    if tables.network:
        first_king, second_king = position.kings[RED], position.kings[BLACK]
        cells = address_of(position) + _CELLS
        score += network(tables, _NETWORK, cells, _STRIDE, position.side, first_king, second_king, trace)
    phase, scale = game_phase(tables, position), FULL_SCALE
    if tables.scaling_on:
        scale = end_game_scale(tables, position, leading_side(position, score, phase))
    return conclude(tables, position, trace, score, phase, scale)


@compiled
def evaluate(tables: Tables, position: Position) -> int:
    return _evaluate(tables, position, 0)


@compiled
def trace_evaluation(tables: Tables, position: Position) -> int:
    trace_placement(tables, position)
    return _evaluate(tables, position, 1)
