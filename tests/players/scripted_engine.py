"""An engine that follows a script, by UCI, UCCI or xboard: ``scripted_engine.py MOVES LOG FEATURES QUIRKS``.

MOVES has a word for each ply of the game: a move, with ``:score`` if wanted, or a misdeed.
QUIRKS is JSON: lines to ``declare``, a line ``afterGreeting``, the ``answer`` in place of the usual, text for
``stderr`` before it, a line to ``waitFor`` before it, a line to ``refuse``, and whether it ``isSlowToPonder``.
"""

import json
import os
import select
import sys
import time

script, log, features = sys.argv[1].split(), *sys.argv[2:4]
quirks = json.loads(sys.argv[4])
ply, is_pondering, is_playing = 0, False, False


def answer(is_xboard):
    move, _, score = script[ply % len(script)].partition(":")
    os.write(2, quirks.get("stderr", "").encode())
    while "waitFor" in quirks and next(sys.stdin).strip() != quirks["waitFor"]:
        pass
    if move == "crash":
        os._exit(3)
    if move == "hang":
        time.sleep(600)
    while move == "babble":
        print("info string", "x" * 1000)
    if move == "claim":
        return "1/2-1/2 {I say so}"
    if "answer" in quirks:
        return quirks["answer"].format(
            move=move, cpus=hasattr(os, "sched_getaffinity") and max(os.sched_getaffinity(0))
        )
    if is_xboard:
        return move if move == "resign" else f"7 {score or 0} 1 1234 {move}\nmove {move}"
    score = f"mate {score[1:]}" if score.startswith("#") else f"cp {score or 0}"
    return f"info depth 7 score {score} nodes 1234 pv {move}\ninfo depth 8 multipv 2 score cp -999\nbestmove {move}"


for line in sys.stdin:
    if log != "-":
        with open(log, "a") as file:
            file.write(line)
    command, *words = line.split()
    if command in ("uci", "ucci"):
        print("option name Hash type spin default 1 min 1 max 64\noption name Own Book type check default true")
        print(
            "id name Scripted 1", *quirks.get("declare", ()), f"{command}ok", quirks.get("afterGreeting", ""), sep="\n"
        )
    elif command == "protover":
        print(f'feature ping=1 usermove=1 memory=1 option="Style -string x" {features} done=1')
    elif command == "isready":
        print("readyok")
    elif command == "ping":
        print("pong", *words)
    elif line.strip() == quirks.get("refuse"):
        print("Error (unknown command):", line)
    elif command in ("new", "setboard"):
        ply = 0
    elif command == "position":
        ply = len(line.partition(" moves ")[2].split())
    elif command == "usermove":
        ply += 1
    elif command == "force":
        is_playing = False
    elif command == "go" and "ponder" in words:
        is_pondering = True
        if quirks.get("isSlowToPonder") and select.select([sys.stdin], [], [], 0.1)[0]:
            sys.exit("interrupted before the search had begun")
        print("info depth 1")
    if (command == "go" and not is_pondering) or (command == "usermove" and is_playing):
        is_playing = command == "usermove" or not words
        print(answer(is_xboard=is_playing))
        ply += 1
    elif command in ("stop", "ponderhit") and is_pondering:
        is_pondering = False
        print(answer(is_xboard=False))
    elif command == "quit":
        break
    sys.stdout.flush()
