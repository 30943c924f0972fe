import pytest
from playwright.sync_api import expect

from tests.support.pages import (
    bubbles,
    button,
    by_role,
    fill_verdict,
    get_ready,
    look,
    message_box,
    say,
    see_heading,
    see_text,
)
from tests.support.studies import ECHO, ELIZA, PEOPLE

CHAT = [
    "what did you have for lunch",
    "half a sandwich, the dog got the rest 🙄",
    "ha! what's the dog called? and don't say anything boring",
    "<b>Biscuit</b>",
]


def test_two_people_play_from_the_front_page_to_the_reveal(server, new_page):
    code = server.open_room(PEOPLE, title="Year 9, Tuesday", reveal="host")
    first = new_page()
    first.goto(server.url)
    look(first, "home")
    first.get_by_label("Room code").fill(code.lower())
    button(first, "Join the room").click()
    see_heading(first, "Welcome")
    look(first, "idle")
    button(first, "I’m ready").click()
    see_heading(first, "You’re ready")
    look(first, "waiting")
    second = get_ready(new_page("laptop"), server, code)

    server.start_round(code)
    judge, witness = by_role([first, second])
    look(judge, "chat-empty")
    for turn, text in enumerate(CHAT):
        say((judge, witness)[turn % 2], text)
    for page in (judge, witness):
        expect(bubbles(page)).to_have_text(CHAT)
    expect(witness.get_by_text("typing…")).to_be_visible()
    message_box(judge).fill("ok one more")
    look(judge, "chat")
    look(witness, "chat-witness")

    button(judge, "Decide").click()
    judge.go_back()
    expect(message_box(judge)).to_have_value("ok one more")
    button(judge, "Decide").click()
    size = judge.viewport_size
    judge.set_viewport_size({"width": 360, "height": 500})
    button(judge, "give verdict").dispatch_event("click")
    expect(judge.get_by_text("Choose human or machine.")).to_be_in_viewport(ratio=1)
    expect(button(judge, "give verdict")).to_be_in_viewport(ratio=1)
    judge.set_viewport_size(size)
    fill_verdict(judge, "Human", 85, "the dog")
    look(judge, "verdict")
    button(judge, "give verdict").click()
    see_heading(judge, "Your verdict is in")
    look(judge, "held")

    server.host("POST", f"/{code}/reveal")
    see_heading(judge, "It was a person")
    expect(judge.get_by_text("You said human, 85% sure.")).to_be_visible()
    see_heading(witness, "You passed as human")
    look(judge, "reveal-person")
    look(witness, "reveal-witness")

    button(witness, "Leave").click()
    button(witness, "Yes, leave").click()
    see_heading(witness, "You have left")
    look(witness, "done")


@pytest.mark.parametrize(
    ("witnesses", "name", "device"), [(ELIZA, "ELIZA", "phone"), (ECHO, "Echo Bot", "laptop")]
)
def test_a_game_with_a_bot_names_it_only_at_the_reveal(server, new_page, witnesses, name, device):
    code = server.open_room(witnesses)
    page = get_ready(new_page(device), server, code)
    server.start_round(code)
    for text in ["hello", "my sister is annoying me", "are you a real person?"]:
        say(page, text)
    expect(bubbles(page)).to_have_count(6)
    assert not any(text.isupper() for text in bubbles(page).all_inner_texts())
    assert name.split()[0].lower() not in page.content().lower()
    look(page, "chat-bot")

    button(page, "Decide").click()
    fill_verdict(page, "Human", 60, "")
    button(page, "give verdict").click()
    see_heading(page, "It was a machine")
    expect(page.locator(".about strong")).to_have_text(name)
    expect(page.get_by_text("You were wrong")).to_be_visible()
    look(page, "reveal-bot")

    button(page, "Ready for the next round").click()
    see_heading(page, "You’re ready")
    page.reload()
    button(page.locator(".results"), name).click()
    see_heading(page, "Why did it say that?")
    see_text(page, "Pick a reply")
    button(page, "Back").click()
    button(page, "What is the ELIZA effect?").click()
    see_text(page, "Weizenbaum published ELIZA in 1966")
    look(page, "debrief")
    page.go_back()
    see_heading(page, "You’re ready")
    button(page, "What is the ELIZA effect?").click()
    server.start_round(code)
    see_text(page, "Your turn")


@pytest.mark.slow
def test_someone_alone_can_practise_and_it_is_not_counted(own_server, new_page):
    page = new_page(color_scheme="dark")
    page.goto(own_server.url)
    button(page, "practice").click()
    see_heading(page, "Try it out")
    look(page, "practice-idle")
    for _ in range(2):
        page.get_by_role("button", name="Start").or_(button(page, "Play again")).click()
        say(page, "hey, how is your day going?")
        expect(bubbles(page)).to_have_count(2)
        expect(page.get_by_text("Practice game · not counted")).to_be_visible()
        look(page, "practice-chat")
        button(page, "Decide").click()
        fill_verdict(page, "Machine", 100, "it said so")
        button(page, "give verdict").click()
        see_heading(page, "It was a machine")
    expect(page.locator(".results li")).to_have_count(2)
    look(page, "practice-reveal")

    assert own_server.export()["verdicts"] == []
    assert "wilson" not in own_server.arena("report", "--json")
