"""A class votes on one chat. Then a pupil judges it at home, from the link to the receipt."""

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.chatter import query
from tests.support.console import look_at_projector, open_console, room_code, take_next_step
from tests.support.pages import button, look, see_heading
from tests.support.studies import ELIZA

pytestmark = pytest.mark.slow


def judge_on_phone(page, choice):
    button(page, "Decide").click()
    pages.fill_verdict(page, choice, 80, "")
    button(page, "Give verdict").click()


def vote_twice(server, host, wall, phone):
    """Returns the room's code, and the ids of its chats."""
    code, pupils = server.playing(5, ELIZA)
    games = [each.view["game"] for each in pupils]
    for each in pupils:
        each.say("I am worried about my exams").until_my_turn().judge()
    pages.get_ready(phone, server, code)
    open_console(host, server, code)
    wall.goto(server.url + server.host("GET", f"/{code}").json()["projector_path"])

    button(host, "Draw a chat by lot").click()
    for heading, choice, next_step in [
        ("Human or machine?", "human", "Vote again"),
        ("Vote again", "machine", "Show the answers"),
    ]:
        see_heading(wall, heading)
        expect(pages.bubbles(phone).first).to_have_text("I am worried about my exams")
        judge_on_phone(phone, choice.title())
        for each in pupils:
            each.until_phase("verdict").judge(choice)
        see_heading(wall, "Convince each other!")
        expect(wall.locator(f".split .{choice}").last).to_contain_text("100%")
        assert (
            "ELIZA" not in wall.locator("#app").inner_text() + phone.locator(".hero").inner_text()
        )
        take_next_step(host, next_step)
    see_heading(wall, "It was ELIZA")
    see_heading(phone, "It was a machine")
    look_at_projector(wall, "vote-answer")
    return code, games


def rate(page, rating):
    pages.pick(page, rating)
    page.locator("button.primary").click()


def test_a_vote_in_class_and_then_homework_from_link_to_receipt(server, new_page):
    host, phone = new_page("laptop"), new_page()
    lesson, games = vote_twice(server, host, new_page("projector"), phone)
    # The phone knows the chat of the vote, so at home it gets only the other.
    (voted,) = set(query(server.folder / "arena.db", "SELECT source_game_id FROM game")) - {None}
    for game in (voted, min(set(games) - {voted})):
        server.host("POST", f"/{lesson}/chats/{game}/check", json={"checked": True})

    host.get_by_role("link", name="All rooms").click()
    host.get_by_text("More options").click()
    host.get_by_label("help text").fill("Come to my desk.")
    pages.pick(host, "Homework")
    expect(host.get_by_label("help text")).to_have_value("")
    host.get_by_label("The link closes").fill("2099-03-01T18:00")
    host.get_by_label("Chats to judge").select_option(lesson)
    host.get_by_label("help text").fill("Ring the school’s counsellor.")
    button(host, "Open the room").click()
    see_heading(host, "Open until Mar 1, 2099")

    phone.goto(host.get_by_label("The link for pupils").input_value())
    pages.see_text(phone, "Ring the school’s counsellor.")
    button(phone, "I’m ready").click()
    pages.say(phone, "I am tired of homework")
    expect(pages.bubbles(phone)).to_have_count(2)
    server.host("POST", f"/{room_code(host)}/end")
    rate(phone, "5")
    see_heading(phone, "How it works")
    rate(phone, "2")
    button(phone, "Continue").click()
    judge_on_phone(phone, "Machine")
    button(phone, "Continue").click()
    receipt = phone.locator(".completion strong").inner_text()
    look(phone, "homework-receipt")

    host.get_by_label("Type or paste them").fill(f"Kim {receipt.lower()}\nJo CCCC-CCCC")
    host.get_by_role("button", name="Check", exact=True).click()
    expect(host.locator(".receipts .tag")).to_have_text(["Valid", "Not found"])
    expect(host.locator(".receipts")).to_contain_text("1 message · 2 ratings · 1 chat judged")
    look(host, "host-homework")

    host.reload()
    button(host, "Run again").click()
    expect(host.get_by_label("Chats to judge")).to_have_value("")
    look(host, "homework-again")
    host.get_by_label("Chats to judge").select_option(lesson)
    button(host, "Open the room").click()
    expect(host.get_by_role("heading", name="Open until Mar 1, 2099")).to_be_hidden()
    latest = "SELECT settings ->> '$.transcripts.rooms[0]' FROM room WHERE code = :code"
    assert query(server.folder / "arena.db", latest, code=room_code(host)) == [lesson]

    host.get_by_role("link", name="All rooms").click()
    expect(host.get_by_label("help text")).to_have_value("Come to my desk.")
    pages.pick(host, "Homework")
    expect(host.get_by_label("help text")).to_have_value("Ring the school’s counsellor.")
    look(host, "homework-form")
