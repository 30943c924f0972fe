import pytest
from playwright.sync_api import expect

from tests.support.pages import button, look, see_heading
from tests.support.studies import study_text


def room_code(page):
    return page.locator(".room-code").inner_text()


def choose_study(page, content):
    file = {"name": "study.toml", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("Study file").set_input_files(file)
    button(page, "with this study").click()


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_the_host_opens_a_room_runs_a_round_and_reads_the_rates(server, new_page, device):
    page = new_page(device)
    page.goto(server.host_link)
    assert server.key not in page.url
    see_heading(page, "Open a room")
    look(page, "host-rooms")
    page.get_by_text("Use your own study file").click()
    choose_study(page, study_text(title="Café <i>9b</i>", reveal="host").encode("utf-16"))
    see_heading(page, "Café <i>9b</i>")

    players = [server.join(room_code(page)).ready() for _ in range(12)]
    expect(page.get_by_text("12 players ready")).to_be_visible()
    button(page, "Start round 1").click()
    see_heading(page, "Round 1: chatting")
    look(page, "host-round")
    judges = [player for player in players if player.until_phase("chat").role == "interrogator"]
    for judge in judges:
        judge.say("hello")
    for witness in set(players) - set(judges):
        witness.until_my_turn().say("hi")
    for number, judge in enumerate(judges):
        judge.until_my_turn().judge("human" if number % 3 else "machine")

    see_heading(page, "Round 1 is over")
    button(page, "Show the answers").click()
    assert all(player.until_phase("reveal").view["reveal"] for player in players)
    button(page, "Show the rates").click()
    expect(page.locator(".rates tbody th")).to_have_count(3)
    expect(page.locator(".rates tr", has=page.get_by_text("human", exact=True))).to_contain_text(
        "of 4"
    )
    look(page, "host-rates")


def test_a_classroom_room_is_one_click_away(server, new_page):
    page = new_page("laptop")
    page.goto(server.host_link)
    button(page, "Open a classroom room").click()
    see_heading(page, "Waiting for players")
    assert server.host("GET", f"/{room_code(page)}").json()["matching"] == "rounds"
    look(page, "host-empty")


def test_a_broken_study_is_explained_and_stays_in_the_box(server, new_page):
    page = new_page("laptop")
    page.goto(server.host_link)
    page.get_by_text("Use your own study file").click()
    choose_study(page, b"chat_second = 60")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'chat_seconds'?")
    expect(page.get_by_label("Study", exact=True)).to_have_value("chat_second = 60")
    look(page, "host-broken-study")


def test_the_console_asks_for_the_key(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/host")
    page.get_by_label("Host key").fill("a guess")
    button(page, "Open the console").click()
    expect(page.get_by_role("alert")).to_contain_text("not this server's key")
    look(page, "host-key")
    page.get_by_label("Host key").fill(server.key)
    button(page, "Open the console").click()
    see_heading(page, "Open a room")
