"""What a release must not hold, in any of its files."""

import re
import tomllib

import pytest
import tomlkit

from analysis import write_dataset
from tests.support.datasets import FILES, ROOM, Sample, all_text, contents, jsonl_rows


def step(**data):
    return [{"kind": "room", "text": "Somebody said this.", "data": data}]


def released(sample, tmp_path, **options):
    return sample.write(tmp_path / "public", release=True, **options)


def texts(folder, table="messages", column="text"):
    return sorted(filter(None, (row[column] for row in jsonl_rows(folder / f"{table}.jsonl"))))


def test_no_id_name_code_or_clock_time_is_left(tmp_path):
    typed = f"I am recruit-ada-7 in {ROOM.lower()}, code C1ABCDEF"
    sample = Sample(ada=True, ben=True).game("ada", "ben", typed, "hello")
    sample.game("ada", None, "hi", ("hello", step(author="p_ben", line="g_old0.1")))
    private = all_text(sample.write(tmp_path / "public"))
    folder = released(sample, tmp_path)
    for secret in ("p_ada", "p_ben", "g_old", "recruit-", "Brave", "2025-03", ROOM, "C1ABC", "N2"):
        assert secret in private
        assert secret not in all_text(folder)

    messages = jsonl_rows(folder / "messages.jsonl")
    echo, source = sorted(
        (x for x in messages if x["text"] == "hello"), key=lambda x: not x["trace"]
    )
    assert echo["trace"] == step(author=source["sender_id"], line=f"{source['game_id']}.1")
    assert "I am [removed] in [removed], code [removed]" in texts(folder)


def test_text_goes_without_consent_and_its_row_stays(tmp_path, caplog):
    sample = Sample(yes=True, no=False, unasked=None)
    sample.game("yes", "no", "kept 1", "SECRET", reason="kept 2")
    sample.game("no", None, "SECRET", ("Why SECRET?", step(words="SECRET")), reason="SECRET")
    sample.game("unasked", None, "SECRET too", ("Go on", step(words="SECRET")), reason="SECRET")
    sample.game("yes", None, "kept 3", ("SECRET", step(author="p_no", line="g_old0.1")))
    sample.game("yes", None, "kept 4", "SECRET TOO!", "kept 5", ("kept 6", step(author="p_yes")))
    sample.answer("no", "comments", "SECRET").answer("yes", "comments", "kept 7")
    sample.answer("no", "understood", "4", form="before")
    folder = released(sample, tmp_path)

    assert "SECRET" not in all_text(folder)
    assert texts(folder) == ["kept 1", "kept 3", "kept 4", "kept 5", "kept 6"]
    assert texts(folder, "verdicts", "reason") == ["kept 2"]
    assert texts(folder, "answers", "answer") == ["4", "kept 7"]
    assert len(jsonl_rows(folder / "messages.jsonl")) == 12
    assert "1 of 3 players were never asked" in caplog.text
    assert "messages: 7, reasons: 2, answers: 1" in caplog.text
    assert "NOBODY" not in caplog.text


def test_a_study_that_never_asked_releases_no_text_and_says_so(tmp_path, caplog):
    folder = released(Sample(ada=None).game("ada", None, "hi", "hello"), tmp_path)
    assert texts(folder) == []
    assert "NOBODY CONSENTED" in caplog.text


def test_the_order_is_that_of_ids_drawn_afresh(tmp_path):
    sample = Sample(**{f"n{n}": True for n in range(30)})
    for n in range(30):
        sample.game(f"n{n}", None, f"{n:02}", "reply", reason=f"{n:02}")
    first, second = released(sample, tmp_path / "1"), released(sample, tmp_path / "2")
    reasons = [row["reason"] for row in jsonl_rows(first / "verdicts.jsonl")]
    assert reasons != sorted(reasons)
    for table, key in [("games", "game_id"), ("verdicts", "game_id"), ("players", "player_id")]:
        ids = [row[key] for row in jsonl_rows(first / f"{table}.jsonl")]
        assert ids == sorted(ids)
        assert set(ids).isdisjoint(texts(second, table, key))
    said = [row["text"] for row in jsonl_rows(first / "messages.jsonl")]
    assert said == [text for reason in reasons for text in (reason, "reply")]


