"""BishBosh's options as Tabiya's, with a note for whatever does not carry over as it is."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabiya.config.bishbosh.document import Element, XmlDocument, read_document
from tabiya.config.loading.loader import config_from_layer
from tabiya.config.loading.nodes import Mistakes, Node, node_from, shorten
from tabiya.config.loading.reader import read_word
from tabiya.config.loading.shapes import either
from tabiya.config.models.base import Choice
from tabiya.support.errors import InputError, argument

_PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
_CRITERIA = (
    *("material", "mobility", "pieceSquareValue", "castlingPotential"),
    *("defence", "doubledPawns", "isolatedPawns", "passedPawns"),
)
_SEARCH = (
    *("preferMovesTowardsCentre", "sortOnStandardOpeningMoveFrequency", "captureMoveSortAlgorithm"),
    *("minimumHammingDistance", "retireKillerMovesAfter", "trapRepeatedPositions", "usePondering"),
)
_MATCHING = ("tryToMatchMoves", "tryToMatchViaJoiningMove", "tryToMatchColourFlippedPosition")
_DATABASE = ("minimumPlies", "maximumGames", "isStrictlySequential", "validateMoves", "textEncoding")
_COLOURS = {
    "darkPieceColour": "Blue",
    "lightPieceColour": "Yellow",
    "darkSquareColour": "Black",
    "lightSquareColour": "White",
}
_ONLY_OLD = {"preferMovesTowardsCentre"}
_ONLY_NEW = {
    *("rankValue", "normalise", "maximumPliesSinceMatch", "preferVictories"),
    *("decompressor", "maximumGames", "depictFigurine"),
}
_NEW_RANK_VALUES = {"pawn": 0.1, "knight": 0.3, "bishop": 0.3, "rook": 0.5, "queen": 0.9, "king": 0}
_MATERIAL_DIVISOR = 16
_MOST_NOTES = 50

Entries = dict[str, Node]


class Release(Choice):
    """Old is up to 0.1.0.0. New is from 0.1.1.0, which scales material differently."""

    OLD = "old"
    NEW = "new"


@dataclass(frozen=True)
class Conversion:
    data: dict[str, Any]
    release: Release
    notes: list[str]


def convert(path: Path, release: Release | None = None) -> Conversion:
    """If ``release`` is not given, it is told from the attributes that the file and its DTD use."""
    document = read_document(path)
    if document.root.name != "options":
        raise InputError(f"{document.root.place}: expected BishBosh's <options>, not <{shorten(document.root.name)}>")
    converter = _Converter(release or _release_of(document) or Release.OLD, path)
    if not (release or _release_of(document)):
        converter.note(
            document.root,
            f"nothing tells which release this is for; {argument('release')} new is for 0.1.1.0 and later",
        )
    return converter.convert(document.root)


def import_config(file: str | os.PathLike[str], release: str | None = None) -> Conversion:
    """`convert`, from a caller's own words."""
    if release is not None and release.lower() not in list(Release):
        raise InputError(f"{argument('release')}: expected old or new, not {release!r}")
    return convert(Path(file), Release(release) if release else None)


def _release_of(document: XmlDocument) -> Release | None:
    for names in (document.names, document.declared):
        if names & _ONLY_OLD:
            return Release.OLD
        if names & _ONLY_NEW:
            return Release.NEW
    return Release.OLD if "value" in document.names else None


def _take(element: Element, *names: str) -> Entries:
    texts = {name: element.attributes.pop(name).strip() for name in names if name in element.attributes}
    return {name: Node(read_word(text), element.place, text) for name, text in texts.items()}


