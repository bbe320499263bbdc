"""The shape of the evaluation's tables: which cells mirror or adjoin which."""

from collections import defaultdict
from collections.abc import Iterator

from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.parameters import canonical_path, parameters
from tabiya.config.models.root import Config
from tabiya.config.models.tuning import TuningMethod
from tabiya.games import game_for
from tabiya.tuning.selection import EVALUATION, is_under

RANK_VALUES = f"{EVALUATION}.rankValues"
PIECE_SQUARE_TABLES = f"{EVALUATION}.pieceSquareTables"
PHASES = ("middleGame", "endGame")


def split_cell(path: str) -> tuple[str, int | None]:
    """A table's path and the cell's index, or the path of a single number and None."""
    table, _, last = path.rpartition(".")
    return (table, int(last)) if last.isdecimal() else (path, None)


def in_end_game(path: str) -> str:
    return ".".join(PHASES[1] if part == PHASES[0] else part for part in path.split("."))


class SquareTables:
    def __init__(self, config: Config) -> None:
        self._game = game_for(config)
        self.files = self._game.files
        self.cells: dict[str, list[float]] = defaultdict(list)
        for each in parameters(config, EVALUATION):
            table, index = split_cell(each.path)
            if index is not None:
                self.cells[table].append(each.value)

    @property
    def boards(self) -> list[str]:
        """The paths of the piece-square tables."""
        return [table for table in self.cells if is_under(table, PIECE_SQUARE_TABLES)]

    def serving(self, piece: str, phase: str) -> str:
        """The path of the table that a piece uses in that phase."""
        own = f"{PIECE_SQUARE_TABLES}.{phase}.{piece}"
        return own if own in self.cells else f"{PIECE_SQUARE_TABLES}.{PHASES[0]}.{piece}"

    def _width(self, table: str) -> int:
        return len(self.cells[table]) // (self._game.ranks if is_under(table, PIECE_SQUARE_TABLES) else 1)

    def place(self, path: str) -> tuple[int, int]:
        """A piece-square cell's rank and file, from 0."""
        table, index = split_cell(path)
        return divmod(index or 0, self._width(table))

    def by_square(self, path: str) -> str:
        """The path with a piece-square cell named as in ``pawn.a7``. Other paths stay as they are."""
        table, index = split_cell(path)
        if index is None or table not in self.boards:
            return path
        rank, file = self.place(path)
        return f"{table}.{self._game.square_name(rank * self.files + file)}"

    def left_cell(self, path: str) -> str:
        """The cell itself, or its mirror image if it is on the right of a whole board."""
        table, index = split_cell(path)
        files = self._game.files
        if index is None or not is_under(table, PIECE_SQUARE_TABLES) or self._width(table) != files:
            return path
        rank, file = divmod(index, files)
        return f"{table}.{rank * files + min(file, files - 1 - file)}"

    def next_cells(self, path: str) -> Iterator[str]:
        """The cells to the right and above."""
        table, index = split_cell(path)
        if index is not None:
            width = self._width(table)
            if (index + 1) % width:
                yield f"{table}.{index + 1}"
            if index + width < len(self.cells[table]):
                yield f"{table}.{index + width}"

    def whole_rows(self, table: str) -> list[list[float]]:
        cells, width, files = self.cells[table], self._width(table), self._game.files
        columns = [file if width == files else min(file, files - 1 - file) for file in range(files)]
        return [[cells[rank * width + column] for column in columns] for rank in range(self._game.ranks)]


def with_tables_to_tune(config: Config) -> Config:
    """Only a teacher's scores are plentiful enough to fill full tables by default."""
    options, wanted = config.tuning, config.tuning.texel.full_tables
    if wanted is None:
        wanted = options.texel.teacher is not None and not options.has_fixed_rounds
    return with_full_tables(config) if wanted and options.method is TuningMethod.TEXEL else config


def with_full_tables(config: Config) -> Config:
    """The same evaluation, with each chosen piece-square table written out for every file and for both phases."""
    tables, written = SquareTables(config), {}
    prefixes = [canonical_path(config, each, "tuning.parameters") for each in config.tuning.parameters]
    for piece in {table.rpartition(".")[2] for table in tables.boards}:
        for phase in PHASES:
            if is_under(path := f"{PIECE_SQUARE_TABLES}.{phase}.{piece}", *prefixes):
                written[path] = tables.whole_rows(tables.serving(piece, phase))
    return with_overrides(config, written)
