import zipfile

import pytest

from tests.support.online import QUEUE, found_in
from tests.support.socket_player import ConnectionRefused
from tests.support.studies import ELIZA


def test_neither_the_files_nor_a_new_export_hold_a_forgotten_players_words(own_server):
    code, (forgotten, withdrawing, other) = own_server.playing(3, ELIZA)
    for player, word in [(forgotten, "quokka"), (withdrawing, "numbat"), (other, "wombat")]:
        player.say(f"I need a {word}").until_my_turn()
        assert word in player.words[1]
    forgotten.judge(reason="it liked my quokka")
    assert [withdrawing.call(event) for event in ("leave", "withdraw")] == [{"ok": True}] * 2
    assert withdrawing.view["withdrawn"]
    assert found_in(own_server.folder, "numbat") == []
    other.say("I am still connected").until_my_turn()

    assert forgotten.id in own_server.arena("forget", "--player", forgotten.id)
    # A write makes the server notice now, and not within two seconds.
    own_server.host("POST", f"/{code}/lock")
    other.connect().say("and I can go on").until_my_turn()
    tables = own_server.export()
    with zipfile.ZipFile(own_server.folder / "data" / "dataset.xlsx") as workbook:
        workbook.extractall(own_server.folder / "workbook")
    assert found_in(own_server.folder, "quokka") == []
    assert "messages.csv" in found_in(own_server.folder, "wombat")
    assert not any(game["interrupted"] for game in tables["games"])

    assert own_server.host("DELETE", f"/{code}").ok
    assert not [name for name in found_in(own_server.folder, "wombat") if "arena.db" in name]
    assert own_server.host("GET", f"/{code}").status_code == 404
    with pytest.raises(ConnectionRefused):
        other.connect()


def test_the_researchers_routes_need_the_key(server):
    code = server.open_room(**QUEUE | {"prolific": {"id_parameter": "worker id"}})
    link = server.host("GET", f"/{code}/study").json()["link"]
    assert f"/join/{code}?worker%20id={{{{%PROLIFIC_PID%}}}}&STUDY_ID=" in link
    gets = [("GET", path) for path in ("/study", "/payments.csv", "/bonuses.txt")]
    for method, path in [*gets, ("POST", "/find"), ("DELETE", "")]:
        assert (
            server.http.request(method, f"{server.url}/api/rooms/{code}{path}").status_code == 401
        )
