import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.needs import missing

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 20_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("ARENA_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        if not Path(path or playwright.chromium.executable_path).exists():
            missing("no Chromium: put one on PATH, or name it in ARENA_CHROMIUM")
        try:
            launched = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        except Error as error:
            missing(f"Chromium does not start: {error}")
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own, and fails the test if any of its scripts does."""
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(device="phone", **options):
        context = browser.new_context(**{"phone": PHONE, "laptop": LAPTOP}[device], **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", note_violation)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
