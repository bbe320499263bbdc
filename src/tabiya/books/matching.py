"""The ways in which a position is found in the databases. The first that offers a move is used alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tabiya.books.choice import BookMove, Match
from tabiya.books.index import FOOTPRINT_MODULUS, Index, MoveRecord
from tabiya.config.models.books import StandardOpeningOptions
from tabiya.games import Board, Game, Move

FLIPPED_PREFIX = "Colour-flipped: "


class Matcher:
    def __init__(
        self, game: Game, indexes: Sequence[Index], options: StandardOpeningOptions, most_names: int | None
    ) -> None:
        self._game, self._indexes, self._options, self._most_names = game, indexes, options, most_names
        # One more than is shown, to know whether any were left out.
        self._names_wanted = None if most_names is None else most_names + 1

    def offers(self, board: Board) -> list[BookMove]:
        """The most played first."""
        for match, tallies in self._attempts(board):
            if tallies:
                by_move: dict[Move, list[MoveRecord]] = {}
                for tally in tallies:
                    by_move.setdefault(tally.move, []).append(tally)
                offers = (self._offer(group, match) for group in by_move.values())
                return sorted(offers, key=lambda offer: (-offer.games, offer.move.uci()))
        return []

    def _attempts(self, board: Board) -> Iterator[tuple[Match, list[MoveRecord]]]:
        options, key = self._options, self._game.position_key(board)
        if options.try_to_match_moves:
            yield Match.MOVES, self._by_moves(board, key)
        yield Match.POSITION, self._by_position(board, key)
        flipped = self._game.flipped(board) if options.try_to_match_colour_flipped_position else None
        if flipped:
            yield Match.COLOUR_FLIPPED, self._flipped_back(self._by_position(flipped, self._game.position_key(flipped)))
        if options.try_to_match_via_joining_move:
            yield Match.JOINING, self._by_joining(board)
            if flipped:
                yield Match.COLOUR_FLIPPED_JOINING, self._flipped_back(self._by_joining(flipped))

    def _by_moves(self, board: Board, key: int) -> list[MoveRecord]:
        """A Polyglot book cannot make this match, but adds its moves when another database does."""
        found = [(index, index.tallies(board, key, self._names_wanted, same_moves=True)) for index in self._indexes]
        if not any(tallies and index.knows_move_order for index, tallies in found):
            return []
        return [tally for _, tallies in found for tally in tallies]

    def _by_position(self, board: Board, key: int) -> list[MoveRecord]:
        return [tally for index in self._indexes for tally in index.tallies(board, key, self._names_wanted)]

    def _by_joining(self, board: Board) -> list[MoveRecord]:
        tallies = []
        for move in self._possible_joins(board):
            after = board.copy(stack=False)
            after.push(move)
            for reply in self._by_position(after, self._game.position_key(after)):
                tallies.append(replace(reply, move=move, wins=reply.losses, losses=reply.wins))
        return tallies

    def _possible_joins(self, board: Board) -> list[Move]:
        """A move leaves the opponent's footprint as it is, or takes one square from it."""
        whole = rest = self._game.footprint(board, not board.turn)
        footprints = [whole % FOOTPRINT_MODULUS]
        while rest:
            footprints.append((whole ^ rest & -rest) % FOOTPRINT_MODULUS)
            rest &= rest - 1
        wanted = np.array(footprints, np.uint64)
        found = [index.has_footprints(wanted).tolist() for index in self._indexes]
        quiet, capture = any(hits[0] for hits in found), any(any(hits[1:]) for hits in found)
        if not (quiet or capture):
            return []
        return [move for move in board.legal_moves if (capture if board.is_capture(move) else quiet)]

    def _flipped_back(self, tallies: list[MoveRecord]) -> list[MoveRecord]:
        return [
            replace(
                tally,
                move=self._game.flipped_move(tally.move),
                names=tuple(FLIPPED_PREFIX + name for name in tally.names),
            )
            for tally in tallies
        ]

    def _offer(self, tallies: list[MoveRecord], match: Match) -> BookMove:
        names = sorted({name for tally in tallies for name in tally.names})
        shown = tuple(names[: self._most_names])
        return BookMove(
            move=tallies[0].move,
            games=sum(tally.games for tally in tallies),
            names=shown,
            match=match,
            wins=sum(tally.wins for tally in tallies),
            losses=sum(tally.losses for tally in tallies),
            more_names=len(shown) < len(names),
            polyglot_weight=sum(tally.polyglot_weight for tally in tallies),
        )
