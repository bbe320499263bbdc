"""A person's games as a series."""

from collections.abc import Iterator
from functools import cached_property

from tabiya.config.models.rules import DrawRules
from tabiya.games import Outcome, game_named
from tabiya.sessions.played_game import PlayedGame, stored_opponents, stored_records
from tabiya.sessions.records import GameKey, GameRecord, Opening, Player, Termination
from tabiya.sessions.series import Series, StoredGame
from tabiya.sessions.store import Session

_UNFINISHED = Outcome(None, "unfinished")


def played_names(session: Session) -> list[str]:
    """A session has a series for each game that was played in it, such as chess. The latest comes last."""
    return list(dict.fromkeys(each.game for each in reversed(stored_records(session)) if not each.is_blank))[::-1]


class PlayedSeries(Series):
    """Its games keep the numbers that they have in `play`, and the unfinished are among them."""

    def __init__(self, session: Session, name: str) -> None:
        self.session, self.name = session, name
        self.records = {
            place: each for place, each in enumerate(stored_records(session)) if each.game == name and not each.is_blank
        }
        game = session.decode(game_named, name)
        self.config_data = {"game": game.name} | ({"variant": name} if name != game.name else {})

    @property
    def players(self) -> dict[str, Player]:
        """None of them can be set to play again from here."""
        return {}

    def finished_games(self) -> int:
        return sum(each.record.termination is not Termination.UNTERMINATED for each in self.games())

    def games(self) -> Iterator[StoredGame]:
        for place, played in self.records.items():
            outcome = played.ending or self._outcome_by_rule(played)
            record = GameRecord(Opening(played.fen), tuple(played.moves), outcome or _UNFINISHED, _termination(outcome))
            yield StoredGame(GameKey(0, place), played.names.get(True, "?"), played.names.get(False, "?"), record)

    def numbered(self) -> Iterator[tuple[int, StoredGame]]:
        return ((each.key.number + 1, each) for each in self.games())

    def _outcome_by_rule(self, played: PlayedGame) -> Outcome | None:
        """Under the rules of its time, where the session has them."""
        rules = self._rules_by_opponent.get(played.opponent, self.config.draw_rules)
        return self.game.outcome(self.session.decode(played.board, self.game), rules)

    @cached_property
    def _rules_by_opponent(self) -> dict[str, DrawRules]:
        opponents = stored_opponents(self.session).items()
        return {key: self.session.config_from(data).draw_rules for key, (data, _) in opponents}


def _termination(outcome: Outcome | None) -> Termination:
    if outcome is None:
        return Termination.UNTERMINATED
    return Termination.TIME_FORFEIT if outcome.reason == "time" else Termination.NORMAL
