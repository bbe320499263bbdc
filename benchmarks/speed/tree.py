"""How fast `tabiya tree` writes, beside a python-chess loop that only names the same moves, and its memory by depth."""

import argparse
import os
import subprocess
import sys
import time
from collections import deque

import chess

import tabiya


def name_every_move(board: chess.Board, depth: int) -> None:
    for move in board.legal_moves:
        move.uci()
        board.push(move)
        if depth > 1:
            name_every_move(board, depth - 1)
        board.pop()


def peak_memory(depth: int) -> int:
    command = [sys.executable, "-m", "tabiya", "tree", "classic", "--minimax", "--depth", str(depth)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit("tabiya tree failed")
    return usage.ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="depth 3 in place of 5")
    depth = 3 if parser.parse_args().quick else 5
    # A child's peak counts its parent's memory at the fork, so this comes while we are small.
    print(f"memory at depth {depth}: {peak_memory(depth) / peak_memory(2):.2f}x that at depth 2")
    config = tabiya.load_config("classic")
    nodes = sum(tabiya.perft(config, chess.Board(), ply).nodes for ply in range(1, depth + 1))
    started = time.process_time()
    name_every_move(chess.Board(), depth)
    peer = time.process_time() - started
    for form, minimax in (("text", False), ("text", True), ("json", False)):
        pieces = tabiya.tree(config, chess.Board(), depth, format=form, minimax=minimax)
        started = time.process_time()
        deque(pieces, maxlen=0)
        seconds = time.process_time() - started
        label = form + " --minimax" * minimax
        print(f"{label}: {nodes / seconds:,.0f} moves a second, {peer / seconds:.2f}x python-chess")


if __name__ == "__main__":
    main()
