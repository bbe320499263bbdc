"""Xiangqi's side of the contract in ``kernel/rules.pyi``."""

from tabiya.kernel.toolchain.jit import inlined
from tabiya.kernel.xiangqi.criteria.placement import prepare_placement as prepare
from tabiya.kernel.xiangqi.dangers import Dangers, find_dangers, is_attacked, is_attacked_by_lesser
from tabiya.kernel.xiangqi.evaluation import evaluate, game_phase, trace_evaluation
from tabiya.kernel.xiangqi.exchange import is_threatened, material_gain, wins_exchange
from tabiya.kernel.xiangqi.generation import count_moves, generate, has_move
from tabiya.kernel.xiangqi.legality import gives_check, is_candidate, is_legal
from tabiya.kernel.xiangqi.loading import PIECE_LETTERS, load
from tabiya.kernel.xiangqi.making import key_after, pass_turn, play
from tabiya.kernel.xiangqi.position import (
    Position,
    Tables,
    can_pass,
    in_check,
    is_dead,
    is_noisy,
    origin,
    piece_at,
    target,
    victim,
)
from tabiya.kernel.xiangqi.regions import FILES, KING, RANKS, SQUARES
from tabiya.kernel.xiangqi.repetition import repetition_verdict

__all__ = [
    "FILES", "HAS_TABLEBASES", "KING", "PIECE_LETTERS", "RANKS", "SQUARES", "STALEMATE_LOSES", "STATE_KEYS", "Dangers",
    "Position", "Tables", "can_pass", "count_moves", "evaluate", "find_dangers", "game_phase", "generate",
    "gives_check", "has_move", "in_check", "is_attacked", "is_attacked_by_lesser", "is_candidate", "is_dead",
    "is_legal", "is_noisy", "is_threatened", "key_after", "load", "material_gain", "origin", "pass_turn", "piece_at",
    "play", "prepare", "repetition_verdict", "tablebase_men", "target", "trace_evaluation", "victim", "wins_exchange",
]  # fmt: skip

STALEMATE_LOSES = True
HAS_TABLEBASES = False
STATE_KEYS = 0


@inlined
def tablebase_men(position: Position) -> int:
    return SQUARES
