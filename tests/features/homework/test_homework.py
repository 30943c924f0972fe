import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from arena.features.chats import redacting
from arena.features.console import room_list, summary
from arena.features.console.room_form import RoomForm
from arena.features.homework import receipts
from arena.features.projector import picks, slides
from arena.refusal import Refusal
from arena.store import changes
from arena.store.rooms import study_text
from arena.store.tables import GameRow
from arena.study.model import Study
from arena.study.reader import StudyError, read_study
from tests.support.screen import by_role
from tests.support.studies import PEOPLE

CLOSING = datetime(2027, 3, 1, 17, tzinfo=UTC)


def open_homework(world, **settings):
    text = RoomForm(preset="homework", settings=settings).study_text(world.permissions)
    return world.rooms.get(world.rooms.create(text))


def curly(text):
    return re.sub('"(.*?)"', r"“\1”", text)


def run_again(world, room, **settings):
    changed = RoomForm(copy=room.code, settings=settings).changes_to(room.study)
    return world.rooms.get(world.rooms.copy(room.code, changed))


def talk_and_rate(world, room, *earlier):
    pupil = world.join(room, earlier=earlier).ready().say("I am tired")
    world.wait(room.study.chat_seconds)
    return pupil.answer("before", understood=5).answer("after", understood=2).ready()


def test_a_pupil_alone_gets_a_receipt_that_lasts_and_that_the_console_knows(world):
    room = open_homework(world)
    one, other = (talk_and_rate(world, room).view["completion"]["code"] for _ in range(2))
    quitter = world.join(room).ready().leave()
    assert (one != other, quitter.view["completion"]) == (True, None)

    world.crash_and_restart()
    room = world.rooms.get(room.code)
    spaced, joined = one.lower().replace("-", " "), other.replace("-", "")
    typed = f"Kim Roth {spaced}\r\n\nCCCC-CCCC\n{other}\nJo:{joined}"
    found = receipts.check(room, typed)
    assert [(each["receipt"], each.get("repeated")) for each in found] == [
        (one, False),
        (None, None),
        (other, True),
        (other, True),
    ]
    assert [found[0][key] for key in ("messages", "ratings", "verdicts")] == [1, 2, 0]
    assert not receipts.check(open_homework(world), one)[0]["valid"]


def test_a_game_left_open_at_home_does_not_hold_up_the_explanation_in_class(world):
    room = open_homework(world)
    talk_and_rate(world, room)
    world.join(room).ready().say("I am off to dinner")
    assert summary.summary(room)["slides"] == slides.deck(room.study)
    assert [each["opening"] for each in picks.chats(room)] == ["I am tired"]


def test_nobody_joins_after_the_closing_time_but_whoever_has_begun_finishes(world):
    room = open_homework(world, closes_at="2027-03-01T18:00:00+01:00")
    world.crash_and_restart()
    room, now = world.rooms.get(room.code), CLOSING
    room.services = replace(room.services, wall_clock=lambda: now)
    pupil = world.join(room)
    now += timedelta(seconds=1)
    with pytest.raises(Refusal, match="time for joining"):
        world.join(room)
    assert (summary.summary(room)["closed"], pupil.ready().phase) == (True, "chat")

    later = CLOSING + timedelta(days=7)
    again = run_again(world, room, closes_at=later.isoformat())
    assert again.study.closes_at == later


@pytest.mark.parametrize("time", ["2027-03-01T18:00:00", "2027-03-01", "18:00:00", '"Monday"', "5"])
def test_a_closing_time_that_could_mean_several_moments_is_refused(time):
    with pytest.raises(StudyError, match="offset from UTC"):
        read_study(f"closes_at = {time}")
    with pytest.raises(Refusal, match="offset from UTC"):
        RoomForm(copy="CDFHJ", settings={"closes_at": time}).changes_to(Study())


@pytest.mark.parametrize(("own", "contact"), [(None, "helpline"), ("Ring 12345.", "Ring 12345.")])
def test_the_help_says_whom_to_contact_and_the_alert_shows_on_every_page(world, own, contact):
    room, _ = open_homework(world, help_text=own), world.open_room()
    with pytest.raises(Refusal, match=f"Nobody is reading along.*{contact}"):
        world.join(room).ready().say("I want to kill myself")
    (waiting,) = world.writer.read(room_list.unwatched_with_alerts)
    assert (waiting["code"], waiting["alerts"]) == (room.code, 1)


def test_pupils_judge_only_approved_chats_and_with_their_redactions(world):
    lesson, people = world.playing(4, PEOPLE)
    games = sorted({each.view["game"] for each in people})
    for game in games:
        judge, witness = by_role([each for each in people if each.view["game"] == game])
        judge.say("hello")
        witness.say(f"Robin here in game {games.index(game)}")
        judge.judge()
    room = open_homework(world, chats_from=lesson.code)
    assert "checked" in summary.summary(room)["problem"]
    assert talk_and_rate(world, room).view["completion"]["code"]

    redacting.redact(lesson, games[1], "Robin", "NAME")
    lesson.services.store.commit([changes.edit(GameRow, games[1], checked=True)])
    pupil = talk_and_rate(world, room)
    assert (pupil.phase, pupil.words[-1].lower()) == ("verdict", "<name> here in game 1")
    assert pupil.judge("human").view["reveal"]["correct"]
    (work,) = receipts.check(room, pupil.ready().view["completion"]["code"])
    assert (work["messages"], work["verdicts"]) == (1, 1)
    (row,) = (each for each in world.table("verdicts") if each["room"] == room.code)
    assert (row["judge_kind"], row["source_game_id"]) == ("reader", games[1])


def test_nobody_judges_their_own_chat_if_their_browser_shows_who_they_were(world):
    lesson, people = world.playing(2, PEOPLE)
    judge, witness = by_role(people)
    judge.say("hello")
    witness.say("hi")
    lesson.services.store.commit([changes.edit(GameRow, judge.judge().view["game"], checked=True)])
    room = open_homework(world, chats_from=lesson.code)
    stranger = talk_and_rate(world, room, "no such token")
    assert stranger.phase == "verdict"
    assert talk_and_rate(world, room, stranger.token).phase == "verdict"
    for each in people:
        assert talk_and_rate(world, room, stranger.token, each.token).phase == "done"


@pytest.mark.parametrize("saved", [str, lambda x: "\ufeff" + x.replace("\n", "\r\n"), curly])
def test_homework_that_is_run_again_has_only_the_chats_that_are_chosen_anew(world, saved):
    old, new = world.open_room(), world.open_room()
    form = RoomForm(preset="homework", settings={"chats_from": old.code})
    first = world.rooms.get(world.rooms.create(saved(form.study_text(world.permissions))))
    plain = run_again(world, first)
    assert (plain.study.transcripts, plain.study.games_per_player) == (None, 1)
    for room in (first, plain):
        again = run_again(world, room, chats_from=new.code)
        assert (again.study.transcripts.rooms, again.study.games_per_player) == ([new.code], 4)
    for room in (plain, again):
        assert read_study(world.writer.read(partial(study_text, code=room.code))) == room.study
    with pytest.raises(StudyError, match="needs format"):
        run_again(world, old, chats_from=new.code)
