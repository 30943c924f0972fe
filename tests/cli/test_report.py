import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from analysis import schema
from arena.cli import arena, options
from tests.support.needs import ROOT

MIXED = (
    "witness,verdict,room,mode\n"
    + "echo,bot,LIVE,live\n"
    + "echo,bot,PRAC,practice\n" * 2
    + "echo,bot,PILO,pilot\n" * 4
    + "echo,human,SIMU,simulated\n" * 8
)
TWO = ("--format", "two-party")


@pytest.fixture
def run(tmp_path):
    def run(content, *options, **env):
        path = tmp_path / "table.csv"
        path.write_text(content, encoding="utf-8")
        return CliRunner().invoke(
            arena, ["report", str(path), *options], env={"COLUMNS": "80", **env}
        )

    return run


def tally(**witnesses):
    return "witness,verdict\n" + "".join(
        f"{name},human\n" * human + f"{name},machine\n" * machine
        for name, (human, machine) in witnesses.items()
    )


def cells(output):
    return [re.split(r"\s{2,}", line.strip()) for line in output.splitlines()]


def test_the_tables(run):
    result = run(
        tally(ELIZA=(22, 78), GPT=(54, 46), echo=(0, 10)) + "GPT,unsure\nGPT,\nGPT,\n", *TWO
    )
    rows = cells(result.stdout)
    assert ["GPT", "54/100", "54.0%", "44.3 to 63.4", "0.799", "0.424", "0.484"] in rows
    assert ["ELIZA", "22/100", "22.0%", "15.0 to 31.1", "-5.243", "<0.001", "<0.001"] in rows
    assert ["echo", "0/10", "0.0%", "0.0 to 27.8", "-", "-", "0.002"] in rows
    assert ["GPT", "103", "0", "2", "1", "100"] in rows
    assert "- GPT passed: its rate of 54.0%" in result.stdout
    assert ["GPT", "ELIZA", "4.16", "2.25 to 7.70", "4.543", "<0.001", "<0.001"] in rows
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("name", ["[bold]x[/bold]", "[/oops]", ":robot:", "NA", "007", "机器人"])
def test_names_stay_text(run, name):
    assert [name, "1/2"] in [row[:2] for row in cells(run(tally(**{name: (1, 1)})).stdout)]


def test_a_name_cannot_steer_the_terminal(run):
    assert r"a\x1b[2Jb" in run(tally(**{"a\x1b[2Jb": (1, 1)})).stdout


@pytest.mark.parametrize("columns", [30, 80])
def test_long_names_wrap_and_numbers_do_not(run, columns):
    rows = [f"{name * 70},{verdict},{judge}\n" for name in "QX" for verdict, judge in ("h1", "m2")]
    output = run("witness,verdict,judge_id\n" + "".join(rows * 1000), COLUMNS=str(columns)).stdout
    numbers = ["1000/2000", "50.0%", "1.9 to 98.1", "0.000", "1.000", "1.000"]
    assert [row[1:] for row in cells(output)].count(numbers) == 2
    rates = output.partition("Intervals")[0]
    assert rates.count("Q") == rates.count("X") == 70
    assert max(map(len, output.splitlines())) <= 80


def test_no_verdicts(run):
    assert run("witness,verdict\n").stdout == "No verdicts to report yet.\n"
    assert json.loads(run("witness,verdict\n", "--json").stdout) == {"formats": {}}


