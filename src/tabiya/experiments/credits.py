"""Who played each game of a series, for its exports."""

from bisect import bisect_right
from collections.abc import Sequence

from tabiya.experiments.programs import Build, Programs, Version
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameKey
from tabiya.sessions.series import Series, StoredGame
from tabiya.support.command_lines import join_command

_LONGEST_TAG = 255


class Credits:
    """Once made, it needs the session no more."""

    def __init__(self, series: Series, paths: bool = False) -> None:
        """``paths`` adds the programs' paths, arguments and options' texts."""
        programs = Programs.of(series)
        self._programs, self._has_paths = programs if paths else programs.shareable(), paths
        self._sides = series.game.side_names
        self._outside = {name for name, player in series.players.items() if player.program}
        has_changed = len(programs.builds) > 1 or any(len(each) > 1 for each in programs.versions.values())
        self._order = series.finishing_order() if has_changed and isinstance(series, StoredBatch) else {}

    def _index(self, history: Sequence[Build | Version], key: GameKey) -> int:
        place = self._order.get(key, key.number)
        return max(0, bisect_right([each.games_before for each in history], place) - 1)

    def generation(self, key: GameKey) -> int:
        """How often Tabiya's own players had become other players before this game."""
        builds = self._programs.builds
        return sum(bool(each.changes) for each in builds[: self._index(builds, key) + 1])

    def names(self, stored: StoredGame) -> tuple[str, str]:
        """White's and Black's, with a number for a later version, so that no rating program pools the two."""

        def name_of(player: str) -> str:
            is_outside, versions = player in self._outside, self._programs.versions.get(player, ())
            index = self._index(versions, stored.key) if is_outside else self.generation(stored.key)
            return f"{player} (version {index + 1})" if index else player

        return name_of(stored.white), name_of(stored.black)

    def pgn_tags(self, stored: StoredGame, provenance: bool = False) -> dict[str, str]:
        """Tabiya's own build is named on request, or where it was not the same player throughout."""
        builds, tags = self._programs.builds, {}
        if provenance or any(each.changes for each in builds):
            build = builds[self._index(builds, stored.key)]
            tables = " ".join(dict.fromkeys(each.digest[:16] for each in (build.tables or {}).values()))
            tags = {"TabiyaRelease": build.release, "EngineSignature": build.signature, "SyzygyTables": tables}
        for side, player in ((True, stored.white), (False, stored.black)):
            if versions := self._programs.versions.get(player):
                program = versions[self._index(versions, stored.key)].identity
                values = {
                    "": program.name or program.shareable().path,
                    "Path": program.path * self._has_paths,
                    "Arguments": join_command(program.arguments),
                    "Sha256": " ".join(program.checksums),
                    "Options": program.options_text,
                }
                tags |= {f"{self._sides[side]}Program{name}": text for name, text in values.items()}
        return {name: text[:_LONGEST_TAG] for name, text in tags.items() if text}
