"""The session file in which ``play`` keeps every game."""

import os
from pathlib import Path
from typing import Any

from tabiya.sessions.played_game import (
    GAME_PREFIX,
    KIND,
    OPPONENT_PREFIX,
    STATE,
    PlayedGame,
    stored_opponents,
    stored_records,
    stored_state,
)
from tabiya.sessions.store import SUFFIX, Session, holds_data
from tabiya.support.errors import InputError
from tabiya.terminal.conditions import stored_limits
from tabiya.terminal.opponents import Opponent


def belongs_to_another_command(path: Path) -> bool:
    if str(path) == os.devnull or not holds_data(path):
        return False
    with Session.read(path) as session:
        return session.kind != KIND


def path_beside(batch: Path) -> Path:
    """Where games go that would otherwise be written into a batch's session. It is in the current folder if need be."""
    folder = batch.parent if os.access(batch.parent, os.W_OK) else Path()
    return folder / f"{batch.name.removesuffix(SUFFIX)}.play{SUFFIX}"


class GameArchive:
    """Games are numbered from 1 and never removed. No file is made until there is something to save."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_kept = str(path) != os.devnull
        self.records: list[PlayedGame] = []
        self.current: PlayedGame | None = None
        self.configured: list[dict[str, Any]] = []
        """The sides and limits that the configuration last gave, with the command line's flags and without."""
        self.opponents: dict[str, Opponent] = {}
        self._saved_opponents: set[str] = set()
        self._unsaved: list[PlayedGame] = []
        self._session: Session | None = None
        if self.is_kept and holds_data(path):
            session = self.open()
            try:
                self._read_state(session)
            except BaseException:
                self.close()
                raise

    def _read_state(self, session: Session) -> None:
        self.opponents |= {key: Opponent(*stored) for key, stored in stored_opponents(session).items()}
        if state := stored_state(session):
            if not 0 < state.current <= len(self.records):
                raise session.damaged(f"it has no game {state.current}")
            self.current = self.records[state.current - 1]
            self.configured = [each | {"limits": stored_limits(each["limits"])} for each in state.configured]

    def open(self) -> Session:
        """Become the file's writer. Games that another process has put there meanwhile come first."""
        if self._session is None:
            session = Session.write(self.path, KIND)
            try:
                self.records[:0] = stored_records(session)
            except BaseException:
                session.close()
                raise
            self._session = session
        return self._session

    def number(self, record: PlayedGame) -> int | None:
        return next((number for number, each in enumerate(self.records, 1) if each is record), None)

    def get(self, number: int) -> PlayedGame:
        if number > len(self.records):
            raise InputError(f"there is no game {number}: {self.path} holds {len(self.records)}")
        return self.records[number - 1]

    def keep(self, record: PlayedGame) -> None:
        """Note a new or changed game, and make it the one to resume. It takes the place of a blank last game."""
        if self.number(record) is None:
            if self.records and self.records[-1].is_blank:
                self.records.pop()
            self.records.append(record)
        self.current = record
        if not any(each is record for each in self._unsaved):
            self._unsaved.append(record)

    @property
    def has_unsaved_games(self) -> bool:
        return self.is_kept and any(not record.is_blank for record in self._unsaved)

    def save(self) -> None:
        if not self.is_kept or self.current is None:
            return
        session = self.open()
        for record in self._unsaved:
            if number := self.number(record):
                session.put(f"{GAME_PREFIX}{number:08}", record.model_dump(mode="json"))
                if record.opponent and record.opponent not in self._saved_opponents:
                    session.put(OPPONENT_PREFIX + record.opponent, self.opponents[record.opponent])
        session.put(STATE, {"current": self.number(self.current), "configured": self.configured})
        session.commit()
        self._saved_opponents |= {record.opponent for record in self._unsaved if self.number(record)}
        self._unsaved.clear()

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None
