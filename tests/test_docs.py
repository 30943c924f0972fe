import re

import click
import pytest
from flask import Flask

from arena.cli import arena
from arena.study.model import Study
from arena.study.reader import read_study
from arena.web.app import API
from arena.web.events import EVENTS
from tests.support.needs import ROOT

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def commands(command, name):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def test_every_command_and_option_is_documented():
    for name, command in list(commands(arena, "arena"))[1:]:
        text = "".join(each for each in PAGES.values() if name in each)
        options = [option for each in command.params for option in each.opts if "--" in option]
        assert [wanted for wanted in (name, *options) if wanted not in text] == []


def test_every_study_key_is_documented_and_the_examples_are_studies():
    assert [key for key in Study.model_fields if f"| `{key}` |" not in page("studies")] == []
    assert all(map(read_study, re.findall("```toml\n(.*?)```", page("studies"), re.DOTALL)))


def test_every_route_and_event_is_documented():
    app = Flask(__name__, static_folder=None)
    for module in API:
        app.register_blueprint(module.routes)
    routes = [
        f"`{method} {re.sub('<(.*?)>', lambda name: name[1].upper(), rule.rule)}`"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    ]
    events = [f"| `{event}` |" for event in EVENTS]
    assert [each for each in routes + events if each not in page("protocol")] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", PAGES[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]
