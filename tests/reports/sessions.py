"""Sessions of seeded random games with chosen results, which need no engine."""

import random

from tabiya import dump_config, load_config
from tabiya.experiments.design import draw_up
from tabiya.games import Outcome, get_game
from tabiya.play.jobs import NO_FILES, make_player
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameKey, GameRecord, Opening, PlayedMove, Termination
from tabiya.sessions.store import Session

HOSTILE = "</script><img src=x onerror=document.title=1>$\\frac$ &amp; \"象'"
ENDINGS = {True: "checkmate", False: "checkmate", None: "repetition"}


def add_batch(session, name, config, plies=6, forfeit=None, points=None):
    """The first player wins two games in four and draws one. Every mover scores its position +50.

    ``points`` gives other results: for each pairing, the first player's half-points in each game, repeated.
    """
    field, game, rng = draw_up(config), get_game(config.game), random.Random(1)
    players = [make_player(player, each, NO_FILES) for player, each in field.players.items()]
    batch = StoredBatch.create(session, name, dump_config(config), players, field.pairings)
    for number in range(config.batch.games):
        board = game.board()
        for _ in range(plies):
            board.push(rng.choice(sorted(board.legal_moves, key=lambda move: move.uci())))
        moves = tuple(PlayedMove(move.uci(), 50, None, 3, 1234) for move in board.move_stack)
        batch.add_opening(number, Opening(name=HOSTILE), number, number)
        winner = (True, False, None, True)[number % 4]
        record = GameRecord(Opening(), moves, Outcome(winner, ENDINGS[winner]))
        if number == forfeit:
            record = GameRecord(Opening(), moves, Outcome(winner, "crash"), Termination.ABANDONED, HOSTILE)
        for pairing in range(len(field.pairings)):
            if points:
                own = points[pairing][number % len(points[pairing])]
                winner = None if own == 1 else (own == 2) == (number % 2 == 0)
                record = GameRecord(Opening(), moves, Outcome(winner, ENDINGS[winner]))
            batch.finish(GameKey(pairing, number), record)


def make_session(path, preset="classic", forfeit=None, name=None, points=None, **batch):
    config = load_config(preset, {"randomSeed": 1, "name": name, "batch": {"games": 8, **batch}})
    with Session.write(path, "run") as session:
        add_batch(session, "main", config, forfeit=forfeit, points=points)
    return path
