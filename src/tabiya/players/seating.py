"""Keeps players seated between games, since starting one costs more than a move."""

from collections import OrderedDict
from contextlib import closing

from tabiya.players.identity import Identity, TableSet
from tabiya.players.own import OwnSeat
from tabiya.players.pinning import require_pinned
from tabiya.players.seat import Seat
from tabiya.sessions.records import Player

# Each seat holds a transposition table or a process, so a sweep of many players must not keep them all.
_MOST_SEATS = 6


def take_seat(player: Player) -> Seat:
    if player.program is None:
        if player.pinned:
            require_pinned(player, _tables_of(player))
        return OwnSeat(player)
    from tabiya.players.outside.seat import OutsideSeat

    return OutsideSeat(player)


def _tables_of(player: Player) -> TableSet:
    folders = player.tablebases or []
    return TableSet.in_folders([folders] if isinstance(folders, str) else folders)


def try_player(player: Player) -> Identity | TableSet | None:
    """Raises if it cannot start."""
    with closing(take_seat(player)) as seat:
        return seat.identify() or (_tables_of(player) if player.tablebases else None)


class Seating:
    def __init__(self) -> None:
        self._seats: OrderedDict[tuple[Player, bool], Seat] = OrderedDict()

    def seats(self, white: Player, black: Player) -> dict[bool, Seat]:
        """By ``turn``. A player that meets itself gets two, so that the sides share no table."""
        return {True: self._seat(white, False), False: self._seat(black, white == black)}

    def seat(self, player: Player) -> Seat:
        """One seat for both sides."""
        return self._seat(player, False)

    def own_seat(self, player: Player) -> OwnSeat:
        """For a player that is not an outside program."""
        seat = self._seat(player, False)
        assert isinstance(seat, OwnSeat)
        return seat

    def _seat(self, player: Player, is_twin: bool) -> Seat:
        key = (player, is_twin)
        if key not in self._seats:
            if len(self._seats) >= _MOST_SEATS:
                self._seats.popitem(last=False)[1].close()
            self._seats[key] = take_seat(player)
        self._seats.move_to_end(key)
        return self._seats[key]

    def close_programs(self) -> None:
        for key in [key for key in self._seats if key[0].program is not None]:
            self._seats.pop(key).close()
