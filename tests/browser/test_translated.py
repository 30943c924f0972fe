"""The pages while the browser translates them. The imitation turns each text into «text»."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.console import open_console
from tests.support.pages import (
    bubbles,
    button,
    fill_verdict,
    look,
    message_box,
    say,
    see_heading,
)
from tests.support.studies import ELIZA
from tests.support.workshop import NONE, starter

pytestmark = pytest.mark.slow

TRANSLATOR = Path(__file__).with_name("translator.js").read_text("utf-8")

# Collects the page's translated texts.
TRANSLATED = "() => (document.body.textContent.match(/«[^«»]*»/g) ?? []).join(' ')"


@pytest.fixture(params=["font", "rebuild"])
def translated_page(request, new_page):
    def open_page(device="phone"):
        page = new_page(device)
        page.add_init_script(f"({TRANSLATOR})({json.dumps(request.param)})")
        return page

    return open_page


def see_untranslated(page, *texts):
    for text in texts:
        expect(page.locator("body")).to_contain_text(text)
    # Outwaits the translator, which works 20 ms after a change.
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 50))")
    translated = page.evaluate(TRANSLATED)
    assert translated
    assert [text for text in texts if text in translated] == []


def see_it_run(clock):
    for _ in range(2):
        expect(clock).not_to_have_text(clock.inner_text())
        expect(clock).to_have_text(re.compile(r"^\s*\d+:\d\d\s*$"))


def test_a_translated_game_goes_on_and_what_was_typed_stays_as_typed(server, translated_page):
    code, page = server.open_room(ELIZA), translated_page()
    page.goto(server.url)
    page.get_by_label("Room code").fill(code)
    button(page, "«Join the room»").click()
    see_heading(page, "«Welcome")
    (player,) = server.host("GET", f"/{code}").json()["players"]
    see_untranslated(page, player["name"])
    button(page, "«I’m ready»").click()
    see_heading(page, "«You’re ready»")

    server.start_round(code)
    status = page.locator(".bar-title p")
    expect(page.locator(".composer textarea")).to_be_visible()
    expect(status).to_have_text("«Your turn»")
    see_it_run(page.get_by_role("timer"))
    expect(message_box(page)).to_have_attribute("placeholder", "«Type a message»")
    say(page, "my zebra hates me")
    expect(bubbles(page)).to_have_count(2)
    server.host("POST", f"/{code}/pause")
    expect(page.locator(".strip")).to_have_text("«The game is paused»")
    server.host("POST", f"/{code}/resume")
    expect(page.locator(".strip")).to_have_count(0)
    message_box(page).fill("a draft")
    see_untranslated(page, "zebra", bubbles(page).last.inner_text())
    expect(message_box(page)).to_have_value("a draft")
    look(page, "translated-chat")

    button(page, "«Decide»").click()
    expect(button(page, "«Back»")).to_be_visible()
    fill_verdict(page, "«Machine»", 60, "it only asks")
    expect(page.locator("output")).to_have_text("«60%»")
    page.get_by_role("slider").fill("85")
    expect(page.locator("output")).to_have_text("«85%»")
    button(page, "give verdict»").click()
    see_heading(page, "«It was a machine»")
    (reason,) = server.host("GET", f"/{code}/picks").json()["reasons"]
    assert (reason["text"], reason["judged_human"]) == ("it only asks", False)
    button(page, "«Why did it say that?»").click()
    button(page, "«Why?»").click()
    expect(page.locator(".step-title").first).to_contain_text("«It spots the keyword")
    see_untranslated(page, "zebra")
    look(page, "translated-trace")
    button(page, "«Back»").click()

    button(page, "«Report this chat»").click()
    page.get_by_role("radio", name="«Rude or hurtful»").check()
    button(page, "«Report»").click()
    expect(page.get_by_text("«Thank you for telling us»")).to_be_visible()
    (alert,) = server.host("GET", f"/{code}/alerts").json()["alerts"]
    assert alert["text"] == "Rude or hurtful"


def test_a_translated_workshop_keeps_the_script_as_typed(server, translated_page):
    code, page = server.open_room(ELIZA, workshop=True), translated_page("laptop")
    page.goto(f"{server.url}/join/{code}")
    see_heading(page, "«Welcome")
    page.goto(f"{server.url}/workshop/{code}")
    expect(page.locator("textarea")).to_have_value(starter("en"))
    script = f"key: zebra\n  decomp: * my *\n    reasmb: Stripy (3) ?\n{NONE}"
    page.locator("textarea").fill(script)
    expect(button(page, "«Error in line 3")).to_be_visible()
    see_untranslated(page, "* my *")
    page.locator("textarea").fill(script.replace("(3)", "(2)", 1))
    expect(page.get_by_text("«No mistakes found.»")).to_be_visible()
    page.get_by_role("textbox", name="Message").fill("is my zebra well")
    page.keyboard.press("Enter")
    expect(page.locator(".traced bdi").first).to_have_text("stripy zebra well?")
    see_untranslated(page, "zebra", "stripy", "Stripy", "reasmb:")
    look(page, "translated-workshop")
    button(page, "«Submit»").click()
    expect(button(page, "«Submitted»")).to_be_visible()


def test_a_translated_console_and_projector_follow_the_round(server, translated_page):
    code = server.open_room(ELIZA)
    console = open_console(translated_page("laptop"), server, code)
    projector = translated_page("projector")
    projector.goto(server.url + server.host("GET", f"/{code}").json()["projector_path"])
    see_heading(projector, "«Join the game»")
    pupil = server.join(code).ready()
    see_heading(projector, "«Who’s in?»")
    (player,) = server.host("GET", f"/{code}").json()["players"]
    for page in (console, projector):
        see_untranslated(page, code, player["name"], "127.0.0.1")

    button(console, "«Start round 1»").click()
    see_heading(console, "«Round 1: chatting»")
    see_heading(projector, "«Round 1»")
    for page in (console, projector):
        see_it_run(page.get_by_role("timer"))
        see_untranslated(page, code)
    pupil.until_phase("chat").judge()
    see_heading(projector, "«Look at your phone!»")
