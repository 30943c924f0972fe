import pytest
from click.testing import CliRunner

from arena.cli import arena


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
