"""Redactions and tags: where they reach, what they store, and how they are erased."""

import json
import shutil

import pytest
from click.testing import CliRunner

from arena.cli import export, report
from arena.features.export.dataset import dataset
from arena.features.projector import picks, slides
from arena.features.vote import starting
from arena.store.backup import back_up, restore
from arena.store.database import migrate, snapshot
from tests.support.contents import all_rows
from tests.support.datasets import all_text, jsonl_rows
from tests.support.needs import ROOT
from tests.support.screen import by_role
from tests.support.studies import ELIZA, PEOPLE

CONSENT = {"consent": {"text": "May we?"}}
SURVEY = {"survey": {"questions": [{"id": "more", "text": "More?", "type": "text"}]}}


def agreeing(world, room, heads):
    people = [world.join(room) for _ in range(heads)]
    return [each.answer("consent", consent="yes", publish="yes").ready() for each in people]


def run(command, *arguments):
    result = CliRunner().invoke(command.command, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def release(world, tmp_path):
    def make(*options, name="public", db=world.path):
        run(export, tmp_path / name, "--release", "--db", db, *options)
        return tmp_path / name

    return make


def texts(chat):
    return [each["text"] for x in chat["conversations"] for each in x["messages"]]


@pytest.fixture
def two_people(world):
    """The judge names herself, and the witness picks the name up."""
    room = world.open_room(PEOPLE, matching="queue", games_per_player=1, **CONSENT, **SURVEY)
    judge, witness = by_role(agreeing(world, room, 2))
    game = judge.say("😀 my name is Zoë, and zoëtrope is a word").view["game"]
    witness.say("hi ZOE’s here")
    judge.judge("human", reason="nobody else calls me zoe")
    witness.answer("survey", more="say hello to Zoe")
    return room, game, judge, witness


def test_words_are_replaced_wherever_they_stand_whole_and_each_can_be_undone(
    world, host, two_people, release
):
    room, game, *_ = two_people
    (suggested,) = host.call(room, f"chats/{game}")["suggestions"]
    assert (suggested["words"], suggested["label"]) == ("Zoë", "NAME")
    host.redact(room, game, "zo", status=400)
    host.redact(room, game, "zoe", "SECRET", status=400)
    host.redact(room, game, "zoe")
    chat = host.redact(room, game, " Zoë, ")
    assert texts(chat) == ["😀 my name is <NAME>, and zoëtrope is a word", "hi <NAME>'s here"]
    assert (chat["reason"], chat["answers"], chat["suggestions"], len(chat["redactions"])) == (
        "nobody else calls me <NAME>",
        [{"question": "More?", "text": "say hello to <NAME>"}],
        [],
        4,
    )
    published = all_text(release()).lower().replace("zoëtrope", "")
    assert ("zoe" in published, "zoë" in published, "hello to <name>" in published) == (0, 0, 1)
    assert "Zoë" in world.table("messages")[0]["text"]

    undone = host.call(room, f"chats/{game}/undo", {"redaction": chat["redactions"][1]["id"]})
    assert texts(undone) == [texts(chat)[0], "hi ZOE's here"]


def test_words_replaced_in_one_chat_are_only_suggested_in_another(world, host):
    room, people = world.playing(2, ELIZA)
    one, other = (each.say("good old quillon").judge().view["game"] for each in people)
    host.redact(room, one, "quillon", "PLACE")
    chat = host.call(room, f"chats/{other}")
    assert texts(chat)[0] == "good old quillon"
    assert [(x["words"], x["label"]) for x in chat["suggestions"]] == [("quillon", "PLACE")]


def test_a_withdrawal_takes_its_own_decisions_and_tags_and_uncovers_nothing(
    world, host, two_people
):
    room, game, judge, _ = two_people
    host.redact(room, game, "zoe")
    host.tag(room, game, "humour")
    judge.leave().withdraw()
    chat = host.call(room, f"chats/{game}")
    assert (texts(chat), chat["answers"][0]["text"]) == (
        ["", "hi <NAME>'s here"],
        "say hello to <NAME>",
    )
    rows = all_rows(world.path)
    assert (len(rows["redaction"]), rows["tag"]) == (2, [])


def test_no_decision_and_no_tag_holds_the_words(world, host, two_people):
    room, game, *_ = two_people
    host.tag(room, game, "teases Zoe")
    host.tag(room, game, "teases zoë")
    chat = host.redact(room, game, "zoe")
    assert [each["tag"] for each in chat["tags"]] == ["teases <NAME>"]
    host.tag(room, game, "ZOE again", status=400)
    host.redact(room, game, "name")
    assert len(host.tag(room, game, "teases <NAME>", coder="cd")["tags"]) == 2
    rows = all_rows(world.path)
    stored = str(rows["redaction"] + rows["tag"]).lower()
    assert not any(name in stored for name in ("zoe", "zoë"))


@pytest.mark.parametrize("bot", [{"eliza": {}}, {"echo": {"memory": "room"}}])
def test_a_redaction_reaches_echoes_and_traces_also_in_later_games(world, host, release, bot):
    room = world.open_room(bot, approve_lines=False, **CONSENT)
    (first,) = agreeing(world, room, 1)
    world.start_round(room)
    game = first.say("I am fond of St Quillon's Academy").view["game"]
    first.say("hello").say("tell me more").judge(reason="it said quillon")
    host.redact(room, game, "st quillon's academy", "SCHOOL")
    host.redact(room, game, "quillon", "SCHOOL")
    (second,) = agreeing(world, room, 1)
    world.start_round(room)
    for number in range(8):
        second.say(f"what are you fond of {number}")
    second.judge()
    echoes = [
        x for x in world.table("messages") if x["trace"] and "uillon" in x["shown_text"].lower()
    ]
    assert any((x["game_id"] == game) == ("eliza" in bot) for x in echoes)

    shown = [slides.transcript(room, x["game_id"]) for x in echoes]
    assert all(shown)
    for public in (all_text(release()), str([shown, picks.reasons(room), picks.chats(room)])):
        assert [x in public.lower() for x in ("quillon", "academy", "<school>")] == [0, 0, 1]


def test_a_votes_reasons_are_reviewed_and_lose_what_their_chat_loses(world, host, release):
    room = world.open_room(ELIZA, **CONSENT)
    people = agreeing(world, room, 3)
    world.start_round(room)
    games = [each.say("good old quillon").judge().view["game"] for each in people]
    starting.start(room, games[0])
    votes = [each.view["game"] for each in people]
    for each, reason in zip(people, ("", "no bot says Quillon", "that is Zebedee"), strict=True):
        each.judge(reason=reason)
    assert sorted(host.find(room)) == sorted(games + votes[1:])
    assert picks.reasons(room) == []

    host.redact(room, votes[2], "zebedee")
    host.redact(room, games[0], "quillon", "PLACE")
    for game in (*games, votes[2]):
        host.call(room, f"chats/{game}/check", {})
    assert host.call(room, "review").items() >= {"chats": 5, "checked": 4}.items()
    public = release()
    reasons = {row["reason"] for row in jsonl_rows(public / "verdicts.jsonl")}
    assert reasons == {"", "no bot says <PLACE>", "that is <NAME>"}
    assert "checked for personal details: 1 of 5." in (public / "README.md").read_text("utf-8")


def test_a_release_of_the_readers_room_alone_has_the_chats_redactions(
    world, host, two_people, release
):
    source, game, *_ = two_people
    choice = {"id": "pet", "text": "Which?", "choices": ["Zoe", "Rex"]}
    forms = CONSENT | {"survey": {"questions": [*SURVEY["survey"]["questions"], choice]}}
    reading = {"format": "transcript", "transcripts": {"rooms": [source.code]}}
    room = world.open_room(**reading, **forms, games_per_player=1)
    (reader,) = agreeing(world, room, 1)
    reader.judge(reason="he knew Zoe").answer("survey", more="ZOË was fun", pet="Zoe")
    host.redact(source, game, "zoe")
    public = release("--room", room.code)
    (row,) = jsonl_rows(public / "verdicts.jsonl")
    assert row["reason"] == "he knew <NAME>"
    answers = {x["question"]: x["answer"] for x in jsonl_rows(public / "answers.jsonl")}
    assert (answers["more"], answers["pet"]) == ("<NAME> was fun", "Zoe")


@pytest.mark.parametrize("publish", ["yes", "no"])
def test_a_chat_is_printable_only_if_both_agreed(world, host, publish):
    room = world.open_room(PEOPLE, matching="queue", **CONSENT)
    other = world.join(room).answer("consent", consent="yes", publish=publish).ready()
    judge, _ = by_role([other, *agreeing(world, room, 1)])
    game = judge.say("hello").judge().view["game"]
    assert host.call(room, f"chats/{game}")["printable"] is (publish == "yes")


def test_ids_outlast_a_backup_and_tags_go_along(world, host, two_people, release, tmp_path):
    room, game, judge, _ = two_people
    host.tag(room, game, "Small  Talk")
    first = release()
    assert "checked for personal details: 1 of 1." in (first / "README.md").read_text("utf-8")
    (before,) = jsonl_rows(first / "chats.jsonl")
    host.call(room, f"chats/{game}/check", {})
    host.redact(room, game, "zoe")

    back_up(world.path, tmp_path / "backup.db")
    restore(tmp_path / "backup.db", tmp_path / "restored.db")
    (tmp_path / "tags.csv").write_text(
        "game_id,kind,tag,coder\n"
        f"{before['game_id']},strategy,humour,cd\n{game},strategy,humour,cd\n"
        f"{game},reason,knows Zoe,\ng_unknown,reason,timing,cd\n"
    )
    later = release("--tags", tmp_path / "tags.csv", name="later", db=tmp_path / "restored.db")
    (chat,) = jsonl_rows(later / "chats.jsonl")
    ids = ("game_id", "room", "judge_id")
    assert [chat[x] for x in ids] == [before[x] for x in ids]
    assert (chat["checked"], chat["judged_human"], len(chat["transcript"])) == (True, True, 2)
    assert [tuple(each.values()) for each in chat["tags"]] == [
        (chat["judge_id"], "strategy", "small talk", "ab"),
        (None, "strategy", "humour", "cd"),
        (None, "reason", "knows <NAME>", None),
    ]
    run(export, tmp_path / "private", "--db", world.path)
    ((key,),) = all_rows(world.path)["release_key"]
    assert key not in all_text(later) + all_text(tmp_path / "private")
    assert not any(private in all_text(later) for private in (game, judge.id, room.code))


def test_the_report_has_two_coders_agreement_from_the_database_or_a_release(world, host, release):
    room, people = world.playing(4, ELIZA)
    games = [each.say("hello").judge().view["game"] for each in people]
    for game, one, other in zip(games, "xxyy", "xyyy", strict=True):
        host.tag(room, game, one)
        host.tag(room, game, other, coder="Cd" if game == games[0] else "cd")
    host.tag(room, games[0], "humour")
    host.tag(room, games[0], "humour", given=False)
    host.tag(room, games[0], "x", seat=1, status=400)
    for source in (["--db", world.path], [release()]):
        results = json.loads(run(report, "--json", *source).stdout)["formats"]["two-party"]
        (found,) = results["agreement"]
        assert (found["coders"], found["n"], found["kappa"]) == (["Cd", "ab"], 4, 0.5)
        assert results["tags"]["strategy"]["y"]["n"] == 3
    assert "kappa is 0.50" in " ".join(run(report, "--db", world.path).stdout.split())


def test_a_file_of_the_first_release_has_one_key_before_and_after_its_upgrade(tmp_path):
    shutil.unpack_archive(ROOT / "tests/promises/0001/stored.zip", tmp_path)

    def key():
        with snapshot(tmp_path / "backup.db") as connection:
            return dataset(connection, []).release_key()

    before = key()
    assert migrate(tmp_path / "backup.db")
    assert key() == before
