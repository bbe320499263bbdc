"""Reading a PGN database into an index."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabiya.books.index import FOOTPRINT_MODULUS
from tabiya.books.pgn_index import END_OF_LINE, WHOLE_LINE, PgnIndex, path_steps
from tabiya.config.models.io import PgnOptions
from tabiya.formats.faults import BadRecord, FaultLog
from tabiya.formats.pgn import RawGame, scan_games
from tabiya.games import Game
from tabiya.games.base import Replay
from tabiya.support.errors import InputError
from tabiya.support.progress import Watcher

_POINTS = {"1-0": 1, "0-1": -1}


def checked_line(raw: RawGame, *, plies: int | None, whole: bool, sequential: bool) -> Replay:
    """The first ``plies`` of the main line, or with ``whole`` all of it, after checking the variations too."""
    checked = None if whole else plies
    line = raw.replay(checked)
    if sequential:
        raw.check_numbers(checked)
    if whole:
        raw.check_variations()
    return line


def index_pgn(options: PgnOptions, game: Game, on_progress: Watcher | None = None) -> PgnIndex:
    path, builder, short = options.database_file_path, _IndexBuilder(), 0
    log = FaultLog(path)
    for raw in scan_games(path, game, encoding=options.text_encoding, on_warning=log.warn, on_progress=on_progress):
        try:
            line = checked_line(
                raw,
                plies=options.maximum_plies,
                whole=options.validate_moves,
                sequential=options.is_strictly_sequential,
            )
        except BadRecord as error:
            if options.validate_moves:
                raise
            log.skip(error.fault)
            continue
        if len(raw.tokens) < options.minimum_plies:
            short += 1
            continue
        builder.add(raw, line, options)
        if builder.games == options.maximum_games:
            break
    if short and not builder.games:
        raise InputError(f"{path}: it holds no usable game as long as minimumPlies ({options.minimum_plies})")
    log.finish(builder.games, "game")
    return builder.finish(game, log.count)


def _name(raw: RawGame, tags: tuple[str, ...]) -> str:
    values = (" ".join((raw.tag(tag) or "").split()) for tag in tags)
    return " ".join(value for value in values if value.strip("?"))


class _IndexBuilder:
    def __init__(self) -> None:
        self.games = 0
        self._keys, self._footprints, self._codes, self._lengths = array("Q"), array("Q"), array("H"), array("I")
        self._letters = bytearray()
        self._results, self._endings = array("b"), array("B")
        self._names: list[str] = []

    def add(self, raw: RawGame, line: Replay, options: PgnOptions) -> None:
        # The line ends at its first null move, whose code is 0.
        codes = line.codes[: line.codes.index(0) if 0 in line.codes else None][: options.maximum_plies]
        plies = len(codes)
        self._keys.fromlist(line.keys[: plies + 1])
        self._footprints.fromlist([footprint % FOOTPRINT_MODULUS for footprint in line.footprints[:plies]])
        self._codes.fromlist([*codes, END_OF_LINE])
        self._letters += ("".join(line.letters[:plies]) + " ").encode()
        self._lengths.append(plies + 1)
        self._results.append(_POINTS.get(raw.result, 0))
        self._endings.append(WHOLE_LINE if plies == len(raw.tokens) else 0)
        self._names.append(_name(raw, options.identification_tags))
        self.games += 1

    def finish(self, game: Game, warnings: int) -> PgnIndex:
        keys, codes, lengths = np.asarray(self._keys), np.asarray(self._codes), np.asarray(self._lengths)
        games = np.repeat(np.arange(self.games, dtype=np.uint32), lengths)
        names = sorted({"", *self._names})
        name_ids = {name: number for number, name in enumerate(names)}
        order = np.argsort(keys, kind="stable")
        arrays = {
            "keys": keys[order],
            "codes": codes[order],
            "paths": self._paths(codes, games, lengths)[order],
            "games": games[order],
            "results": np.asarray(self._results),
            "name_ids": np.array([name_ids[name] for name in self._names], np.uint32),
            "footprints": _distinct(np.asarray(self._footprints)),
            "frequencies": self._frequencies(codes, games),
        }
        return PgnIndex(game, {"names": names, "warnings": warnings}, arrays)

    def _paths(self, codes: NDArray[Any], games: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.uint32]:
        """For each entry, a hash of its game's moves before it. A game's last entry says instead if it was cut."""
        ends = np.cumsum(lengths, dtype=np.int64)
        starts = (ends - lengths)[games]
        steps = path_steps(codes, np.arange(len(codes)) - starts)
        before = np.cumsum(steps, dtype=np.uint32) - steps
        paths: NDArray[np.uint32] = before - before[starts]
        paths[ends - 1] = self._endings
        return paths

    def _frequencies(self, codes: NDArray[Any], games: NDArray[Any]) -> NDArray[np.int64]:
        """Rows of (FEN letter, move code, games that hold the move), counted on keys of game:40, letter:8, code:16."""
        moves = np.frombuffer(self._letters, np.uint8).astype(np.int64) << 16 | codes
        once_a_game = _distinct((games.astype(np.int64) << 24 | moves)[codes != END_OF_LINE]) & 0xFFFFFF
        moves, counts = np.unique(once_a_game, return_counts=True)
        return np.column_stack([moves >> 16, moves & 0xFFFF, counts])


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    # np.unique hashes, which is many times slower than sorting for millions of distinct values.
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
