"""Reads BishBosh's XML, with the fragments that its DTD names as entities. Nothing outside its own tree is opened."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from tabiya.config.loading.nodes import MAXIMUM_NESTING, Place, shorten
from tabiya.config.loading.reader import MAXIMUM_BYTES, read_limited, text_of
from tabiya.support.errors import InputError

MAXIMUM_FILES = 100
MAXIMUM_ELEMENTS = 10_000
_LONGEST_INTERNAL_ENTITY = 10_000
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")


@dataclass
class Element:
    """The converter removes what it understands, so whatever is left was not carried over."""

    name: str
    attributes: dict[str, str]
    place: Place
    children: list["Element"] = field(default_factory=list)


@dataclass
class XmlDocument:
    root: Element
    names: set[str]
    """Every attribute that is used."""
    declared: set[str]
    """Every attribute that the DTD declares."""


def read_document(path: Path) -> XmlDocument:
    return _XmlReader(path).read()


class _XmlReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._open = [Element("", {}, Place(str(path)))]
        self._sources: list[tuple[expat.XMLParserType, Path]] = []
        self._names: set[str] = set()
        self._declared: set[str] = set()
        self._unread_dtd = ""
        self._files = self._bytes = self._elements = 0

    def read(self) -> XmlDocument:
        parser = expat.ParserCreate()
        parser.specified_attributes = True
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.AttlistDeclHandler = lambda _element, name, *_: self._declared.add(name)
        parser.EntityDeclHandler = lambda name, _is_parameter, value, *_: self._check_entity(name, value)
        parser.ExternalEntityRefHandler = self._include
        parser.SkippedEntityHandler = self._refuse_unknown
        self._parse(parser, self._path)
        return XmlDocument(self._open[0].children[0], self._names, self._declared)

    def _place(self) -> Place:
        parser, path = self._sources[-1]
        return Place(str(path), parser.CurrentLineNumber)

    def _parse(self, parser: expat.XMLParserType, path: Path) -> None:
        data = read_limited(path, str(path))
        self._files, self._bytes = self._files + 1, self._bytes + len(data)
        if self._files > MAXIMUM_FILES or self._bytes > MAXIMUM_BYTES:
            raise InputError(
                f"{self._place()}: entities may add up to {MAXIMUM_FILES} files and {MAXIMUM_BYTES:,} bytes"
            )
        # Editors change a file's encoding without changing its declaration, so that is not believed.
        text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text_of(data))
        parser.SetBase(str(path.parent))
        self._sources.append((parser, path))
        try:
            parser.Parse(text.encode(), True)
        except expat.ExpatError as error:
            raise InputError(f"{path}:{error.lineno}: this is not valid XML: {expat.ErrorString(error.code)}") from None
        self._sources.pop()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MAXIMUM_ELEMENTS or len(self._open) > MAXIMUM_NESTING:
            limits = f"{MAXIMUM_ELEMENTS:,} elements, nested {MAXIMUM_NESTING} deep"
            raise InputError(f"{self._place()}: a configuration may have at most {limits}")
        element = Element(name, attributes, self._place())
        self._names.update(attributes)
        self._open[-1].children.append(element)
        self._open.append(element)

    def _check_entity(self, name: str, value: str | None) -> None:
        if value is not None and (re.search("[&%]", value) or len(value) > _LONGEST_INTERNAL_ENTITY):
            raise InputError(
                f"{self._place()}: the entity {shorten(name)} may hold no other entity, "
                f"and at most {_LONGEST_INTERNAL_ENTITY:,} characters"
            )

    def _refuse_unknown(self, name: str, _is_parameter: bool) -> None:
        raise InputError(f"{self._place()}: the entity &{shorten(name)}; is not declared{self._unread_dtd}")

    def _include(self, context: str | None, base: str | None, target: str | None, _public: str | None) -> int:
        folder, target = Path(base or "."), target or ""
        is_dtd = context is None and len(self._sources) == 1 and target.endswith(".dtd")
        path = _dtd_path(folder, target) if is_dtd else _fragment_path(folder, target)
        if path is not None:
            self._parse(self._sources[-1][0].ExternalEntityParserCreate(context), path)
        elif is_dtd:
            self._unread_dtd = f"; the DTD {shorten(target)} is not in this file's folder or the one above"
        else:
            where = os.path.abspath(folder)
            raise InputError(f"{self._place()}: an entity names {shorten(target)}, which is not a file inside {where}")
        return 1


def _inside(path: Path, folder: Path) -> Path | None:
    is_inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    return Path(os.path.normpath(path)) if is_inside and os.path.isfile(os.path.normpath(path)) else None


def _dtd_path(folder: Path, target: str) -> Path | None:
    """BishBosh keeps its DTD one folder above the configurations."""
    path = Path(os.path.realpath(folder / target))
    if path.parent == Path(os.path.realpath(folder)).parent and os.path.isfile(path):
        return path
    return _inside(path, folder)


def _fragment_path(folder: Path, target: str) -> Path | None:
    """BishBosh's own DTD lies in ``config/`` and names its neighbours from the folder above."""
    return _inside(folder / target, folder) or _inside(folder / target.removeprefix("config/"), folder)
