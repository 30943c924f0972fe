import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from arena.cli import arena
from arena.study import presets
from arena.study.reader import read_study
from tests.support.online import GUIDE
from tests.support.server import ARENA


def run(*arguments):
    return CliRunner().invoke(arena, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_new_study_can_be_saved_edited_and_checked(tmp_path, encoding):
    text = run("study", "new", "classroom").stdout.replace("Human or machine?", "Café")
    (tmp_path / "study.toml").write_text(text, encoding=encoding, newline="\r\n")
    result = run("study", "check", tmp_path / "study.toml")
    assert result.exit_code == 0
    assert "Café" in result.stdout
    assert "human: 50% of the verdicts" in result.stdout


def test_mistakes_go_to_standard_error(tmp_path):
    (tmp_path / "study.toml").write_text("pacng = 'none'")
    for arguments, words in [
        (("study", "check", tmp_path / "study.toml"), "Did you mean 'pacing'?"),
        (("study", "new", "lecture"), "Choose from: classroom"),
        (("export", tmp_path / "out", "--db", tmp_path / "absent.db"), "no database"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert words in result.stderr


def check(tmp_path, text):
    (tmp_path / "study.toml").write_text(text, encoding="utf-16", newline="\r\n")
    result = run("study", "check", tmp_path / "study.toml")
    assert result.exit_code == 0
    return result


def test_a_long_option_is_shown_to_be_cut_short(tmp_path):
    witness = "[witnesses.sam]\nbot = 'llm'\nendpoint = 'http://localhost/v1'\nmodel = 'm'\n"
    result = check(tmp_path, f"{witness}persona = '{'Be brief. ' * 20}'")
    assert "Be brief. Be bri...)" in " ".join(result.stdout.split())


def test_the_guides_study_is_explained_with_the_hash_that_its_room_gets(tmp_path, world):
    result = check(tmp_path, GUIDE)
    study_hash = world.rooms.get(world.rooms.create(GUIDE)).study_hash
    for words in (study_hash, "2 attempts", "blocks of 2", "no_partner: C4ALONE", "played_before"):
        assert words in result.stdout
    for words in ("At least 9 people", "80% power, at 8 games each", "whole pounds or dollars"):
        assert words in " ".join(result.stdout.split())
    assert "Warning" not in result.stderr
    assert study_hash not in check(tmp_path, GUIDE.replace("= 900", "= 901")).stdout


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ('no_partner = "C4ALONE"', "", "'no_partner' has no code"),
        ("C3CHECK", "C1DONE", "'completed' and 'failed_check' share the code C1DONE"),
        (GUIDE[GUIDE.index("[consent]") : GUIDE.index("[instr")], "", "asked for consent"),
        ('reveal = "end"', 'reveal = "host"', "someone at the console"),
        ("[consent]", "[witnesses.echo]\n[consent]", "'echo' has no target"),
        ("= 0.50", "= 50", "pays 50 whole pounds or dollars"),
        ("attempts = 2", "attempts = 1", "two attempts"),
        ('choices = ["None', '# ["None', "no free text"),
        ("= 900", "= 300", "Raise wait_seconds to 840"),
    ],
    ids=range(9),
)
def test_a_likely_mistake_gets_a_warning(tmp_path, old, new, warning):
    assert warning in check(tmp_path, GUIDE.replace(old, new)).stderr


@pytest.mark.parametrize("name", ["jones-bergen-2024", "jones-bergen-2025"])
def test_the_papers_presets_have_an_optional_survey_before_the_reveal(name):
    study = read_study(presets.preset(name))
    optional = [each.id for each in study.survey.questions if not each.required]
    assert optional[:5] == ["age", "gender", "education", "llm_knowledge", "chatbot_use"]
    assert study.reveal == "end"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_saving_a_study_on_a_full_disk_fails_with_the_reason():
    with Path("/dev/full").open("w") as full:
        command = [*ARENA, "study", "new", "classroom"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr == "Error: The output is cut short: its disk is full.\n"
