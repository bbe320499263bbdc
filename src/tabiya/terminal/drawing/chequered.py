"""A board whose pieces stand on squares."""

from tabiya.terminal.drawing.canvas import Canvas
from tabiya.terminal.drawing.geometry import Geometry
from tabiya.terminal.drawing.palette import FRAME, TABLE, Palette, blend, tinted
from tabiya.terminal.drawing.scene import Highlight, Look, Scene
from tabiya.terminal.drawing.sprites import sprite


def paint_chequered(canvas: Canvas, geometry: Geometry, scene: Scene, look: Look) -> None:
    if not look.coloured:
        _write_plain(canvas, geometry, scene)
        return
    palette = Palette.of(look.scheme, lined=False)
    paint_table(canvas, geometry)
    _paint_squares(canvas, geometry, scene, palette)
    if look.spoken and not geometry.uses_sprites:
        for square in range(scene.game.files * scene.game.ranks):
            canvas.write(*geometry.cell(square), ".", FRAME)
    for square in sorted(scene.pieces, key=geometry.place):
        letter = scene.pieces[square]
        if geometry.uses_sprites:
            _paint_sprite(canvas, geometry, square, letter, palette)
        else:
            # The solid figurines serve both sides: the hollow ones would let the square show through.
            glyph = scene.game.figurines[letter if look.spoken else letter.lower()] if look.figurines else letter
            canvas.write(*geometry.cell(square), glyph, palette.piece(letter))


def paint_table(canvas: Canvas, geometry: Geometry) -> None:
    """Draw the backdrop of a board in perspective, so that the far pieces show, and the board's front edge."""
    if not geometry.perspective:
        return
    for y in range(2 * canvas.height):
        for x in range(2 * canvas.width):
            canvas.paint(x, y, TABLE)
    bottom = geometry.edges[-1]
    for y in range(bottom, bottom + geometry.thickness):
        for x in range(round(geometry.x(0, bottom)), round(geometry.x(geometry.game.files, bottom))):
            canvas.paint(x, y, FRAME)


def _is_light(geometry: Geometry, square: int) -> bool:
    return sum(divmod(square, geometry.game.files)) % 2 == 1


def _paint_squares(canvas: Canvas, geometry: Geometry, scene: Scene, palette: Palette) -> None:
    colours = [
        tinted(palette.light_square if _is_light(geometry, square) else palette.dark_square, scene.marks.get(square))
        for square in range(scene.game.files * scene.game.ranks)
    ]
    for x, y, square in geometry.pixels():
        canvas.paint(x, y, colours[square])
    for square, mark in scene.marks.items():
        if mark is Highlight.TARGET and square not in scene.pieces and not geometry.perspective:
            canvas.write(*geometry.cell(square), "•", blend(mark.tint, (0, 0, 0), 0.6))


def _paint_sprite(canvas: Canvas, geometry: Geometry, square: int, letter: str, palette: Palette) -> None:
    row, _ = geometry.place(square)
    x, y = geometry.middle(square)
    depth = geometry.edges[row + 1] - geometry.edges[row]
    colour = palette.piece(letter)
    if geometry.perspective:
        drawing = sprite(letter, round(geometry.lane_width(y)), depth + 1)
        top = geometry.edges[row + 1] - (depth > 5) - len(drawing)
        if row % 2 == 0:  # A piece must show against the one that stands behind it.
            colour = blend(colour, (128, 120, 110), 0.3)
    else:
        drawing = sprite(letter, 2 * geometry.columns - 2, depth - 1)
        top = geometry.edges[row] + (depth - len(drawing) + 1) // 2
    left = round(x - len(drawing[0]) / 2)
    for down, pixels in enumerate(drawing):
        for across, pixel in enumerate(pixels):
            if pixel == "#":
                canvas.paint(left + across, top + down, colour, figure=True)


def _write_plain(canvas: Canvas, geometry: Geometry, scene: Scene) -> None:
    shaded = geometry.lines > 1
    if shaded:
        for place, square in canvas.squares.items():
            canvas.write(*place, " " if _is_light(geometry, square) else "░")
    for square in range(scene.game.files * scene.game.ranks):
        if square in scene.pieces or square in scene.marks or not shaded:
            write_signed(canvas, geometry, square, scene.pieces.get(square, "."), scene.marks.get(square))


def write_signed(canvas: Canvas, geometry: Geometry, square: int, character: str, mark: Highlight | None) -> None:
    """A piece as one character, between the two signs that mark its square."""
    column, line = geometry.cell(square)
    if geometry.columns < 3:
        canvas.write(column, line, mark.signs[0] if mark and character == "." else character)
    else:
        signs = mark.signs if mark else "  "
        canvas.write(column - 1, line, signs[0] + character + signs[1])
