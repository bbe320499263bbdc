"""Every legal move of one position at once, with what a printed tree needs of each. The search does not use this."""

from tabiya.kernel.model import FULL_SCALE, PHASES, PIECE_CODES
from tabiya.kernel.rules import (
    SQUARES,
    STALEMATE_LOSES,
    Position,
    in_check,
    origin,
    piece_at,
    play,
    target,
    trace_evaluation,
    victim,
)
from tabiya.kernel.search import control
from tabiya.kernel.search.endings import ending_by_rule
from tabiya.kernel.search.state import Search, root_position
from tabiya.kernel.search.survey_record import WON, Survey
from tabiya.kernel.toolchain.jit import exported, inlined


@inlined
def _exact_score(search: Search, survey: Survey, position: Position) -> int:
    """For the side that has just moved. It leaves the counts at zero for the next trace."""
    tables, middle, end = search.tables, 0, 0
    trace_evaluation(tables, position)
    for term in range(survey.term_count):
        if count := tables.counts[term]:
            middle += count * survey.middle[term]
            end += count * survey.end[term]
            tables.counts[term] = 0
    blended = end + (middle - end) * (tables.traced_phase / PHASES)
    score = int(blended * (tables.traced_scale / FULL_SCALE))
    return score if position.side else -score


@inlined
def _final_score(verdict: int, ply: int) -> int:
    if verdict == control.REPETITION_WON:
        return ply - WON
    is_stuck = verdict == control.CHECKMATE or (STALEMATE_LOSES and verdict == control.STALEMATE)
    return WON - ply if is_stuck or verdict == control.REPETITION_LOST else 0


@inlined
def _spelling_key(search: Search, survey: Survey, move: int) -> int:
    """The victim and SAN's disambiguation, packed as a cache key for the move's text."""
    position, rivals = root_position(search), 0
    piece = piece_at(position, origin(move))
    for index in range(search.listed.count):
        other = search.listed.moves[index]
        if target(other) == target(move) and piece_at(position, origin(other)) == piece:
            rivals ^= search.tables.square_keys[piece, origin(other)]
    taken = victim(position, move) << 16 | piece_at(position, target(move)) << 20
    return survey.placements[piece] ^ rivals >> 1 ^ taken ^ move


@exported
def survey_moves(search: Search, survey: Survey, ply: int) -> None:
    """For the moves that `list_legal_moves` has just listed."""
    tables, position = search.tables, root_position(search)
    for term in range(survey.term_count):
        tables.counts[term] = 0
    for piece in range(PIECE_CODES):
        survey.placements[piece] = 0
    for square in range(SQUARES):
        piece = piece_at(position, square)
        survey.placements[piece] ^= tables.square_keys[piece, square]
    for index in range(search.listed.count):
        move = search.listed.moves[index]
        after = play(tables, position, move)
        verdict = ending_by_rule(search, after)
        survey.moves[index] = move
        survey.spellings[index] = _spelling_key(search, survey, move) ^ verdict << 24 ^ int(in_check(after)) << 28
        is_over = verdict != control.ONGOING
        survey.scores[index] = _final_score(verdict, ply) if is_over else _exact_score(search, survey, after)
