"""A withdrawn player's words, once room memory has carried them into other people's games."""

import pytest

from arena.game.cast import person
from arena.store.erasure.finding import Search
from tests.support.online import found_in
from tests.support.screen import by_role

LINE = "my quokka sleeps in the bath"
UNREPEATABLE = "are you tiny or echo"
"""A bot keeps no message that names it, so this cannot push the line out of Tiny's slots."""


@pytest.fixture(autouse=True)
def rare_heartbeats(monkeypatch):
    monkeypatch.setattr("arena.rooms.clock.BEAT_MS", 60_000)
    monkeypatch.setattr("arena.rooms.registry.SWEEP_MS", 60_000)


def room_with(world, bot, **settings):
    return world.open_room({bot: {"memory": "room"}}, approve_lines=False, **settings)


def playing_alone(world, room):
    player = world.join(room).ready()
    world.start_round(room)
    return player


def await_reply(world, player):
    for _ in range(60):
        if player.my_turn:
            return
        world.wait(1)


def chat_until_quoted(world, player):
    for _ in range(40):
        player.say(UNREPEATABLE)
        await_reply(world, player)
        if "quokka" in player.words[-1]:
            return player
    raise AssertionError("The bot never repeated the line.")


@pytest.mark.parametrize("bot", ["echo", "tiny"])
def test_echoes_go_and_so_do_echoes_of_echoes(world, tmp_path, bot):
    room = room_with(world, bot, chat_seconds=3600)
    author = playing_alone(world, room).say(LINE).judge()
    copier = chat_until_quoted(world, playing_alone(world, room))
    copier.say(f"wow, {LINE} eh").judge(reason=f"it said {LINE}")
    third = playing_alone(world, room)
    while "wow" not in chat_until_quoted(world, third).words[-1]:
        pass
    third.judge()
    places = [line.id for line in room.bots.memory.lines]

    author.leave().withdraw()
    assert found_in(tmp_path, "quokka") == []
    assert not any("quokka" in text for text in third.connect().texts)
    assert third.texts[0] == UNREPEATABLE
    assert [line.id for line in room.bots.memory.lines] == places
    world.crash_and_restart()
    assert [line.id for line in world.rooms.get(room.code).bots.memory.lines] == places


@pytest.mark.parametrize("game", ["open", "later"])
def test_an_echo_between_the_search_and_the_erasure_goes_too(world, tmp_path, monkeypatch, game):
    room = room_with(world, "echo", chat_seconds=3600)
    author = playing_alone(world, room).say(LINE).judge()
    world.wait(1)
    other = playing_alone(world, room) if game == "open" else None
    world.wait(1)
    playing_alone(world, room).judge()
    search = world.writer.read(lambda db: Search.of(db, room.code, author.id))
    monkeypatch.setattr(Search, "of", lambda *_: search)
    chat_until_quoted(world, other or playing_alone(world, room)).judge()
    author.leave().withdraw()
    assert found_in(tmp_path, "quokka") == []


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("bot", ["echo", "tiny"])
def test_a_running_bot_forgets_them_and_plays_on(world, tmp_path, bot, restart):
    room = room_with(world, bot, chat_seconds=3600, pacing="jones-bergen")
    author = playing_alone(world, room)
    author.say(LINE).judge()
    other = chat_until_quoted(world, playing_alone(world, room)).say("go on")
    world.wait(0.5)
    author.leave().withdraw()
    assert not other.closed
    if restart:
        world.crash_and_restart()
        other.connect()
    said = len(other.texts)
    for number in range(12):
        await_reply(world, other)
        other.say(f"another {number}")
    assert len(other.texts) == said + 24
    assert not any("quokka" in text for text in other.words[said:])
    other.judge()
    world.wait(60)
    assert found_in(tmp_path, "quokka") == []


def test_recall_loses_their_answer_and_their_question(world, tmp_path, monkeypatch):
    room = room_with(world, "recall")
    with monkeypatch.context() as patch:
        people = world.gather(room, 2)
        both = [tuple(person(each.id) for each in people)]
        patch.setattr("arena.rooms.matchmaking.deal_round", lambda *_: both)
        world.start_round(room)
    judge, witness = by_role(people)
    judge.say("quokka wombat numbat?")
    witness.say("marsupials of course")
    judge.judge()

    def recalled():
        asker = playing_alone(world, room).say("wombat numbat quokka?")
        return asker.judge().words[1]

    assert recalled() == "marsupials of course"
    judge.leave().withdraw()
    assert recalled() != "marsupials of course"
    witness.leave().withdraw()
    assert found_in(tmp_path, "marsupials") == []
