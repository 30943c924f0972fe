import pytest
from click.testing import CliRunner

from arena.cli import arena
from arena.store.errors import StoreError
from arena.store.location import database_path
from tests.support.programs import free_port


@pytest.mark.parametrize(
    ("given", "public", "password"),
    [
        ("postgresql:///arena", "postgresql:///arena", None),
        ("postgres://me:a%40b@db:5433/arena", "postgresql://me@db:5433/arena", "a@b"),
        ("postgresql+psycopg://me:a/b?c:#@[::1]:1,db/x", "postgresql://me@[::1]:1,db/x", "a/b?c:#"),
        (
            "postgresql://db/x?password=a%26&sslmode=require",
            "postgresql://db/x?sslmode=require",
            "a&",
        ),
    ],
)
def test_a_url_keeps_its_password_apart(given, public, password):
    location = database_path(given)
    assert (str(location), location.password) == (public, password)
    assert password is None or password not in repr(location)


@pytest.mark.parametrize(
    "given",
    [
        "postgresql://me:s3same@s3same@db/arena",
        "postgresql:/me:s3same@db/arena",
        "postgresql://me:s3same/arena",
        "postgresql://db/arena?sslpassword=s3same",
        "mysql://me:s3same@db/arena",
        "host=db password=s3same",
    ],
)
def test_a_mistake_is_refused_without_being_repeated(given):
    with pytest.raises(StoreError, match=r"postgresql://USER|service file") as refusal:
        database_path(given)
    assert "s3same" not in str(refusal.value)


@pytest.mark.parametrize(
    "command", ["migrate", "backup copy.db", "forget --room CDFHJ", "simulate quick --players 2"]
)
def test_a_database_that_is_down_is_named_without_its_password(command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PGPASSWORD", "")
    place = f"127.0.0.1:{free_port()}/arena"
    result = CliRunner().invoke(
        arena, [*command.split(), "--db", f"postgresql://me:s3same@{place}"]
    )
    assert result.exit_code == 1
    assert f"Cannot use postgresql://me@{place}" in result.output
    assert "s3same" not in result.output
    assert list(tmp_path.iterdir()) == []
