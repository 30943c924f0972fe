import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.needs import missing

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
DEVICES = {"phone": PHONE, "laptop": LAPTOP, "projector": PROJECTOR}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-quic", "--disable-gpu"]  # a GPU in software is slower than none
TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("ARENA_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        if not Path(path or playwright.chromium.executable_path).exists():
            missing("no Chromium: put one on PATH, or name it in ARENA_CHROMIUM")
        try:
            launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        except Error as error:
            missing(f"Chromium does not start: {error}")
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own, as a phone, a laptop or a projector.

    The test fails if a script does, or if a page asks another origin for anything.
    """
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_other_origin(url, page_url):
        asked = urlsplit(url)
        if asked.netloc and asked.netloc != urlsplit(page_url).netloc:
            faults.append(f"{page_url} asked for {url}")

    def note_request(request):
        if not (request.is_navigation_request() and request.frame.parent_frame is None):
            note_other_origin(request.url, request.frame.url)

    def watch_sockets(page):
        page.on("websocket", lambda socket: note_other_origin(socket.url, page.url))

    def open_page(device="phone", **options):
        context = browser.new_context(**DEVICES[device] | options)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", note_violation)
        context.on("request", note_request)
        context.on("page", watch_sockets)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
