"""How much work a commit can wait behind, counted in SQLite's steps and never in seconds."""

import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from arena.cli import arena
from arena.features.online_study import overview, payments
from arena.features.vote import starting
from arena.rooms import admission, control, matchmaking, services, upkeep, withdrawal
from arena.store import changes, rooms, sqlite
from arena.store.backup import back_up
from arena.store.database import open_for_server, snapshot
from arena.store.erasure import scrub
from arena.store.erasure.room import begin_deleting, delete_part
from arena.store.erasure.words import begin_erasing_words
from arena.store.tables import SettingRow
from arena.store.writer import Writer
from tests.support import large_study
from tests.support.chatter import query
from tests.support.contents import run_sql
from tests.support.large_study import ROOM
from tests.support.online import QUEUE, found_in, pair
from tests.support.refusals import refused
from tests.support.studies import ELIZA, PEOPLE
from tests.support.world import World

SMALL, LARGE = 40, 240

pytestmark = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


@pytest.fixture(scope="module")
def studies(tmp_path_factory, empty_database):
    paths = {games: tmp_path_factory.mktemp("study") / "arena.db" for games in (SMALL, LARGE)}
    for games, path in paths.items():
        large_study.build(shutil.copy(empty_database, path), games)
    return paths


@pytest.fixture
def stored(studies, location):
    """Makes a world that holds a study of that many games, and reads apart as a server does."""
    worlds = []

    def make(games):
        folder = location.parent / str(games)
        folder.mkdir()
        worlds.append(world := World(shutil.copy(studies[games], folder / "arena.db")))
        world.writer.reader = Writer(sqlite.engine(world.path).connect(), lambda work: work())
        return world

    yield make
    for world in worlds:
        world.writer.close()


def steps_of(writer, action):
    """For each piece of work that this writer's thread is given."""
    steps = []

    def step():
        steps[-1] += 1

    def offload(work):
        steps.append(0)
        return work()

    before, writer._offload = writer._offload, offload
    sqlite.driver(writer._connection).set_progress_handler(step, 1)
    action()
    sqlite.driver(writer._connection).set_progress_handler(None, 1)
    writer._offload = before
    return steps


def browse(world):
    room = world.rooms.get(ROOM)
    assert overview.overview(room)["funnel"][0]["players"] > 0
    assert payments.payment_list(room).count("\n") > 20
    assert admission.find_player(room, "nobody's token") is None


def delete(world):
    world.rooms.delete(ROOM)


def withdraw_a_remembered_line(world):
    run_sql(world.path, "INSERT INTO line SELECT game_id, n, rowid FROM message WHERE n = 0")
    room = world.rooms.get(ROOM)
    (first,) = query(world.path, "SELECT min(player_id) FROM seat WHERE seat = 0")
    withdrawal._erase(room, first, [])


@pytest.mark.parametrize("action", [browse, delete, withdraw_a_remembered_line])
def test_a_larger_room_holds_up_the_commits_no_longer(stored, monkeypatch, action):
    monkeypatch.setattr("arena.store.erasure.room.PART", 10)
    small, large = (
        max(steps_of(world.writer, lambda world=world: action(world)))
        for world in map(stored, (SMALL, LARGE))
    )
    assert large < 1.3 * small


def test_the_payment_list_grows_no_faster_than_the_room(stored, monkeypatch):
    def steps(world):
        room = world.rooms.get(ROOM)
        return sum(steps_of(world.writer.reader, lambda: payments.payment_list(room)))

    monkeypatch.setattr(payments, "PAGE", 3)
    small, large = map(steps, map(stored, (SMALL, LARGE)))
    assert large < 1.1 * small * LARGE / SMALL


def test_a_room_whose_deletion_was_cut_short_is_gone_and_a_restart_finishes_it(stored, tmp_path):
    world = stored(LARGE)
    world.writer.transact(lambda db: (begin_deleting(db, ROOM), delete_part(db)))
    back_up(world.path, tmp_path / "backup.db")
    holding = found_in(tmp_path, "just a feeling")
    assert ("arena.db" in holding, "backup.db" in holding) == (True, False)
    assert world.table("games") == []
    world.crash_and_restart()
    with refused("unknown_room"):
        world.rooms.get(ROOM)
    world.wait(2)
    assert found_in(tmp_path, "just a feeling") == []
    assert ROOM in (world.path.parent / "erased-from-arena.db.txt").read_text()


