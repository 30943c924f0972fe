"""A withdrawn player's words, once room memory has carried them into other people's games."""

import pytest

from tests.support.online import found_in
from tests.support.screen import by_role
from tests.support.studies import PEOPLE

LINE = "my quokka sleeps in the bath"


def room_with(world, bot, **settings):
    return world.open_room({bot: {"memory": "room"}}, approve_lines=False, **settings)


def playing_alone(world, room):
    person = world.join(room).ready()
    world.start_round(room)
    return person


def chat_until_quoted(world, person):
    for number in range(40):
        person.say(f"question {number}")
        world.wait(30)
        if "quokka" in person.words[-1]:
            return person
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
    assert third.texts[0] == "question 0"
    assert [line.id for line in room.bots.memory.lines] == places
    world.crash_and_restart()
    assert [line.id for line in world.rooms.get(room.code).bots.memory.lines] == places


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
    for number in range(15):
        world.wait(30)
        other.say(f"another {number}")
    assert len(other.texts) == said + 30
    assert found_in(tmp_path, "quokka") == []


def test_recall_loses_their_answer_and_their_question(world, tmp_path):
    witnesses = PEOPLE | {"recall": {"memory": "room"}}
    room = world.open_room(witnesses | {"human": {"weight": 1e6}}, approve_lines=False)
    people = world.gather(room, 2)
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
