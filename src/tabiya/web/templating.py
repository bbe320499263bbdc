"""Fills in the template of a page that has a board. Every value is escaped, and only the page's own script may run."""

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

import jinja2
from markupsafe import Markup

from tabiya.config.loading.writer import inline
from tabiya.experiments.changes import brief
from tabiya.support.text import printable
from tabiya.web.assets import asset


def fill(template: str, values: Mapping[str, Any], viewer: str, *styles: str) -> str:
    """``viewer`` names the script that tells ``viewer.js`` what to show of a game."""
    script = "".join(map(asset, ("board.js", viewer, "viewer.js")))
    style = "".join(map(asset, ("board.css", "page.css", *styles)))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment().get_template(template)
    return page.render(values, style=Markup(style), script=Markup(script), script_hash=digest)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure, "brief": brief, "inline": inline}
    return environment


def _figure(value: float | None, form: str = ",") -> str:
    return "–" if value is None else format(value, form).replace("inf", "∞")
