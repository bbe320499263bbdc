import shutil

import pytest

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
SCREENS = {
    "desk": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True},
}


# Not for the whole session: Playwright's event loop would stop later tests from running their own.
@pytest.fixture(scope="package")
def tabs():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE.split())
        yield {name: browser.new_page(**screen) for name, screen in SCREENS.items()}


def watched(tab):
    """The tab, which must meet no error and load nothing but the pages that it is sent to."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    tab.set_default_timeout(60_000)
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(tabs):
    yield from watched(tabs["desk"])


@pytest.fixture
def phone(tabs):
    yield from watched(tabs["phone"])