class _Converter:
    def __init__(self, release: Release, path: Path) -> None:
        self._release = release
        self._folder = Path(os.path.abspath(path)).parent
        self._mistakes = Mistakes()
        self._notes: list[str] = []
        self._visited: list[Element] = []
        self._play: Entries = {}

    def note(self, element: Element, text: str) -> None:
        self._notes.append(f"{Path(element.place.source).name}:{element.place.line}: {text}")

    def convert(self, root: Element) -> Conversion:
        self._visited.append(root)
        entries = _take(root, "maximumPlies", "randomSeed")
        if (seed := entries.get("randomSeed")) and type(seed.value) is int and seed.value < 0:
            entries["randomSeed"] = Node(seed.value % 2**63, root.place)
            self.note(root, f"randomSeed cannot be negative, so {seed.value} became {seed.value % 2**63}")
        entries["drawRules"] = node_from({"repetitions": 5, "reversibleMoves": 75}, root.place)
        sections = {"evaluationOptions": self._evaluation, "searchOptions": self._search, "ioOptions": self._io}
        for name, read in sections.items():
            element = self._one(root, name) or Element(name, {}, root.place)
            entries[name] = Node(read(element), element.place)
        entries["play"] = Node(self._play, root.place)
        layer = Node({name: node for name, node in entries.items() if node.value != {}}, root.place)
        config_from_layer(layer, self._mistakes)
        data = layer.plain()
        if self._release is Release.NEW:
            self._rescale_material(data["evaluationOptions"], root)
        self._note_leftovers()
        extra = [f"and {len(self._notes) - _MOST_NOTES} more"] if len(self._notes) > _MOST_NOTES else []
        return Conversion(data, self._release, [*self._notes[:_MOST_NOTES], *extra])

    def _all(self, parent: Element, name: str) -> list[Element]:
        found = [child for child in parent.children if child.name == name]
        parent.children = [child for child in parent.children if child.name != name]
        self._visited += found
        return found

    def _one(self, parent: Element, name: str) -> Element | None:
        found = self._all(parent, name)
        for other in found[1:]:
            self._mistakes.add(other.place, (name,), "this element is given twice")
        return found[0] if found else None

    def _required(self, element: Element, *names: str) -> Node:
        """The first of these attributes that is given."""
        if found := _take(element, *names):
            return next(iter(found.values()))
        self._mistakes.add(element.place, (element.name,), f"the attribute {either(names)} is missing")
        return Node("", element.place, "", refused=True)

    def _piece(self, element: Element) -> str | None:
        rank = self._required(element, "rank")
        if (piece := _PIECES.get(str(rank.word).lower())) is None and not rank.refused:
            self._mistakes.add(element.place, (element.name, "rank"), f"expected {either(_PIECES)}, not {rank.shown()}")
        return piece

    def _note_leftovers(self) -> None:
        for element in self._visited:
            for name, value in element.attributes.items():
                self.note(element, f'not carried over: {shorten(name)}="{shorten(value)}" of <{element.name}>')
            for child in element.children:
                self.note(child, f"not carried over: <{shorten(child.name)}>")

    def _evaluation(self, options: Element) -> Entries:
        entries = _take(options, "incrementalEvaluation")
        values = node_from(_NEW_RANK_VALUES if self._release is Release.NEW else {}, options.place)
        for element in self._all(options, "rankValues"):
            if piece := self._piece(element):
                values.value[piece] = self._required(element, "rankValue", "value")
        if values.value:
            entries["rankValues"] = values
        if weights := self._one(options, "criteriaWeights"):
            zeros = node_from(dict.fromkeys(_CRITERIA, 0), weights.place)
            entries["criteriaWeights"] = Node(zeros.value | _take(weights, *_CRITERIA), weights.place)
        if tables := self._one(options, "pieceSquareTables"):
            phases = {"middleGame": "pieceSquareTable", "endGame": "pieceSquareTableEndGame"}
            found = {phase: self._one(tables, name) for phase, name in phases.items()}
            by_phase = {phase: Node(self._tables(each), each.place) for phase, each in found.items() if each}
            entries["pieceSquareTables"] = Node(by_phase, tables.place)
        return entries

    def _flag(self, element: Element, name: str, default: bool) -> bool:
        node = _take(element, name).get(name, Node(default, element.place))
        if not isinstance(node.value, bool):
            self._mistakes.add(element.place, (element.name, name), f"expected True or False, not {node.shown()}")
        return node.value is True

    def _tables(self, phase: Element) -> Entries:
        length = 32 if self._flag(phase, "reflectOnY", True) else 64
        tables: Entries = {}
        for element in self._all(phase, "byRank"):
            piece, words = self._piece(element), str(self._required(element, "byCoordinates").word).split()
            if len(words) != length:
                message = f"expected {length} values, as reflectOnY is {length == 32}, not {len(words)}"
                self._mistakes.add(element.place, (phase.name, piece or "byRank"), message)
            if piece:
                cells = [Node(read_word(word), element.place, word) for word in words[:64]]
                tables[piece] = Node(cells, element.place)
        if self._flag(phase, "normalise", False):
            _normalise([cell for table in tables.values() for cell in table.value])
        return tables

    def _rescale_material(self, evaluation: dict[str, Any], root: Element) -> None:
        """Later releases divide material by the most that a side can have, where Tabiya divides it by 16."""
        values, weights = evaluation["rankValues"], evaluation.get("criteriaWeights", {})
        divisor = 9 * values["queen"] + 2 * (values["rook"] + values["knight"] + values["bishop"])
        if not (weights.get("material") and divisor):
            return
        weights["material"] *= _MATERIAL_DIVISOR / divisor
        largest = max(1, *weights.values())
        weights.update({name: float(f"{weight / largest:.12g}") for name, weight in weights.items()})
        self.note(
            root,
            f"this release divides material by {divisor:g} and Tabiya by {_MATERIAL_DIVISOR}, so the weights are "
            "rescaled; positions rank as before, and fitness differs by a constant factor",
        )

    def _search(self, options: Element) -> Entries:
        depths = Node({}, options.place)
        for group in self._all(options, "searchDepthByLogicalColour"):
            for element in self._all(group, "byLogicalColour"):
                colour = str(self._required(element, "logicalColour").word).lower()
                depths.value[colour] = self._required(element, "searchDepth")
        entries = {"searchDepth": depths} | _take(options, *_SEARCH)
        entries.setdefault("trapRepeatedPositions", Node(True, options.place))
        if self._release is Release.NEW:
            entries.setdefault("preferMovesTowardsCentre", Node(False, options.place))
        if table := self._one(options, "transpositions"):
            names = ("retireTranspositionsAfter", "minimumTranspositionSearchDepth")
            entries["transpositions"] = Node({name: self._required(table, name) for name in names}, table.place)
        matching = self._one(options, "standardOpeningOptions") or Element("", {}, options.place)
        choice = Node("bestResult" if self._flag(matching, "preferVictories", True) else "uniform", matching.place)
        entries["standardOpeningOptions"] = Node(_take(matching, *_MATCHING) | {"choice": choice}, matching.place)
        return entries

    def _io(self, options: Element) -> Entries:
        entries = _take(options, "maximumPGNNames")
        if databases := [self._database(element) for element in self._all(options, "pgnOptions")]:
            entries["pgnOptions"] = Node(databases, options.place)
        if persistence := self._one(options, "persistence"):
            entries["persistence"] = Node(self._persistence(persistence), persistence.place)
        if (interface := self._one(options, "uiOptions")) and (shown := self._interface(interface)):
            entries["uiOptions"] = Node(shown, interface.place)
        return entries

    def _database(self, element: Element) -> Node:
        name = str(self._required(element, "databaseFilePath").word)
        folders = (Path.cwd(), self._folder, *self._folder.parents)
        found = next((folder / name for folder in folders if os.path.isfile(folder / name)), None)
        if found is None:
            self.note(element, f"the database {shorten(name, 200)} was not found; correct its path before playing")
        element.attributes.pop("decompressor", None)  # Tabiya tells compression from the file itself.
        tags = [Node(self._required(tag, "tag").word, tag.place) for tag in self._all(element, "identificationTag")]
        entries = {
            "databaseFilePath": Node(str(found or name), element.place),
            "validateMoves": Node(True, element.place),
        }
        entries |= _take(element, *_DATABASE) | ({"identificationTags": Node(tags, element.place)} if tags else {})
        return Node(entries, element.place)

    def _persistence(self, element: Element) -> Entries:
        name, entries = str(self._required(element, "filePath").word), _take(element, "automatic")
        if name.lower() in ("/dev/null", "nul", ""):
            return {"automatic": Node(False, element.place)}
        session = f"{os.path.splitext(name)[0]}.tabiya"
        self.note(element, f"not carried over: the game saved in {shorten(name, 200)}; Tabiya saves to {session}")
        return {"filePath": Node(session, element.place)} | entries

    def _interface(self, options: Element) -> Entries:
        entries = _take(options, "moveNotation", "printMoveTree", "nDecimalDigits", "verbosity")
        if (notation := entries.get("moveNotation")) and notation.value == "PureCoordinate":
            entries["moveNotation"] = Node("Coordinate", options.place)
        if protocol := self._one(options, "cecpOptions"):
            self.note(protocol, "not carried over: <cecpOptions>; start `tabiya xboard` with this configuration")
        native = self._one(options, "nativeUIOptions") or Element("", {}, options.place)
        if figurines := _take(native, "depictFigurine"):
            self._play["figurines"] = figurines["depictFigurine"]
        if size := self._one(native, "boardMagnification"):
            entries["boardMagnification"] = Node(_take(size, "nColumns", "nRows"), size.place)
        if scheme := self._one(native, "colourScheme"):
            colours = _take(scheme, *_COLOURS, "axisLabelColour", "menuLabelColour", "menuBackgroundColour")
            entries["colourScheme"] = Node(node_from(_COLOURS, scheme.place).value | colours, scheme.place)
        return entries


def _normalise(cells: list[Node]) -> None:
    """Map one phase's values onto 0 to 1, by the least and greatest of them all."""
    numbers = [cell for cell in cells if type(cell.value) in (int, float) and abs(cell.value) < 1e100]
    low = min((cell.value for cell in numbers), default=0)
    span = max((cell.value for cell in numbers), default=0) - low
    for cell in numbers if span else ():
        cell.value, cell.word = round((cell.value - low) / span, 12), None
