import json
from pathlib import Path

import pytest
from websocket import WebSocketException

from tests.support.chatter import Chatter, query
from tests.support.needs import missing
from tests.support.server import Server
from tests.support.studies import ELIZA

pytestmark = pytest.mark.slow

DROPPED = "Dropped a client that was not reading"
# Each refusal names every event, so the answers soon outweigh the questions.
NONSENSE = '421["x"]'
MOST_QUESTIONS = 300_000


def test_a_socket_that_never_reads_is_dropped_and_others_play_on(own_server):
    chatter, deaf = Chatter(own_server), own_server.join(own_server.open_room())
    with pytest.raises((ConnectionError, WebSocketException)):  # noqa: PT012
        for _ in range(MOST_QUESTIONS // 1000):
            for _ in range(1000):
                deaf._socket.send(NONSENSE)
            chatter.say()
    assert own_server.log.count(DROPPED) == 1
    chatter.check()
    assert deaf.connect().ready().phase == "waiting"


def test_a_polling_client_that_never_polls_is_dropped(server):
    code = server.open_room()
    player, url = server.join(code), f"/socket.io/?EIO=4&transport=polling&room={code}"
    url = f"{server.url}{url}&sid={json.loads(server.get(url).text[1:])['sid']}"
    server.http.post(url, "40" + json.dumps({"token": player.token})).raise_for_status()
    posts = (
        server.http.post(url, "\x1e".join([NONSENSE] * 15)) for _ in range(MOST_QUESTIONS // 15)
    )
    assert any(response.status_code == 400 for response in posts)
    assert DROPPED in server.log
    assert player.ready().phase == "waiting"


def test_a_change_of_the_systems_clock_moves_no_deadline(tmp_path):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    shift = tmp_path / "shift"

    def set_clock(offset):
        (tmp_path / "next").write_text(offset)
        (tmp_path / "next").replace(shift)

    set_clock("+0")
    with Server(
        tmp_path,
        LD_PRELOAD=str(library or missing("libfaketime is not installed")),
        FAKETIME_TIMESTAMP_FILE=str(shift),
        FAKETIME_NO_CACHE="1",
        FAKETIME_DONT_FAKE_MONOTONIC="1",
    ) as server:
        chatter, started = Chatter(server), []
        for offset in ("+400d", "-400d"):
            left_ms = chatter.speaker.connect().view["ends_in_ms"]
            set_clock(offset)
            chatter.carry_on()
            assert 0 <= left_ms - chatter.speaker.view["ends_in_ms"] < 200_000
            _, (judge,) = server.playing(1, ELIZA, chat_seconds=1)
            judge.until_phase("verdict")
            started += query(
                chatter.db, "SELECT started_at FROM game WHERE id = :g", g=judge.view["game"]
            )
        assert int(started[0][:4]) - int(started[1][:4]) >= 2
        times = query(chatter.db, "SELECT at_ms FROM message ORDER BY n")
        assert times == sorted(times)