@pytest.mark.parametrize("finisher", ["the server", "its opening"])
def test_a_rooms_words_go_in_parts_and_what_was_cut_short_is_finished(stored, tmp_path, finisher):
    world = stored(LARGE)
    before = len(world.table("verdicts"))
    world.writer.transact(lambda db: begin_erasing_words(db, ROOM, large_study.NOON))
    back_up(world.path, tmp_path / "backup.db")
    holding = found_in(tmp_path, "just a feeling")
    assert ("arena.db" in holding, "backup.db" in holding) == (True, False)
    world.crash_and_restart()
    if finisher == "its opening":
        world.rooms.get(ROOM)
        assert query(world.path, "SELECT text FROM message WHERE text <> ''") == []
    world.wait(2)
    assert found_in(tmp_path, "just a feeling") == []
    assert query(world.path, "SELECT answers FROM answer WHERE answers LIKE '%more%'") == []
    assert len(world.table("verdicts")) == before


def test_a_room_whose_words_are_half_erased_is_not_exported(stored, tmp_path):
    world = stored(LARGE)
    world.writer.transact(lambda db: begin_erasing_words(db, ROOM, large_study.NOON))
    result = CliRunner().invoke(arena, ["export", str(tmp_path / "data"), "--db", str(world.path)])
    assert found_in(tmp_path / "data", "just a feeling") == []
    assert (result.exit_code, f"room {ROOM} are still being erased" in result.output) == (1, True)


def test_other_rooms_can_open_while_one_waits_for_its_words_to_be_erased(stored, monkeypatch):
    world, locked = stored(LARGE), []
    world.writer.transact(lambda db: begin_erasing_words(db, ROOM, large_study.NOON))
    monkeypatch.setattr(
        "arena.store.erasure.words.erase_readers_quotes",
        lambda *_: locked.append(world.rooms._lock._is_owned()),
    )
    world.rooms.get(ROOM)
    assert locked == [False, False]


def test_a_chats_readers_cost_its_erasure_no_further_query(world):
    def statements(heads):
        room, people = world.playing(heads, ELIZA)
        game = people[0].say("hello").view["game"]
        for each in people:
            each.judge()
        starting.start(room, game)
        for each in people:
            each.judge(reason="a hunch")
        run = []
        sqlite.driver(world.connection).set_trace_callback(run.append)
        people[0].leave().withdraw()
        return sum(each.startswith("SELECT") for each in run)

    assert statements(12) <= statements(3)


def test_other_rooms_get_their_turns_while_a_whole_room_is_told_something(world, monkeypatch):
    room = world.open_room(ELIZA)
    people, frames = world.gather(room, 12), [0]
    for each in people:
        monkeypatch.setattr(each, "send", lambda _frame: frames.append(frames.pop() + 1))
    monkeypatch.setattr(services, "AT_A_TIME", 3)
    monkeypatch.setattr(services, "time", SimpleNamespace(sleep=lambda _: frames.append(0)))
    matchmaking.start_round(room)
    control.set_paused(room, paused=True)
    for _ in ("chats", "verdicts"):
        control.end_round(room)
    control.reveal(room)
    assert (sum(frames) >= 5 * 12, max(frames)) == (True, 3)


def forget_beside_server(world, monkeypatch, *options, pause):
    monkeypatch.setattr("arena.cli.forget._is_served", lambda *_: True)
    monkeypatch.setattr("arena.cli.forget.time", SimpleNamespace(sleep=pause))
    return CliRunner().invoke(arena, ["forget", *options, "--db", str(world.path)])


def test_forget_leaves_the_long_work_to_a_running_server(stored, tmp_path, monkeypatch):
    world = stored(LARGE)
    monkeypatch.setattr("arena.store.erasure.scrub.scrub", None)
    result = forget_beside_server(world, monkeypatch, "--room", ROOM, pause=world.wait)
    assert (result.exit_code, "180 players, 240 games" in result.output) == (0, True)
    assert found_in(tmp_path, "just a feeling") == []


