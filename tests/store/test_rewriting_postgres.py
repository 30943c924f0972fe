import psycopg
import pytest
from click.testing import CliRunner

from arena.cli import arena, forget
from arena.store.location import database_path
from tests.support.contents import run_sql
from tests.support.online import QUEUE, pair
from tests.support.postgres import PASSWORD
from tests.support.studies import ELIZA, PEOPLE
from tests.support.world import World

pytestmark = pytest.mark.slow


@pytest.fixture
def url(postgres, tmp_path, monkeypatch):
    """Of a database whose owner is no superuser, as in the docs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    owner = f"owner_{abs(hash(tmp_path))}"
    secret = PASSWORD.replace("%", "%%")
    run_sql(database_path(postgres.url()), f"CREATE USER {owner} PASSWORD '{secret}'")
    return postgres.new_database(f"OWNER {owner}").replace("//arena:", f"//{owner}:")


@pytest.fixture
def person(url, postgres):
    world = World(database_path(url))
    room = world.open_room(PEOPLE, **QUEUE)
    for name in ("quokka-id", "other"):
        judge, _ = pair(world, room, name, f"{name}-2")
        judge.say("quokka" if name == "other" else "hello").judge().ready()
    run_sql(world.path, "ANALYZE")
    assert {"message", "pg_statistic"} <= set(postgres.tables_holding(world.path, "quokka"))
    run_sql(world.path, "UPDATE player SET external_id = id WHERE left(external_id, 6) = 'quokka'")
    yield judge
    world.writer.close()


def run_forget(url, *options):
    return CliRunner().invoke(arena, ["forget", "--db", url, *options], catch_exceptions=False)


@pytest.mark.parametrize("way", ["--player", "--room", "withdrawal"])
def test_no_table_or_statistic_keeps_the_words(url, person, postgres, way):
    if way == "withdrawal":
        person.withdraw()
    else:
        result = run_forget(url, way, person.id if way == "--player" else person.code)
        assert (result.exit_code, "write-ahead log" in result.output) == (0, True)
    assert postgres.tables_holding(person.world.path, "quokka") == []


@pytest.mark.parametrize("way", ["--player", "withdrawal"])
def test_large_tables_are_rewritten_once_no_game_runs(url, person, postgres, monkeypatch, way):
    monkeypatch.setattr("arena.store.erasure.scrub.QUICK_BYTES", 0)
    world = person.world
    _, (playing,) = world.playing(1, ELIZA, chat_seconds=600)
    if way == "withdrawal":
        person.withdraw()
    else:
        result = run_forget(url, way, person.id)
        assert (result.exit_code, "within the hour" in result.output) == (0, True)
    world.wait(12)
    assert "message" in postgres.tables_holding(world.path, "quokka")
    playing.judge()
    world.wait(12)
    assert postgres.tables_holding(world.path, "quokka") == []


def test_an_older_reader_is_waited_for_and_the_server_finishes(url, person, postgres, monkeypatch):
    monkeypatch.setattr(forget, "ATTEMPTS", 1)
    with psycopg.connect(url) as reader:
        reader.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        result = run_forget(url, "--player", person.id)
        assert (result.exit_code, "old copies" in result.output) == (1, True)
    person.world.wait(12)
    assert postgres.tables_holding(person.world.path, "quokka") == []