def test_the_study_loses_its_codes_and_any_script_that_it_does_not_name(tmp_path):
    files = {ROOM: FILES[ROOM] | {"scripts/pupil.txt": b"by a pupil"}}
    (room,) = (released(Sample(), tmp_path, files=files) / "studies").iterdir()
    written = contents(room)
    assert sorted(written) == ["scripts", "scripts/mine.txt", "study.toml", "study_hash.txt"]
    assert tomllib.loads(written["study.toml"].decode()) == {
        "title": "Study",
        "prolific": {"codes": {"completed": "[removed]", "no_partner": "[removed]"}},
    }


def test_a_code_written_with_escapes_goes_too(tmp_path):
    study = FILES[ROOM]["study.toml"].replace(b"C1ABCDEF", b"C\\u0031ABCDEF")
    assert "ABCDEF" not in all_text(
        released(Sample(), tmp_path, files={ROOM: {"study.toml": study}})
    )


def test_other_files_in_the_folder_are_pointed_out(tmp_path, caplog):
    (tmp_path / "public").mkdir()
    (tmp_path / "public" / "arena.db").touch()
    released(Sample(), tmp_path)
    assert "in its folder: arena.db." in caplog.text


@pytest.mark.parametrize(("author_agrees", "published"), [(True, 2), (False, 1)])
def test_a_workshop_script_is_quoted_only_if_its_author_must_have_agreed(
    tmp_path, author_agrees, published
):
    games = [{"game_id": f"g_{x}", "room": "BCDF", "witness": x} for x in ("eliza", "script-1")]
    said = {"conversation": "A", "n": 1, "sender_kind": "machine", "text": "quokka"}
    tables = {
        "players": [{"player_id": "p_a", "room": "BCDF", "may_publish": author_agrees}],
        "games": games,
        "messages": [{"game_id": each["game_id"], **said} for each in games],
        "rooms": [{"room": "BCDF", "settings": {"workshop": True, "witnesses": {"eliza": {}}}}],
    }
    write_dataset(tmp_path / "public", tables, release=True)
    assert (tmp_path / "public/messages.csv").read_text().count("quokka") == published


def test_scripts_lose_their_paths_and_stay_apart(tmp_path):
    paths = ["/home/jo/mine.txt", "C:\\Users\\jo\\mine.txt", "../jo/other.txt", "other.txt"]
    witnesses = {f"w{n}": {"script": path} for n, path in enumerate(paths)}
    witnesses["model"] = {"model": "maker/small", "notes": ["/home/jo/notes.md"]}
    witnesses["model"] |= {"folder": "/home/jo/my model/", "persona": "/me says yes/no on x.com"}
    study = f"# from {paths[0]}\n" + tomlkit.dumps({"witnesses": witnesses})
    files = {"study.toml": study.encode()} | {f"scripts/{x}": b"%d" % paths.index(x) for x in paths}
    tables = {"rooms": [{"room": ROOM, "settings": {"witnesses": witnesses}}]}
    write_dataset(tmp_path / "public", tables, files={ROOM: files}, release=True)

    assert not re.search(r"[/\\_]jo[/\\_]", all_text(tmp_path / "public"))
    (room,) = (tmp_path / "public/studies").iterdir()
    public = tomllib.loads((room / "study.toml").read_text())
    assert public == jsonl_rows(tmp_path / "public/rooms.jsonl")[0]["settings"]
    assert public["witnesses"]["model"]["model"] == "maker/small"
    assert public["witnesses"]["model"]["persona"] == "/me says yes/no on x.com"
    named = [public["witnesses"][f"w{n}"]["script"] for n in range(3)]
    assert [(room / name).read_text() for name in (*named, "scripts/other.txt")] == list("0123")
