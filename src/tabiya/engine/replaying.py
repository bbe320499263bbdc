"""The positions of stored games, at the kernel's speed."""

import numpy as np

from tabiya.engine.engine import Engine
from tabiya.formats.training.games import Boards, ScoredGames
from tabiya.kernel.selfplay.records import Snapshot
from tabiya.kernel.toolchain.records import structure
from tabiya.support.errors import InputError

_SNAPSHOT = np.dtype(structure(Snapshot))


def replay(engine: Engine, games: ScoredGames, *, evaluate: bool = False) -> Boards:
    """Raises ``InputError`` at an illegal position or move. ``evaluate`` asks for the engine's static scores."""
    core, moves = engine.core, games.moves.astype(np.int64)
    snapshots = np.zeros(len(moves), _SNAPSHOT)
    moves_at, snapshots_at = moves.ctypes.data, snapshots.ctypes.data
    for fen, place, span in zip(games.fens, games.places, games.spans(), strict=True):
        try:
            core.set_fen(fen)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        core.forget_position()
        first, count = snapshots_at + span.start * _SNAPSHOT.itemsize, span.stop - span.start
        legal = core.library.replay_moves(core.address, moves_at + span.start * moves.itemsize, count, first, evaluate)
        if legal < count:
            raise InputError(f"{place}: this game is damaged: its ply {legal + 1} is illegal")
    return Boards(
        snapshots["cells"][:, : engine.game.files * engine.game.ranks],
        snapshots["side"] != 0,
        snapshots["is_quiet"],
        (snapshots["evaluation"] / core.grain).astype(np.float32),
    )