@pytest.mark.parametrize(
    ("options", "n", "left_out"),
    [
        ([], 1, ["4 pilot", "2 practice", "8 simulated"]),
        (["--include", "Pilot", "--include", "practice"], 7, ["8 simulated"]),
        (["--include", "simulated"], 8, ["1 live", "4 pilot", "2 practice"]),
        (["--room", "prac"], 2, []),
    ],
)
def test_which_modes_count(run, options, n, left_out):
    result = run(MIXED, "--json", *options)
    assert json.loads(result.stdout)["formats"]["two-party"]["witnesses"]["echo"]["n"] == n
    assert re.findall(r"Left out (\d+ \w+)", result.stderr) == left_out


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (MIXED, ["--room", "NONE"], "no verdicts from room 'NONE'. It has 'LIVE', 'PILO'"),
        (tally(echo=(1, 1)), ["--room", "LIVE"], "names no rooms"),
        (MIXED, ["--db", "arena.db"], "either TABLE or --db"),
        (MIXED, ["--include", "simulated", "--include", "live"], "never pooled with live"),
        (MIXED, ["--json", "--html", "report.html"], "either --json or --html"),
        (MIXED, ["--tags", "absent.csv"], "absent.csv"),
        (MIXED, ["--at-least", "100%"], "not from 1% to 99%"),
        (MIXED, ["--where", "room"], "Write --where COLUMN=VALUE"),
        (MIXED, ["--where", "room=X"], "No row has 'X' as its room. It has 'LIVE'"),
        (MIXED, ["--by", "age"], "no column or survey question 'age'"),
        (MIXED, ["--by", "reason"], "reason is empty in every row"),
        (MIXED, ["--column", "model=witness"], "Write ours first"),
        (MIXED, ["--column", "judge_id=rater"], "no column named rater"),
        (MIXED, ["--regress", "witness +"], "lacks a term"),
        (MIXED, ["--regress", "correct ~ witness"], "explains judged_human"),
        (MIXED, ["--regress", "print('x')"], "no column or survey question"),
        (MIXED, ["--include", "all"], "'all' is not one of"),
        ("witness,verdict\necho,humna\n", ["--json"], "Row 2 has 'humna'"),
    ],
)
def test_mistakes(run, content, options, message):
    result = run(content, *options)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_every_choice_shows_in_the_tables(run):
    table = "bot,ok,site,old\n" + "Zed,1,a,0\nZed,0,a,0\nZed,0,b\x1b[2J,0\nZed,1,b,1\n" * 2
    options = "--column witness=bot --column correct=ok --format three-party --where old=false"
    shown = run(table, *options.split(), "--by", "site", "--at-least", "35", "--regress", "site")
    lines = cells(shown.stdout)
    assert lines[0] == ["Only rows in which old is 0 are counted."]
    assert [row[1] for row in lines if row[0] == "Zed" and "/" in row[1]] == ["4/6", "2/4", "2/2"]
    assert [r"Three-party games: site = b\x1b[2J"] in lines
    assert ["Zed", "not shown", "1.515", "0.065", "0.117"] in lines
    assert "the rate is 100% (2/2)" in shown.stdout


def test_tags(run, tmp_path):
    (tmp_path / "tags.csv").write_text(
        "Game;Kind;Tag\ng1;Strategy;[/maths]\ng2;strategy;[/maths]\n"
    )
    table = "game_id,witness,verdict\ng1,echo,bot\ng2,echo,human\ng3,echo,bot\n"
    output = run(table, "--tags", str(tmp_path / "tags.csv")).stdout
    assert ["[/maths]", "1/2", "50.0%", "9.5 to 90.5"] in cells(output)


def test_a_database_in_the_environment_does_not_clash_with_a_table(run):
    assert "1/2" in run(tally(echo=(1, 1)), ARENA_DB="other.db").stdout


@pytest.mark.parametrize(
    ("encoding", "name", "yes", "no"),
    [
        ("cp1250", "Człowiek", "PRAWDA", "FAŁSZ"),
        ("cp1254", "İnsan", "DOĞRU", "YANLIŞ"),
        ("shift_jis", "人間", "はい", "いいえ"),
    ],
)
def test_a_named_encoding(tmp_path, encoding, name, yes, no):
    table = tmp_path / "table.csv"
    table.write_bytes(f"witness;judged_human\n{name};{yes}\n{name};{no}\n".encode(encoding))
    result = CliRunner().invoke(
        arena, ["report", str(table), "--json", "--encoding", encoding, *TWO]
    )
    assert json.loads(result.stdout)["formats"]["two-party"]["witnesses"][name]["rate"] == 0.5
    assert result.stderr == ""
    assert "--encoding" in CliRunner().invoke(arena, ["report", str(table)]).stderr


@pytest.mark.parametrize(
    ("encoding", "said"),
    [
        ("klingon", "no encoding 'klingon'"),
        ("hex", "no encoding 'hex'"),
        ("ascii", "Line 2 is not text in ascii"),
        ("cp1252", "Line 2 looks like UTF-8"),
    ],
)
def test_a_wrong_encoding(run, encoding, said):
    assert said in run("witness,verdict\nCafé,bot\n", "--encoding", encoding).stderr


def test_include_offers_every_mode():
    assert options.MODES == schema.MODES


def test_help_and_export_load_no_statistics():
    commands = "arena.cli.report, arena.cli.study"
    code = f"import sys, {commands}; from analysis import write_dataset; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "arena.cli.power" in loaded
    assert not {"pandas", "scipy", "statsmodels", "matplotlib"} & set(loaded)
