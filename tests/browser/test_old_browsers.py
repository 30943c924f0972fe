"""Chromium, with what older browsers lack taken away."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.needs import ROOT, missing
from tests.support.pages import button, fill_verdict, get_ready, look, say, see_heading, see_text
from tests.support.studies import ELIZA

pytestmark = pytest.mark.slow

AS_IN_2021 = """
  for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "with"]) {
    delete Array.prototype[name];
  }
  for (const name of ["showModal", "close", "open"]) delete HTMLDialogElement.prototype[name];
  delete String.prototype.at;
  delete Object.groupBy;
  delete Promise.withResolvers;
  delete AbortSignal.timeout;
  delete Navigator.prototype.locks;
  delete Crypto.prototype.randomUUID;
  delete window.structuredClone;
"""


def without_modules(page):
    def rewrite(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace('"module"', '"unknown"'))

    page.route("**/join/*", rewrite)


def with_older_syntax(page):
    unreadable = {"body": "let a ?!= 1;", "content_type": "text/javascript"}
    page.route("**/lit-html.js", lambda route: route.fulfill(**unreadable))


def with_older_functions(page):
    page.add_init_script("delete String.prototype.replaceAll")


def with_older_styles(page):
    page.add_init_script("CSS.supports = () => false")


def with_a_file_lost(page):
    page.route("**/main.joined.js", lambda route: route.abort())


@pytest.mark.parametrize(
    "limit",
    [without_modules, with_older_syntax, with_older_functions, with_older_styles, with_a_file_lost],
)
def test_a_page_that_cannot_start_says_so_in_the_rooms_language(server, browser, limit):
    code = server.open_room(language="de")
    # Not `new_page`, since scripts are meant to fail here.
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        page = context.new_page()
        limit(page)
        page.goto(f"{server.url}/join/{code}")
        expect(page.get_by_role("alert")).to_contain_text("Dieser Browser ist zu alt")
        page.get_by_role("alert").click(trial=True)  # Nothing covers it.
        look(page, "too-old")
    assert server.host("GET", f"/{code}").json()["players"] == []


def test_a_browser_of_2021_plays_reads_a_trace_and_leaves(server, new_page):
    code, page = server.open_room(ELIZA), new_page()
    page.add_init_script(AS_IN_2021)
    asked = []
    page.on("request", lambda request: "/socket.io/" in request.url or asked.append(request.url))
    get_ready(page, server, code)
    assert len(asked) <= 15, asked
    expect(page.get_by_text("too old")).to_be_hidden()
    server.start_round(code)
    say(page, "my sister hates me")
    see_text(page, "Your turn")
    button(page, "Report this chat").click()
    look(page, "dialog-imitated")
    button(page.get_by_role("dialog"), "Cancel").click()
    button(page, "Decide").click()
    fill_verdict(page, "Machine", 90, "")
    button(page, "give verdict").click()
    button(page, "Why did it say that?").click()
    button(page, "Why?").click()
    see_text(page, "It fills the gaps in a template.")
    see_text(page, "It types the reply the way people do.")
    button(page, "Leave").click()
    button(page, "Yes, leave").click()
    see_heading(page, "You have left")
    expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize(
    "scripts", [["es2021", "static/**/*.js", "--module"], ["es5", "static/js/browser-check.js"]]
)
def test_no_script_is_newer_than_the_browsers_that_must_run_it(scripts):
    npx = shutil.which("npx") or missing("no npx")
    command = [npx, "--yes", "es-check@9.9.1", *scripts, "--checkFeatures"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
