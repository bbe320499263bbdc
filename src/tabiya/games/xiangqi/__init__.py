"""Xiangqi for the referee: rules, FEN and notations. The compiled kernel has its own rules, held to these by tests."""

from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.game import Xiangqi
from tabiya.games.xiangqi.moves import Move

__all__ = ["GAME", "Board", "Move"]

GAME = Xiangqi()
