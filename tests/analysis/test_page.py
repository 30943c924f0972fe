"""The HTML report and the figures."""

import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from analysis import summarize
from analysis.report.figures import Lettering
from analysis.report.page import page
from tests.support.results import disclosed, room, rows, study

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["<script>alert(1)</script>", r"$\frac{$ & {{7*7}}", "机器人 🤖", "_x\x07"]


class Page(HTMLParser):
    def __init__(self, summary):
        super().__init__()
        self.tags, self.texts = [], []
        self.html = page(summary)
        self.feed(self.html)
        sources = [dict(attributes)["src"] for tag, attributes in self.tags if tag == "img"]
        self.figures = [base64.b64decode(each.partition(",")[2]) for each in sources]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, attributes))

    def handle_data(self, text):
        self.texts.append(text.strip())


def words(svg):
    return set(ElementTree.fromstring(svg).itertext())


@pytest.fixture(scope="module")
def full():
    tables = study(20, 3, rates=dict.fromkeys(["human", *NAMES], 0.5))
    tags = [{"game_id": "g_p_0_1", "kind": "reason", "tag": NAMES[1]}]
    for row in tables["verdicts"]:
        row["condition"] = NAMES[row["judge_game_number"] % 2]
    return Page(summarize(**tables | {"rooms": [room(title=NAMES[0])]}, tags=tags))


def test_the_page_has_every_part(full):
    for title in [
        "Did a machine pass?",
        "By condition",
        "First games only",
        "Without witness faults",
        "Beside the published rates",
        "Calibration",
        "Accuracy by survey answer",
        "From joined to analysed",
        "Methods",
    ]:
        assert title in full.texts
    assert len(full.figures) == 7


def test_the_page_leads_with_each_witness(full):
    lead = full.html.partition("<h3>")[0]
    assert (lead.count("<li "), "<bdi>human</bdi> <strong>" in lead) == (5, True)
    assert "were right" not in lead


def test_the_page_asks_for_nothing_else(full):
    links = [
        value for _, attributes in full.tags for key, value in attributes if key in ("src", "href")
    ]
    assert {link[:26] for link in links} == {"data:image/svg+xml;base64,"}
    assert not re.search(r"url\(|@import|<script|<link", full.html)


def test_names_stay_text_in_the_page_and_its_figures(full):
    shown = {*NAMES[:3], r"_x\x07"}
    assert shown <= set(full.texts)
    assert shown <= words(full.figures[0])
    assert NAMES[1] in words(full.figures[-1])


def test_a_letter_without_a_font_is_spelled_out():
    name = "é\U0010fffd"
    assert Lettering([name], any_character=False)(name) == "é[U+10FFFD]"
    assert Lettering([name], any_character=True)(name) == name


def test_long_names_keep_the_end_that_tells_them_apart():
    letter = Lettering([], any_character=True)
    assert letter("long " * 40 + "B").count("\n") == 2
    assert letter("long " * 40 + "B").endswith("long B")


@pytest.mark.parametrize("said", ["", "-", "h"])
def test_next_to_no_data_gives_a_page_without_gaps(said):
    found = Page(summarize(rows("echo", said, judge_id="a", confidence=50)))
    assert not re.search(r"\b(nan|None|inf)\b", " ".join(found.texts))
    assert ("No verdicts to report yet." in found.texts) == (not said)


def test_simulated_games_are_marked_even_in_a_figure():
    found = Page(
        summarize(rows("echo", "hm", mode="simulated", format="mutual"), include="simulated")
    )
    assert "Mutual games (simulated)" in found.texts
    assert "Simulated" in words(found.figures[0])


def test_a_room_with_two_formats_is_named_once():
    games, votes = (rows("echo", "-", room="BCDF", format=x) for x in ("two-party", "transcript"))
    found = Page(summarize(games + votes))
    assert "Turing Arena report · Room BCDF" in found.texts


def test_a_leak_is_announced_before_the_rates():
    leak = {"n_human": 50, "n_machine": 50, "auc": 0.9, "interval": [0.8, 0.95], "p_holm": 0.001}
    channels = {"replies": leak | {"finding": "leak", "sentence": "Replies give it away."}}
    audit = {"formats": {"mutual": {"channels": channels, "notes": [], "witnesses": {}}}}
    html = Page(summarize(rows("echo", "-", format="mutual")) | {"audit": audit}).html
    assert html.index("a leak in replies") < html.index("<h3>") < html.index("Replies give it away")


def test_the_disclosed_format_has_ratings_and_no_rates():
    found = Page(summarize(**disclosed((5, 3), (6, 2))))
    assert "-3.00" in found.texts
    assert "Did a machine pass?" not in found.texts
    assert ["After seeing the rules" in words(figure) for figure in found.figures] == [True]
