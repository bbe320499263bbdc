"""Pictures of a board, as styled text that the screen and the line mode both show."""

from tabiya.terminal.drawing.canvas import Picture
from tabiya.terminal.drawing.chequered import paint_chequered
from tabiya.terminal.drawing.geometry import fit_geometry
from tabiya.terminal.drawing.lined import paint_lined
from tabiya.terminal.drawing.scene import Highlight, Look, Scene

__all__ = ["Highlight", "Look", "Picture", "Scene", "draw_board"]


def draw_board(scene: Scene, look: Look, room: tuple[int, int] | None = None) -> Picture:
    """The largest board that fits ``room`` (columns and lines), or the smallest, unless the look sets a size."""
    geometry = fit_geometry(scene.game, look, room)
    canvas = geometry.blank_canvas()
    paint = paint_lined if geometry.lined else paint_chequered
    paint(canvas, geometry, scene, look)
    geometry.label_axes(canvas, look)
    return canvas.picture()
