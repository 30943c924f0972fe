"""Runs oTree's own chat, in oTree's Python. Takes a port and a number of participants."""

import json
import sys
from pathlib import Path

APP = """
from otree.api import *
class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "talk", None, 1
class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer): pass
page_sequence = []
"""
SETTINGS = """
SESSION_CONFIGS = [dict(name="talk", app_sequence=["talk"], num_demo_participants=2)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, USE_POINTS, SECRET_KEY = "en", "USD", True, "benchmark"
"""


def main(port, people):
    for folder in ("talk", "_static"):
        Path(folder).mkdir()
    Path("talk/__init__.py").write_text(APP)
    Path("settings.py").write_text(SETTINGS)
    sys.path.insert(0, str(Path.cwd()))
    from otree.main import setup

    setup()
    from otree.channels.utils import chat_path
    from otree.cli.prodserver1of2 import run_asgi_server
    from otree.common import signer_sign
    from otree.database import session_scope
    from otree.session import create_session

    with session_scope():
        ids = [
            each.id for each in create_session("talk", num_participants=people).get_participants()
        ]
    seats = [(chat_path(f"g{n // 2}", each), signer_sign(f"p{n}")) for n, each in enumerate(ids)]
    print(json.dumps(seats), flush=True)
    run_asgi_server("127.0.0.1", port)


main(*map(int, sys.argv[1:]))
