"""An export replaces all of an earlier one, or none of it, and nothing else."""

import os
from pathlib import Path

import pytest
from filelock import FileLock

from analysis import AnalysisError, write_dataset
from tests.support.datasets import ROOM, Sample, contents, csv_rows


def one_game():
    return Sample(old=True).game("old", None, "hi")


@pytest.fixture
def earlier(tmp_path):
    one_game().write(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    return contents(tmp_path)


def test_a_new_export_replaces_only_its_own_files(tmp_path, earlier):
    write_dataset(tmp_path, one_game().tables | {"players": [{"name": "New"}]})
    assert set(contents(tmp_path)) == {name for name in earlier if not name.startswith("studies")}
    assert [row["name"] for row in csv_rows(tmp_path / "players.csv")] == ["New"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failure_while_reading_keeps_the_earlier_export(tmp_path, earlier, failure):
    def players():
        yield {"name": "New"}
        raise failure

    with pytest.raises(failure):
        write_dataset(tmp_path, {"players": players()})
    assert contents(tmp_path) == earlier


def test_a_file_held_open_keeps_the_whole_earlier_export(tmp_path, earlier, monkeypatch):
    replace = Path.replace

    def refuse_as_windows_does(path, target):
        if path == tmp_path / "verdicts.csv":
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with pytest.raises(AnalysisError, match=r"in use.*close any program"):
        one_game().write(tmp_path)
    assert contents(tmp_path) == earlier


def test_a_folder_in_a_files_place_is_not_touched(tmp_path):
    (tmp_path / "verdicts.csv").mkdir()
    with pytest.raises(AnalysisError, match="Cannot write"):
        write_dataset(tmp_path, {})
    assert contents(tmp_path) == {"verdicts.csv": False}


def test_a_file_in_the_folders_place_is_a_clear_error(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(AnalysisError, match=r"Cannot write to the folder .*taken"):
        write_dataset(tmp_path / "taken", {})
    assert contents(tmp_path) == {"taken": b"mine"}


@pytest.mark.parametrize(
    "name",
    [
        *["README.md", "codebook.md", "datapackage.json", "dataset.xlsx", "verdicts.csv"],
        *["answers.jsonl", "studies/mine.toml", f"studies/{ROOM}/study.toml"],
    ],
)
@pytest.mark.parametrize("exported_before", [False, True])
def test_a_persons_own_file_is_never_replaced(tmp_path, name, exported_before):
    if exported_before:
        Sample().write(tmp_path)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(AnalysisError, match=f"would replace .*{Path(name).name}"):
        Sample().write(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["data/datapackage.json", "data-private-review.txt"])
def test_a_small_edit_to_a_list_is_kept(tmp_path, name):
    sample = Sample(ada=True).game("ada", None, "my name is Jo")
    sample.write(tmp_path / "data", release=True)
    edited = (tmp_path / name).read_bytes().replace(b"one message", b"x").replace(b"is Jo", b"is")
    (tmp_path / name).write_bytes(edited)
    before = contents(tmp_path)
    with pytest.raises(AnalysisError, match=f"would replace .*{Path(name).name}"):
        sample.write(tmp_path / "data", release=True)
    assert contents(tmp_path) == before


def test_a_file_saved_while_the_export_runs_is_kept(tmp_path, earlier):
    with pytest.raises(AnalysisError, match="would replace"):
        one_game().write(tmp_path, progress=lambda *_: (tmp_path / "games.csv").write_text("mine"))
    assert (tmp_path / "games.csv").read_text() == "mine"


@pytest.mark.parametrize("deleted", ["nothing", "*.csv", "*.jsonl"])
@pytest.mark.parametrize("releases", [(False, False), (False, True), (True, True)])
def test_games_may_be_added_but_not_lost(tmp_path, releases, deleted):
    first, then = releases
    folder = one_game().write(tmp_path / "data", release=first)
    one_game().game("old", None, "more").write(folder, release=first)
    for file in folder.glob(deleted):
        file.unlink()
    before = contents(tmp_path)
    with pytest.raises(AnalysisError, match=r"would lose 1 game.*only copy.*another folder"):
        one_game().write(folder, release=then)
    assert contents(tmp_path) == before


def test_a_release_is_not_lost_to_as_many_other_games(tmp_path):
    folder, other = one_game().write(tmp_path / "public", release=True), one_game()
    other.tables["messages"][0]["at_ms"] = 1234
    with pytest.raises(AnalysisError, match="would lose 1 game"):
        other.write(folder, release=True)


@pytest.mark.parametrize("release", [False, True])
def test_a_room_without_games_is_not_lost(tmp_path, release):
    folder = Sample(ada=True).write(tmp_path / "data", release=release)
    with pytest.raises(AnalysisError, match="would lose 1 room"):
        write_dataset(folder, {}, release=release)


def test_what_a_killed_export_left_goes_but_a_running_one_is_let_be(tmp_path):
    for name in ("killed", "running"):
        (tmp_path / f".partial-{name}" / "new").mkdir(parents=True)
        (tmp_path / f".partial-{name}" / "lock").touch()
    with FileLock(tmp_path / ".partial-running" / "lock"):
        write_dataset(tmp_path, {})
    assert [path.name for path in tmp_path.glob(".partial*")] == [".partial-running"]


def test_a_scripts_name_cannot_choose_its_place(tmp_path):
    names = ["../../../up.txt", "/etc/x", "C:\\a\\CON", "nul.txt", "Same", "same", "..", "é" * 300]
    files = {f"scripts/{name}": name.encode() for name in names}
    Sample().write(tmp_path / "data", files={ROOM: files})
    scripts = contents(tmp_path / "data" / "studies" / ROOM / "scripts")
    assert sorted(scripts.values()) == sorted(files.values())
    assert len({name.lower() for name in scripts} - {"nul.txt"}) == len(names)


def test_a_large_export_reaches_the_disk_bit_by_bit(tmp_path, monkeypatch):
    flushed, sample = [], Sample(ada=True).game("ada", "ada", "hello", "hi")
    monkeypatch.setattr("os.fsync", lambda file: flushed.append(os.fstat(file).st_ino))
    sample.write(tmp_path / "small")
    assert flushed == []
    monkeypatch.setattr("analysis.writing.dataset.ROWS_PER_FLUSH", 2)
    assert (sample.write(tmp_path / "large") / "messages.csv").stat().st_ino in flushed


def test_every_pass_over_the_rows_shows_its_progress(tmp_path):
    folder, told = tmp_path / "release", []
    sample = Sample(ada=True).game("ada", "ada", "hello", "hi")
    for _ in range(2):
        told.clear()
        sample.write(folder, release=True, withhold=["hi"], progress=lambda *x: told.append(x))
    steps = [step for step, table, rows in told if (table, rows) == ("messages", 2)]
    assert steps == [
        *("Reading", "Checking", "Writing", "Gathering", "Filling the sheet"),
        "Comparing the earlier",
    ]
    assert ("Writing", "chats", 1) in told
