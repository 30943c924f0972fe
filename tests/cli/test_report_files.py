import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from arena.cli import arena

pytestmark = pytest.mark.filterwarnings("error")

# Names that matplotlib would take for mathematics, or lack the letters for.
TALLY = "witness,verdict,format\n$\\frac{$,bot,mutual\n机器人 🤖,human,mutual\n"


@pytest.fixture(autouse=True)
def tally(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tally.csv").write_text(TALLY, "utf-8")


def report(*options):
    return CliRunner().invoke(arena, ["report", "tally.csv", *options])


def test_the_page_is_one_file_and_the_same_each_time():
    result = report("--html", "new/report.html")
    assert (result.exit_code, result.stdout) == (0, "")
    assert [each.name for each in Path("new").iterdir()] == ["report.html"]
    assert report("--html", "-").stdout.strip() == Path("new/report.html").read_text("utf-8")


def test_figures_are_saved_in_three_kinds_beside_the_json():
    result = report("--figures", "figures", "--json")
    assert list(json.loads(result.stdout)["formats"]) == ["mutual"]
    assert {each.name: each.read_bytes()[:4] for each in Path("figures").iterdir()} == {
        "mutual-rates.svg": b"<?xm",
        "mutual-rates.png": b"\x89PNG",
        "mutual-rates.pdf": b"%PDF",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--html", "tally.csv"], "exists and is not a web page"),
        (["--html", "tally.csv/report.html"], "Cannot write"),
        (["--figures", "tally.csv"], "is a file"),
    ],
)
def test_a_slip_in_the_output_costs_no_data(options, message):
    result = report(*options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert Path("tally.csv").read_text("utf-8") == TALLY
