"""A tree as one SVG picture, which runs no script."""

import textwrap
from collections.abc import Iterator
from html import escape

from tabiya.analysis.wording import text_width
from tabiya.trees.boxes import Box, root_box, title, unfold
from tabiya.trees.layout import BoxPlace, lay_out
from tabiya.trees.legend import notation_legend
from tabiya.trees.outline import Tree
from tabiya.web.assets import asset
from tabiya.web.board_svg import CELL, board_definitions, board_svg

_MARGIN, _PADDING, _SQUARE = 20, 6, 15
_HEADING_LINE, _FIRST_LINE, _SMALL_LINE = 20, 15, 13
_HEADING_LETTER, _LETTER, _SMALL_LETTER = 9.1, 7.3, 6.1
"""The widths of a character in the fixed-width fonts of ``tree_svg.css``."""
_COLUMNS_BESIDE_A_BOARD = 20


def as_svg(tree: Tree, room: int) -> Iterator[str]:
    """It has the whole plies that fit ``room`` boxes, and the best line."""
    root = root_box(tree)
    heading = _heading(tree, unfold(root, room), room)
    places, top = lay_out(root, _size), _MARGIN + _HEADING_LINE * len(heading)
    rights = [place.x + place.width for place in places.values()] + [_LETTER * text_width(line) for line in heading]
    width = round(max(_HEADING_LETTER * text_width(heading[0]), *rights) + 3 * _MARGIN)
    height = round(max(place.y + place.height for place in places.values()) + top + _MARGIN)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="tabiya-tree" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n<title>{escape(heading[0])}</title>\n'
        f"<style>\n{asset('board.css')}{asset('tree_svg.css')}</style>\n<defs>{board_definitions(root.game)}</defs>\n"
        '<rect width="100%" height="100%" fill="#fff"/>\n'
    )
    for row, line in enumerate(heading):
        yield _text("legend" if row else "heading", _MARGIN, _MARGIN + 6 + row * _HEADING_LINE, line) + "\n"
    yield f'<g transform="translate({_MARGIN} {top})">\n'
    for box, place in places.items():
        yield "".join(_edge(place, places[child], child) for child in box.children) + _box(box, place)
    yield "</g>\n</svg>\n"


def _heading(tree: Tree, plies: int | None, room: int) -> list[str]:
    name = "".join(letter if letter.isprintable() else " " for letter in title(tree))
    lines = [name, tree.board.fen()]
    legend = f"Scores are {tree.units} for the side that moves."
    if tree.children and tree.children.best is not None:
        legend += " Green: the best line."
    lines.append(legend + " Red: cut short. Grey: not searched." * (tree.caption.kind == "node"))
    lines.append(notation_legend(tree.config))
    if plies is not None:
        lines.append(
            f"Drawn in full to ply {plies}, for a cap of {room:,} nodes. +N marks a node with N children folded."
        )
    return lines


def _small_lines(box: Box) -> list[tuple[str, str]]:
    """The class and text of each line below the move."""
    caption = box.caption
    window = ["α {}  β {}".format(*caption.window)] if caption.window else []
    details, notes = ["  ".join([*window, caption.detail])], list(caption.notes)
    if _has_board(box):
        details = [*window, caption.detail]
        notes = [
            line for note in notes for line in textwrap.wrap(note, _COLUMNS_BESIDE_A_BOARD, break_long_words=False)
        ]
    return [("detail", text) for text in details if text] + [("note", note) for note in notes]


def _has_board(box: Box) -> bool:
    return box.is_best or bool(box.children)


def _score(box: Box) -> str:
    return f"{box.caption.bound} {box.caption.score}".strip()


def _size(box: Box) -> tuple[float, float]:
    lines = _small_lines(box)
    first = _LETTER * text_width(f"{box.caption.name.text}  {_score(box)}")
    width = max([first, *(_SMALL_LETTER * text_width(text) for _, text in lines)]) + 2 * _PADDING
    height = _FIRST_LINE + _SMALL_LINE * len(lines) + _PADDING
    if not _has_board(box):
        return width, height
    return width + box.game.files * _SQUARE + _PADDING, max(height, box.game.ranks * _SQUARE + 2 * _PADDING)


def _classes(box: Box) -> str:
    return box.caption.kind + " best" * box.is_best


def _edge(parent: BoxPlace, child: BoxPlace, box: Box) -> str:
    start, bend = parent.x + parent.width, (parent.x + parent.width + child.x) / 2
    curve = f"M{start:.0f},{parent.middle:.0f}C{bend:.0f},{parent.middle:.0f} {bend:.0f},{child.middle:.0f}"
    return f'<path class="edge {_classes(box)}" d="{curve} {child.x:.0f},{child.middle:.0f}"/>\n'


def _box(box: Box, place: BoxPlace) -> str:
    parts, left = [f'<rect class="frame" width="{place.width:.0f}" height="{place.height:.0f}" rx="5"/>'], _PADDING
    if _has_board(box):
        board = board_svg(box.game, box.board, box.caption.name.uci)
        parts.append(f'<g transform="translate({_PADDING} {_PADDING}) scale({_SQUARE / CELL})">{board}</g>')
        left += box.game.files * _SQUARE + _PADDING
    lines = _small_lines(box)
    top = (place.height + _FIRST_LINE - _SMALL_LINE * len(lines)) / 2 - 3
    parts.append(_text("name", left, top, box.caption.name.text))
    parts.append(_text("score", place.width - _PADDING, top, _score(box)))
    parts += [_text(kind, left, top + row * _SMALL_LINE, text) for row, (kind, text) in enumerate(lines, 1)]
    if box.below and not box.children:
        parts.append(_text("detail", place.width + 4, place.height / 2 + 3, f"+{box.child_count}"))
    return f'<g class="box {_classes(box)}" transform="translate({place.x:.0f} {place.y:.0f})">{"".join(parts)}</g>\n'


def _text(kind: str, x: float, y: float, text: str) -> str:
    return f'<text class="{kind}" x="{x:.0f}" y="{y:.0f}">{escape(text)}</text>' if text else ""
