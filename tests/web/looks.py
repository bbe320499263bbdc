"""What a reader can see of a page."""

from pathlib import Path


def _script(name):
    return Path(__file__).with_name(name).read_text()


def is_in_view(locator):
    return locator.evaluate(_script("is_in_view.js"))


def unreadable_texts(page):
    """In either colour scheme: text that is faint, tiny or off the edge, and buttons whose words are broken."""
    faults = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        faults += [f"{scheme}, {fault}" for fault in page.evaluate(_script("unreadable_texts.js"))]
    return faults
