import json
from collections import Counter

import pytest

from arena.features.console.summary import summary
from arena.features.transcripts import readings
from arena.rooms import control, matchmaking
from arena.store import changes
from arena.store.erasure.player import forget_player
from arena.store.erasure.words import begin_erasing_words, erase_words
from arena.store.tables import RedactionRow
from arena.study.reader import StudyError
from tests.support.labs import import_into, lab_tables, run
from tests.support.screen import by_role
from tests.support.studies import ELIZA, PEOPLE

QUESTION, ANSWER = "where did you grow up?", "on a sheep farm near the coast"


def readers_room(world, *sources, **settings):
    return world.open_room(format="transcript", transcripts={"rooms": list(sources)}, **settings)


def source_room(world, **settings):
    return world.open_room(PEOPLE, matching="queue", consent={"text": "May we?"}, **settings)


def agreeing(world, room, publish="yes", external_id=None):
    return world.join(room, external_id).answer("consent", consent="yes", publish=publish)


def chat(people, question=QUESTION, answer=ANSWER):
    """Returns the witness."""
    interrogator, witness = by_role([person.ready() for person in people])
    interrogator.say(question)
    witness.say(answer)
    interrogator.judge()
    return witness


def read_rows(world):
    return [row for row in world.table("verdicts") if row["judge_kind"] == "reader"]


def test_a_reader_gets_the_whole_chat_and_is_scored_as_its_interrogator(world, tmp_path):
    source = import_into(world, tmp_path / "lab", lab_tables(1))
    reader = world.join(readers_room(world, source.lower())).ready()
    assert (reader.phase, reader.role, reader.view["reading"]) == ("verdict", "interrogator", True)
    assert reader.chats == {
        label: [
            {"mine": True, "text": "what did you eat on day 0?"},
            {"mine": False, "text": f"toast number 0 with jam {label}"},
        ]
        for label in "AB"
    }
    assert not any(word in json.dumps(reader.frames) for word in ("parrot", '"g0"', "machine"))
    reader.judge("B", 80)
    assert reader.view["reveal"] == {
        "correct": True,
        "witnesses": {
            "A": {"kind": "machine", "name": "parrot"},
            "B": {"kind": "human", "name": "human"},
        },
    }
    (row,) = read_rows(world)
    expected = {"format": "transcript", "source_game_id": "g0", "source_format": "three-party"}
    expected |= {"witness": "parrot", "judged_human": False, "excluded": False}
    assert row | expected == row
    assert {each["game_id"] for each in world.table("messages")} == {"g0"}
    assert reader.ready().view["exit"] == "completed"


def test_whole_chats_that_count_are_covered_evenly_and_never_twice(world, tmp_path):
    tables = lab_tables(8)
    tables["verdicts"][0]["excluded"] = True
    tables["messages"][5]["text"] = ""
    tables["messages"][9]["n"] = 3
    del tables["messages"][14:16]
    room = readers_room(world, import_into(world, tmp_path / "lab", tables), games_per_player=5)
    readers = [world.join(room) for _ in range(3)]
    for _ in range(4):
        for reader in readers:
            reader.ready()
        for reader in readers:
            reader.judge("A")
    read = Counter((row["judge_id"], row["source_game_id"]) for row in read_rows(world))
    assert read == {(x.id, f"g{n}"): 1 for x in readers for n in range(4, 8)}
    assert readers[0].ready().view["exit"] == "no_partner"
    world.join(room).ready()
    world.wait(301)
    for _ in range(4):
        world.join(room).ready().judge("A")
    judged = (row["source_game_id"] for row in read_rows(world) if row["confidence"])
    assert set(Counter(judged).values()) == {4}


def test_only_what_may_be_published_is_read(world):
    source = source_room(world, games_per_player=2, filters=False)
    room = readers_room(world, source.code, games_per_player=9)
    assert "no chat to read" in summary(room)["problem"]
    ann, bob = agreeing(world, source, external_id="ann"), agreeing(world, source, "no")
    chat([ann, bob], "my aunt keeps seven llamas", "my aunt keeps seven llamas too")
    repeated = "someone said my aunt keeps seven llamas"
    chat([ann, agreeing(world, source)], repeated, repeated)
    eve = agreeing(world, source, external_id="eve")
    witness = chat([eve, agreeing(world, source)], answer="Tom here, mail tom@example.org")
    span = {"part": "message", "n": 1, "start": 0, "stop": 3, "label": "NAME"}
    redaction = RedactionRow(room=source.code, game_id=witness.view["game"], **span)
    assert summary(room)["problem"] is None

    reader = world.join(room).ready()
    world.writer.commit([changes.add(redaction)])
    world.wait(2)
    assert reader.texts == [QUESTION, "<NAME> here, mail ***"]
    assert reader.judge("human").view["reveal"]["correct"]
    assert reader.ready().view["exit"] == "no_partner"
    assert world.join(room, "eve").ready().view["exit"] == "no_partner"