@pytest.mark.parametrize("quick_bytes", [0, 10**9], ids=["large", "small"])
def test_forget_succeeds_during_a_long_export_and_the_server_clears_up_after_it(
    world, tmp_path, monkeypatch, quick_bytes
):
    monkeypatch.setattr("arena.store.erasure.scrub.QUICK_BYTES", quick_bytes)
    judge, _ = pair(world, world.open_room(PEOPLE, **QUEUE))
    judge.say("quokka").judge().ready()
    with snapshot(world.path):
        result = forget_beside_server(world, monkeypatch, "--player", judge.id, pause=world.wait)
        assert (result.exit_code, "Make that export again" in result.stdout) == (0, True)
        assert found_in(tmp_path, "quokka")
    world.wait(6)
    assert found_in(tmp_path, "quokka") == []


def test_forget_fails_if_the_rewriting_does_once_the_export_is_over(world, monkeypatch):
    judge, _ = pair(world, world.open_room(PEOPLE, **QUEUE))
    judge.say("quokka").judge().ready()
    with ExitStack() as export:
        export.enter_context(snapshot(world.path))

        def pause(seconds):
            world.wait(seconds)
            if world.writer.read(scrub.due) == scrub.HELD_UP:
                export.close()
                monkeypatch.setattr(scrub, "_rewrite_sqlite", lambda db: db.execute("VACUUM none"))

        result = forget_beside_server(world, monkeypatch, "--player", judge.id, pause=pause)
    assert (result.exit_code, "See the server's log" in result.stderr) == (1, True)


def test_clearing_the_files_gives_way_to_another_programs_write(world):
    world.writer.transact(scrub.note_due)
    with closing(sqlite3.connect(world.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert world.writer.alone(lambda db: scrub.scrub(db, 0)) is False
    assert world.writer.problem is None


def test_forget_fails_if_the_server_does_nothing(world, monkeypatch):
    judge, _ = pair(world, world.open_room(PEOPLE, **QUEUE))
    judge.say("quokka").judge().ready()
    result = forget_beside_server(world, monkeypatch, "--player", judge.id, pause=lambda _: None)
    assert (result.exit_code, "See the server's log" in result.stderr) == (1, True)


ENDINGS = {
    "no game": lambda world, playing: (playing.judge(), world.wait(4)),
    "overdue": lambda world, _: world.wait(30),
    "stop": lambda world, _: world.rooms.stop(),
    "crash": lambda world, _: world.crash_and_restart(reconnect=False),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_large_file_loses_the_words_at_once_and_is_rewritten_later(
    world, tmp_path, monkeypatch, ending
):
    monkeypatch.setattr("arena.store.erasure.scrub.QUICK_BYTES", 0)
    monkeypatch.setattr(upkeep, "LONGEST_PUT_OFF_MS", 30_000)
    _, (playing,) = world.playing(1, ELIZA, chat_seconds=600)
    judge, _ = pair(world, world.open_room(PEOPLE, **QUEUE))
    statements = []
    sqlite.driver(world.connection).set_trace_callback(statements.append)
    judge.say("quokka").judge().ready().withdraw()
    assert found_in(tmp_path, "quokka") == []
    playing.say("hello")
    world.wait(10)
    assert "VACUUM" not in statements
    ENDINGS[ending](world, playing)
    assert statements.count("VACUUM") == 1


def test_an_export_is_never_waited_for_with_the_lock_held(world):
    judge, _ = pair(world, world.open_room(PEOPLE, **QUEUE))
    judge.say("quokka").judge().ready()
    statements = []
    sqlite.driver(world.connection).set_trace_callback(statements.append)
    with snapshot(world.path):
        judge.withdraw()
    before = statements[statements.index("PRAGMA wal_checkpoint(TRUNCATE)") - 1]
    assert before == "PRAGMA busy_timeout=0"


def test_a_commit_passes_the_reads_that_wait_and_any_read_apart(location, empty_database):
    shutil.copy(empty_database, location)
    began, may_end = threading.Semaphore(0), threading.Event()

    def slow(db):
        began.release()
        may_end.wait()
        return rooms.settings(db)

    writer = open_for_server(location, lambda work: work(), lambda work: work(), threading.Event)
    with closing(writer), ThreadPoolExecutor(2) as pool, writer._turn:
        reads = [pool.submit(writer.read, rooms.settings), pool.submit(writer.read_apart, slow)]
        began.acquire()
        writer.commit([changes.add(SettingRow(name="a", value="b"))])
        assert not any(each.done() for each in reads)
        may_end.set()
    assert [each.result() for each in reads] == [{"a": "b"}] * 2
