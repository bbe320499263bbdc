"""Chess's side of the contract in ``kernel/rules.pyi``."""

from tabiya.kernel.chess.bitboards import KING
from tabiya.kernel.chess.criteria.placement import prepare_placement
from tabiya.kernel.chess.dangers import Dangers, find_dangers, is_attacked, is_attacked_by_lesser
from tabiya.kernel.chess.evaluation import evaluate, game_phase, trace_evaluation
from tabiya.kernel.chess.exchange import is_threatened, material_gain, wins_exchange
from tabiya.kernel.chess.generation import count_moves, generate, has_move
from tabiya.kernel.chess.legality import gives_check, is_candidate, is_legal
from tabiya.kernel.chess.loading import PIECE_LETTERS, load
from tabiya.kernel.chess.making import EN_PASSANT_KEYS, STATE_KEYS, key_after, pass_turn, play
from tabiya.kernel.chess.position import (
    CASTLED,
    PAWN_ENTRIES,
    Position,
    Tables,
    can_pass,
    in_check,
    is_dead,
    is_noisy,
    occupied,
    origin,
    piece_at,
    target,
    victim,
)
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import popcount, squares

__all__ = [
    "FILES", "HAS_TABLEBASES", "KING", "PIECE_LETTERS", "RANKS", "SQUARES", "STALEMATE_LOSES", "STATE_KEYS", "Dangers",
    "Position", "Tables", "can_pass", "count_moves", "evaluate", "find_dangers", "game_phase", "generate",
    "gives_check", "has_move", "in_check", "is_attacked", "is_attacked_by_lesser", "is_candidate", "is_dead",
    "is_legal", "is_noisy", "is_threatened", "key_after", "load", "material_gain", "origin", "pass_turn", "piece_at",
    "play", "prepare", "repetition_verdict", "tablebase_men", "target", "trace_evaluation", "victim", "wins_exchange",
]  # fmt: skip

FILES = RANKS = 8
SQUARES = 64
STALEMATE_LOSES = False
HAS_TABLEBASES = True


@compiled
def prepare(tables: Tables) -> None:
    prepare_placement(tables)
    for castling in range(1 << EN_PASSANT_KEYS):
        tables.castling_keys[castling] = 0
        for flag in squares(castling):
            tables.castling_keys[castling] ^= tables.state_keys[flag]
    for index in range(PAWN_ENTRIES):
        tables.pawn_entries[index].key = 0


@inlined
def tablebase_men(position: Position) -> int:
    return SQUARES if position.castling & CASTLED - 1 else popcount(occupied(position))


@inlined
def repetition_verdict(tables: Tables, position: Position, plies: int) -> int:
    return 0
