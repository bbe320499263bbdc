"""What outside programs heard and said in the games that one of them forfeited, in a folder beside the session."""

import os
from itertools import count
from pathlib import Path

from tabiya.play.jobs import FailedGame
from tabiya.sessions.records import GameRecord
from tabiya.support.files import write_atomically
from tabiya.support.text import printable

_MOST_LOGS = 100


class FailureLogs:
    def __init__(self, session: Path) -> None:
        self._folder, self._written = session.with_suffix(".logs"), 0

    def keep(self, name: str, heading: str, record: GameRecord) -> str:
        """Returns the words that say where it is, to end a warning with."""
        if not isinstance(record, FailedGame) or self._written == _MOST_LOGS:
            return ""
        self._written += 1
        text = printable(f"{heading} ({record.detail})\n\n{record.log}")  # So that `cat` cannot drive a terminal.
        try:
            self._folder.mkdir(exist_ok=True)
            write_atomically(path := self._free_path(Path(name).name), text)
        except OSError as error:
            return f"; its log cannot be written in {self._folder}: {error.strerror}"
        return f"; see {path}"

    def _free_path(self, name: str) -> Path:
        """An earlier session of the same name may have left its own logs."""
        paths = (self._folder / f"{name}{f'-{number}' * (number > 1)}.log" for number in count(1))
        return next(path for path in paths if not os.path.lexists(path))
