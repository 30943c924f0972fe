"""A host finds a chat by its words, takes a place out of it and tags it, and then publishes."""

import pytest
from playwright.sync_api import expect

from tests.support.console import open_console
from tests.support.datasets import all_text, csv_rows
from tests.support.pages import button, look, see_heading, see_text
from tests.support.server import run_arena
from tests.support.studies import ELIZA

pytestmark = pytest.mark.slow

SELECT = """(text, [start, stop]) => {
  const node = [...text.childNodes].find((each) => each.nodeType === Node.TEXT_NODE);
  getSelection().setBaseAndExtent(node, start, node, stop);
}"""


def test_a_release_has_the_tag_and_not_the_span(own_server, new_page, tmp_path):
    server, page = own_server, new_page("laptop")
    code = server.open_room(ELIZA, consent={"text": "May we?"})
    player = server.join(code)
    consent = {"form": "consent", "answers": {"consent": "yes", "publish": "yes"}}
    assert player.call("answer", player.command(**consent)) == {"ok": True}
    for text in ("hello there", "I am fond of Quillon, i go to st marys high in croydon", None):
        player.ready()
        server.start_round(code)
        player.until_phase("chat")
        if text:
            player.say(text).until_my_turn().judge("human", reason="it listened")
            player.until_phase("reveal")

    open_console(page, server, code).get_by_role("link", name="Read the chats").click()
    see_heading(page, "Games are still running")
    expect(page.get_by_text("hello there")).to_have_count(0)
    look(page, "chats-question")
    button(page, "Show the chats anyway").click()
    see_heading(page, "Chat 1")
    page.keyboard.press("c")
    see_heading(page, "Chat 2")
    see_text(page, "1 of 2 chats checked")

    page.keyboard.press("/")
    page.keyboard.type("CROYDON")
    expect(page.locator(".found li")).to_have_count(1)
    see_heading(page, "Chat 1")
    look(page, "chats-suggestions")
    page.locator(".said.own bdi").evaluate(SELECT, [2, 6])
    expect(page.get_by_label("Select words")).to_have_value("am fond")

    def while_saving(label, action, answer):
        page.route("**/redact", lambda route: (action(), answer(route)), times=1)
        page.get_by_role("button", name=label, exact=True).click()

    field = page.get_by_label("Select words")
    field.fill("quillon")
    while_saving("<OTHER>", lambda: field.fill("fond"), lambda route: route.continue_())
    expect(page.locator(".said.own bdi")).to_contain_text("<OTHER>")
    while_saving("<NAME>", button(page, "Checked, next chat").click, lambda route: route.abort())
    see_text(page, "The server cannot be reached")
    expect(field).to_have_value("fond")
    for left, suggestion in ((2, "st marys high → <SCHOOL>"), (1, "croydon → <PLACE>")):
        expect(page.locator("button.suggested")).to_have_count(left)
        button(page, suggestion).click()
    expect(page.locator(".said.own bdi")).to_have_text(
        "I am fond of <OTHER>, i go to <SCHOOL> in <PLACE>"
    )
    page.get_by_label("Your initials").fill("ab")
    button(page, "small talk").click()
    expect(button(page, "small talk")).to_have_attribute("aria-pressed", "true")
    see_text(page, "1 of 2 chats checked")
    button(page, "Why?").click()
    look(page, "chats-reviewed")
    page.set_viewport_size({"width": 360, "height": 640})
    look(page, "chats-reviewed")

    page.get_by_text("Print", exact=True).click()
    page.get_by_label("With the answers").uncheck()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    paper = page.locator("body").inner_text().lower()
    assert [x in paper for x in ("<place>", "croydon", "eliza")] == [True, False, False]

    assert run_arena("export", "public", "--release", cwd=tmp_path).returncode == 0
    (tag,) = csv_rows(tmp_path / "public" / "tags.csv")
    assert (tag["tag"], tag["coder"]) == ("small talk", "ab")
    published = all_text(tmp_path / "public").lower()
    assert [x in published for x in ("<place>", "croydon", "marys")] == [True, False, False]
