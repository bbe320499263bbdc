"""A board whose pieces stand where lines cross, with a river and palaces."""

from collections import defaultdict
from collections.abc import Iterator
from math import floor

from rich.cells import cell_len

from tabiya.games import Game
from tabiya.terminal.drawing.canvas import Canvas, Pixel
from tabiya.terminal.drawing.chequered import paint_table, write_signed
from tabiya.terminal.drawing.geometry import Geometry
from tabiya.terminal.drawing.palette import DISC, FRAME, Palette, blend, tinted, visible_on
from tabiya.terminal.drawing.scene import Highlight, Look, Scene

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JUNCTIONS = " │││─┘┐┤─└┌├─┴┬┼"
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def paint_lined(canvas: Canvas, geometry: Geometry, scene: Scene, look: Look) -> None:
    palette = Palette.of(look.scheme, lined=True)
    ink = palette.dark_square if look.coloured else None
    if look.coloured:
        paint_table(canvas, geometry)
        for x, y, _ in geometry.pixels():
            canvas.paint(x, y, palette.light_square)
    if geometry.perspective:
        _dot_lines(canvas, geometry, [*_grid(scene.game), *_diagonals(scene.game)], ink)
    else:
        _rule_palaces(canvas, geometry, ink)
        _rule_grid(canvas, geometry, ink)
    _name_river(canvas, geometry, look, ink)
    for square in sorted({*scene.pieces, *scene.marks}, key=geometry.place):
        letter, mark = scene.pieces.get(square), scene.marks.get(square)
        if not look.coloured:
            write_signed(canvas, geometry, square, letter or ".", mark)
        elif letter:
            glyph = scene.game.figurines[letter] if look.figurines else letter
            _paint_disc(canvas, geometry, square, glyph, palette, letter, mark)
        elif mark:
            column, line = geometry.cell(square)
            canvas.write(column - 1, line, " ● ", blend(mark.tint, (0, 0, 0), 0.5), tinted(palette.light_square, mark))


def _grid(game: Game) -> Iterator[tuple[int, int]]:
    """Each pair of neighbouring points that a line joins. Only the outer files cross the river."""
    for square in range(game.files * game.ranks):
        rank, file = divmod(square, game.files)
        if file + 1 < game.files:
            yield square, square + 1
        if rank + 1 < game.ranks and (rank + 1 != game.river or file in (0, game.files - 1)):
            yield square, square + game.files


def _diagonals(game: Game) -> Iterator[tuple[int, int]]:
    for low, high in game.palaces:
        across = high % game.files - low % game.files
        yield low, high
        yield low + across, high - across


def _rule_grid(canvas: Canvas, geometry: Geometry, ink: Pixel) -> None:
    arms: dict[tuple[int, int], int] = defaultdict(int)
    for ends in _grid(geometry.game):
        (left, top), (right, bottom) = sorted(map(geometry.cell, ends))
        for column in range(left, right):
            arms[column, top] |= _RIGHT
            arms[column + 1, top] |= _LEFT
        for line in range(top, bottom):
            arms[left, line] |= _DOWN
            arms[left, line + 1] |= _UP
    for place, junction in arms.items():
        canvas.write(*place, _JUNCTIONS[junction], ink)


def _rule_palaces(canvas: Canvas, geometry: Geometry, ink: Pixel) -> None:
    if geometry.lines > 2:
        _dot_lines(canvas, geometry, list(_diagonals(geometry.game)), ink)
        return
    for ends in _diagonals(geometry.game):
        (start, top), (end, bottom) = sorted(map(geometry.cell, ends), key=lambda cell: cell[1])
        for line in range(top + 1, bottom, 2):
            column = start + round((end - start) * (line - top) / (bottom - top))
            canvas.write(column, line, "╲" if end > start else "╱", ink)


def _dot_lines(canvas: Canvas, geometry: Geometry, lines: list[tuple[int, int]], ink: Pixel) -> None:
    """Lines at any slant, in braille's two by four dots."""
    dots: dict[tuple[int, int], int] = defaultdict(int)
    for ends in lines:
        (x, y), (end_x, end_y) = map(geometry.middle, ends)
        steps = round(max(abs(end_x - x), 2 * abs(end_y - y)))
        for step in range(steps + 1):
            across = floor(x + (end_x - x) * step / steps - 0.5)
            down = floor(2 * (y + (end_y - y) * step / steps) - 0.5)
            dots[across // 2, down // 4] |= _BRAILLE_DOTS[down % 4][across % 2]
    for place, pattern in dots.items():
        canvas.write(*place, chr(0x2800 + pattern), ink)


def _name_river(canvas: Canvas, geometry: Geometry, look: Look, ink: Pixel) -> None:
    game = geometry.game
    bank = (game.river or 0) * game.files
    top, bottom = sorted(geometry.cell(square)[1] for square in (bank, bank - game.files))
    if bottom - top < 2:
        return
    line = (top + bottom) // 2
    names = ("楚 河", "漢 界") if look.coloured and look.figurines else ("~~~~~", "~~~~~")
    for name, lanes in zip(names, (2.5, game.files - 2.5), strict=True):
        canvas.write(round((geometry.x(lanes, 2 * line + 1) - cell_len(name)) / 2), line, name, ink)


def _paint_disc(
    canvas: Canvas, geometry: Geometry, square: int, glyph: str, palette: Palette, letter: str, mark: Highlight | None
) -> None:
    column, line = geometry.cell(square)
    ink = palette.piece(letter)
    face = tinted(visible_on((ink, palette.light_square), DISC, FRAME), mark)
    glyph += " " * (2 - cell_len(glyph))
    if geometry.columns >= 6 and geometry.lines >= 3 and not geometry.perspective:
        canvas.write(column - 1, line - 1, "▗▄▄▖", face)
        canvas.write(column - 1, line, f" {glyph} ", ink, face)
        canvas.write(column - 1, line + 1, "▝▀▀▘", face)
        return
    if geometry.columns >= 4:
        canvas.write(column - 1, line, "▐  ▌", face)
    canvas.write(column, line, glyph, ink, face)
    if geometry.perspective and geometry.lines >= 2 and 2 * line + 3 < geometry.edges[-1]:
        canvas.write(column - 1, line + 1, "▝▀▀▘", blend(palette.light_square, FRAME, 0.5))