@pytest.mark.parametrize("how", ["withdraw", "forget", "delete the room", "erase its words"])
def test_a_withdrawal_reaches_the_readers(world, how):
    source = source_room(world)
    witness = chat([agreeing(world, source), agreeing(world, source)]).ready()
    room = readers_room(world, source.code)
    quoting = world.join(room).ready().judge("human", reason=f"they said '{ANSWER}'")
    world.join(room).ready().judge("human", reason="a hunch")
    reading = world.join(room).ready()
    if how == "withdraw":
        witness.withdraw()
    else:
        player_id = witness.id
        if how == "forget":
            world.writer.transact(lambda db: forget_player(db, source.code, player_id))
        elif how == "erase its words":
            world.writer.transact(lambda db: erase_words(db, source.code, "9999"))
        else:
            world.rooms.delete(source.code)
        world.wait(2)
    assert (quoting.texts, reading.texts, reading.view["stepped_out"]) == ([], [], "host")
    assert world.join(room).ready().view["exit"] == "no_partner"
    rows = {(row["reason"], row["excluded"]) for row in read_rows(world)}
    excluded = how in ("withdraw", "forget")
    assert rows == {("", excluded), ("a hunch", excluded), (None, True)}


def test_no_chat_is_read_from_a_room_whose_words_are_half_erased(world, monkeypatch):
    monkeypatch.setattr("arena.store.erasure.words.PART", 1)
    source = source_room(world)
    for _ in range(2):
        chat([agreeing(world, source), agreeing(world, source)])
        world.wait(0.1)
    room = readers_room(world, source.code)
    readers = [world.join(room).ready() for _ in range(2)]
    world.writer.transact(lambda db: begin_erasing_words(db, source.code, "9999"))
    room.refresh()
    readers.append(world.join(room).ready())
    world.wait(4)
    assert [each.texts for each in readers] == [[], [], []]
    assert readers[2].view["exit"] == "no_partner"


def test_a_chat_that_is_withdrawn_while_it_is_being_dealt_reaches_nobody(world):
    source = source_room(world)
    witness_id = chat([agreeing(world, source), agreeing(world, source)]).id
    room = readers_room(world, source.code)

    def read_then_forget(query):
        found = world.writer.read(query)
        world.writer.transact(lambda db: forget_player(db, source.code, witness_id))
        return found

    room.services.store.read_apart = read_then_forget
    reader = world.join(room).ready()
    assert (reader.view["exit"], ANSWER in json.dumps(reader.frames)) == ("no_partner", False)


def test_a_reading_outlasts_a_restart(world, tmp_path):
    room = readers_room(world, import_into(world, tmp_path / "lab", lab_tables(1)))
    reader = world.join(room).ready()
    before = reader.chats
    world.crash_and_restart()
    assert reader.connect().chats == before
    assert reader.judge("A").view["reveal"]["correct"] is False


@pytest.mark.parametrize("format", ["mutual", "disclosed"])
def test_a_room_of_another_format_can_read_one_of_its_own_chats(world, format):
    room, (first,) = world.playing(1, ELIZA, format=format, verdict_seconds=5)
    world.wait(30)
    first.say(QUESTION)
    world.wait(200)
    found = readings.read_chat(room, first.view["game"])
    reader = world.join(room).ready()
    with matchmaking.claim_waiting(room):
        readings.begin_readings(room, [(reader.id, found)])
    assert reader.messages == first.messages
    reader.judge("machine")
    control.reveal(room)
    assert reader.view["reveal"]["correct"]
    assert reader.view["form"] is None
    assert [(row["format"], row["witness"]) for row in read_rows(world)] == [
        ("transcript", "eliza")
    ]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"transcripts": {"rooms": ["CCCCC"]}}, "CCCCC, which is not on this server"),
        ({}, r"add \[transcripts\]"),
        ({"transcripts": {"rooms": ["CCCCC"]}, "matching": "rounds"}, "needs matching"),
        ({"transcripts": {"rooms": ["CCCCC"]}, "witnesses": ELIZA}, "Leave out"),
        ({"transcripts": {"rooms": ["CCCCC"]}, "format": "mutual"}, "needs format"),
    ],
)
def test_a_wrong_study_is_refused(world, settings, complaint):
    with pytest.raises(StudyError, match=complaint):
        world.open_room(**{"format": "transcript"} | settings)


def test_a_study_of_readers_can_be_checked_and_simulated(world, tmp_path):
    source = import_into(world, tmp_path / "lab", lab_tables())
    study = tmp_path / "readers.toml"
    study.write_text(f'format = "transcript"\n[transcripts]\nrooms = ["{source}"]\n')
    assert f"They read 1 game from {source}" in run("study", "check", study).stdout
    run("simulate", study, "--players", 3, "--db", world.path)
    assert len(read_rows(world)) == 3
