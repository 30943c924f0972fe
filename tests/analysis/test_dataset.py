import csv
import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from analysis import AnalysisError, write_dataset
from analysis.schema import TABLES

HEADERS = {name: ",".join(table.names) for name, table in TABLES.items()}


def tables(**given):
    return {name: iter(given.get(name, ())) for name in HEADERS}


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def jsonl_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_no_rows_still_gives_every_file_and_header(tmp_path):
    folder = tmp_path / "new" / "export"
    assert write_dataset(folder, tables()) == dict.fromkeys(HEADERS, 0)
    assert contents(folder) == {
        **{f"{name}.csv": f"{header}\r\n".encode() for name, header in HEADERS.items()},
        **{f"{name}.jsonl": b"" for name in HEADERS},
    }


def test_values_keep_their_types_in_schema_order(tmp_path):
    trace = [{"label": "keyword", "detail": "I’m"}]
    rows = [{"trace": trace, "flagged": True, "n": 1}, {"flagged": False, "at_ms": 0}]
    assert write_dataset(tmp_path, tables(messages=rows))["messages"] == 2

    bot, person = csv_rows(tmp_path / "messages.csv")
    assert (bot["n"], bot["flagged"], json.loads(bot["trace"])) == ("1", "true", trace)
    assert (person["at_ms"], person["flagged"], person["trace"]) == ("0", "false", "")
    bot, person = jsonl_rows(tmp_path / "messages.jsonl")
    assert ",".join(bot) == HEADERS["messages"]
    assert (bot["n"], bot["flagged"], bot["trace"], person["trace"]) == (1, True, trace, None)


@settings(max_examples=25)
@given(st.lists(st.text(), max_size=5))
@example(["👩‍🔬 “I’m”", "a\rb", "a\nb", "a\r\nb", "a\u2028b\u2029c\x85d\x0be\x1cf", '"', " x "])
@example(["=2+2", "NA", "null", "007", "12e45678", "\ufeff", "\\u2028", "a,b"])
def test_any_text_survives_both_files(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("export")
    write_dataset(folder, tables(messages=[{"text": text} for text in texts]))
    assert [row["text"] for row in csv_rows(folder / "messages.csv")] == texts
    assert [row["text"] for row in jsonl_rows(folder / "messages.jsonl")] == texts


@pytest.fixture
def earlier(tmp_path):
    write_dataset(tmp_path, tables(games=[{"game_id": "g_old"}], players=[{"name": "Old"}]))
    (tmp_path / "notes.txt").write_text("mine")
    return contents(tmp_path)


def test_a_new_export_replaces_only_its_own_files(tmp_path, earlier):
    write_dataset(tmp_path, tables(players=[{"name": "New"}]))
    assert contents(tmp_path).keys() == earlier.keys()
    assert [row["name"] for row in csv_rows(tmp_path / "players.csv")] == ["New"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_failure_while_reading_keeps_the_earlier_export(tmp_path, earlier, failure):
    def players():
        yield {"name": "New"}
        raise failure

    with pytest.raises(failure):
        write_dataset(tmp_path, tables(players=players()))
    assert contents(tmp_path) == earlier


def test_a_file_held_open_keeps_the_whole_earlier_export(tmp_path, earlier, monkeypatch):
    replace = Path.replace

    def refuse_as_windows_does(path, target):
        if path == tmp_path / "verdicts.csv":
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with pytest.raises(AnalysisError, match=r"in use.*close any program"):
        write_dataset(tmp_path, tables())
    assert contents(tmp_path) == earlier


def test_a_folder_in_a_files_place_is_not_touched(tmp_path):
    (tmp_path / "verdicts.csv").mkdir()
    with pytest.raises(AnalysisError, match="Cannot write"):
        write_dataset(tmp_path, tables())
    assert contents(tmp_path) == {"verdicts.csv": False}


def test_a_file_in_the_folders_place_is_a_clear_error(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(AnalysisError, match=r"Cannot write to the folder .*taken"):
        write_dataset(tmp_path / "taken", tables())
    assert contents(tmp_path) == {"taken": b"mine"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (tables(players=[{}, {"nmae": "x"}]), "Row 2 of players has an unknown column: nmae"),
        (tables(players=[{"name": "\ud800"}]), "Row 1 of players cannot be written"),
        (tables(players=[{"name": float("nan")}]), "Row 1 of players cannot be written"),
        ({"votes": []}, "but got: votes"),
    ],
)
def test_nothing_is_dropped_in_silence(tmp_path, given, message):
    with pytest.raises(AnalysisError, match=message):
        write_dataset(tmp_path, given)
    assert contents(tmp_path) == {}
