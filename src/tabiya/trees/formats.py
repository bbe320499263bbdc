"""A tree as text, JSON or DOT, in pieces to be written one after another."""

import json
from collections.abc import Iterator
from itertools import count

from tabiya.trees.legend import notation_legend
from tabiya.trees.outline import Siblings, Tree

_BEST_MARK = "\t*"
_BEST_STYLES = ", color=red", " [color=red, penwidth=2]"
_UNTRIED_STYLES = ", color=grey, fontcolor=grey, style=dashed", " [color=grey, style=dashed]"


def _lines(siblings: Siblings) -> list[str]:
    lines = [f"{name[1]}\t{label}" for name, label in zip(siblings.names, siblings.labels(), strict=True)]
    if siblings.best is not None:
        lines[siblings.best] += _BEST_MARK
    return lines


def as_text(tree: Tree) -> Iterator[str]:
    """Each piece is a run of whole lines."""
    if tree.root is not None:
        yield tree.root + "\n"
        yield from _branches(tree.children, "", tree.is_spaced)
    elif tree.children is not None:
        for index, line in enumerate(_lines(tree.children)):
            yield ("\n" if index else "") + line + "\n"
            yield from _branches(tree.children.below(index), "", tree.is_spaced)


def _branches(siblings: Siblings | None, indent: str, is_spaced: bool) -> Iterator[str]:
    if siblings is None:
        return
    lead = f"{indent}|\n{indent}" if is_spaced else indent
    *lines, last = _lines(siblings)
    if siblings.are_leaves:
        yield f"{lead}+- " + f"\n{lead}+- ".join(lines) + f"\n{lead}`- {last}\n" if lines else f"{lead}`- {last}\n"
        return
    for index, line in enumerate(lines):
        yield f"{lead}+- {line}\n"
        yield from _branches(siblings.below(index), indent + "|  ", is_spaced)
    yield f"{lead}`- {last}\n"
    yield from _branches(siblings.below(len(lines)), indent + "   ", is_spaced)


def as_json(tree: Tree) -> Iterator[str]:
    facts = {**tree.facts, "notation": tree.config.io_options.ui_options.move_notation}
    yield json.dumps(facts, separators=(",", ":"))[:-1] + ',"children":['
    yield from _objects(tree.children)
    yield "]}\n"


def _objects(siblings: Siblings | None) -> Iterator[str]:
    if siblings is None:
        return
    # No notation has a character that JSON escapes.
    openings = [
        f'\n{{"move":"{uci}","text":"{text}",{members},"children":['
        for (uci, text), members in zip(siblings.names, siblings.members(), strict=True)
    ]
    if siblings.are_leaves:
        yield "]},".join(openings) + "]}"
        return
    for index, opening in enumerate(openings):
        yield "]}," + opening if index else opening
        yield from _objects(siblings.below(index))
    yield "]}"


def as_dot(tree: Tree) -> Iterator[str]:
    yield 'digraph tree {\n  rankdir=LR;\n  node [shape=box, fontname="monospace"];\n'
    yield f'  graph [label="{notation_legend(tree.config)}"];\n'
    yield f'  0 [label="{_dot_label(tree.root or tree.board.fen())}"];\n'
    yield from _statements(tree.children, 0, count(1))
    yield "}\n"


def _dot_label(line: str) -> str:
    return line.replace("\t", "\\n")


def _statements(siblings: Siblings | None, parent: int, numbers: Iterator[int]) -> Iterator[str]:
    if siblings is None:
        return
    lines, best, children = _lines(siblings), siblings.best, []
    tried = len(lines) - siblings.untried
    for index, (line, number) in enumerate(zip(lines, numbers, strict=False)):
        node, edge = _BEST_STYLES if index == best else _UNTRIED_STYLES if index >= tried else ("", "")
        children.append((number, f'  {number} [label="{_dot_label(line)}"{node}]; {parent} -> {number}{edge};\n'))
    yield "".join(statement for _, statement in children)
    if not siblings.are_leaves:
        for index, (number, _) in enumerate(children):
            yield from _statements(siblings.below(index), number, numbers)
