import threading
from contextlib import closing
from operator import call

import pytest

from arena.features.console import summary
from arena.store import changes, writer
from arena.store.database import open_for_server
from arena.store.errors import StoreError, Unavailable
from arena.store.location import database_path
from arena.store.tables import MessageRow, SettingRow
from bots.eliza import Eliza
from tests.support.contents import run_sql
from tests.support.studies import ELIZA
from tests.support.world import World


def test_a_disk_with_room_for_small_writes_only_is_told_once(tmp_path, caplog):
    world = World(tmp_path / "arena.db")
    room, _ = world.playing(1, ELIZA)
    world.connection.connection.execute("PRAGMA max_page_count = 1")
    for _ in range(5):
        with pytest.raises(Unavailable):
            world.writer.commit([changes.add(SettingRow(name="large", value="x" * 20_000))])
        world.wait(10)
        assert "its disk is full" in summary.summary(room)["problem"]
    world.connection.connection.execute("PRAGMA max_page_count = 100000")
    world.wait(5)
    assert summary.summary(room)["problem"] is None
    assert [record.levelname for record in caplog.records] == ["ERROR", "WARNING"]
    world.writer.close()


def test_a_database_that_does_not_answer_is_a_problem(world, monkeypatch):
    monkeypatch.setattr(writer, "STALLED_SECONDS", -1)
    assert "not answering" in world.writer.read(lambda _: world.writer.problem)
    assert world.writer.problem is None


@pytest.mark.slow
def test_a_readers_connection_that_was_cut_while_idle_is_no_outage(postgres, caplog):
    location = database_path(postgres.new_database())

    def backend(db):
        return db.exec_driver_sql("SELECT pg_backend_pid()").scalar()

    with closing(open_for_server(location, call, call, threading.Event)) as store:
        cut = store.read_apart(backend)
        run_sql(location, f"SELECT pg_terminate_backend({cut}, 5000)")
        assert store.read_apart(backend) == store.read(backend)
        assert store.read_apart(backend) not in (cut, store.read(backend))
    assert caplog.messages == []


def test_one_bad_write_is_no_outage_and_its_error_does_not_quote_it(world):
    with pytest.raises(StoreError) as failure:
        world.writer.commit([changes.add(MessageRow(game_id="g", n=0, text="a secret"))])
    assert "secret" not in str(failure.value)
    assert world.writer.problem is None


def test_a_bots_reply_that_waits_for_the_disk_is_thought_once(world, monkeypatch):
    heard, reply = [], Eliza.reply
    monkeypatch.setattr(Eliza, "reply", lambda bot, text: heard.append(text) or reply(bot, text))
    _, (judge,) = world.playing(1, ELIZA)
    monkeypatch.setattr(world, "wait", lambda *_: None)
    judge.say("hello")
    world.set_disk_working(False)
    world.clock.advance(5000)
    assert judge.texts == ["hello"]
    world.set_disk_working(True)
    world.clock.advance(2000)
    assert (len(judge.texts), heard) == (2, ["hello"])
