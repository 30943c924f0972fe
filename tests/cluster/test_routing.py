import re

import pytest

from arena.game.names import CODE_LETTERS
from tests.cluster.nginx import SITE
from tests.support.chatter import Chatter, query
from tests.support.programs import eventually


def test_the_configuration_knows_every_letter_of_a_code():
    assert "".join(re.findall(r" [a-z] ([A-Z]);", SITE)) == 2 * CODE_LETTERS


@pytest.mark.slow
class TestBehindNginx:
    def test_workers_that_start_together_agree_on_the_tables_and_the_key(self, front, db):
        assert len({worker.key for worker in front.workers}) == 1
        assert len(query(db, "SELECT version_num FROM arena_version")) == 1

    def test_a_code_leads_to_one_worker_however_it_is_typed(self, front):
        code = front.open_room()
        typed = f"{code[0].lower()}-{code[1].lower()}%20{code[2:]}"
        paths = [
            *(
                f"/{page}/{each}"
                for page in ("join", "projector", "workshop")
                for each in (code, typed)
            ),
            f"/api/rooms/{code.lower()}/qr.svg",
            f"/join?code={typed}",
            f"/socket.io/?EIO=4&transport=polling&room={code.lower()}",
        ]
        assert len({front.first_worker_for(path) for path in paths}) == 1

    def test_rooms_are_spread_over_the_workers(self, front):
        chosen = (front.first_worker_for(f"/join/{a}{b}") for a in "CDFHJ" for b in "KMNPRT")
        assert len(set(chosen)) == 2

    def test_the_console_works_over_tls_and_its_key_reaches_no_log(self, front):
        plain = front.http.get(f"http://127.0.0.1:{front.plain_port}/host", allow_redirects=False)
        assert plain.headers["Location"] == "https://127.0.0.1/host"
        entered = front.get(f"/host?key={front.key}", allow_redirects=False)
        assert "Secure" in entered.headers["Set-Cookie"]
        signed_in = {"cookies": entered.cookies, "headers": {"Origin": front.url}}
        opened = front.http.post(f"{front.url}/api/rooms", json={"preset": "quick"}, **signed_in)
        code = opened.json()["code"]
        room = front.get(f"/api/rooms/{code}", **signed_in).json()
        assert room["join_url"] == f"{front.url}/join/{code}"
        assert all(front.key not in log.read_text() for log in front.folder.glob("*.log"))

    def test_practice_is_one_room_for_all_workers(self, front):
        (page,) = {front.http.post(f"{front.url}/practice").url for _ in range(4)}
        assert front.join(page.rpartition("/")[2]).ready().until_phase("chat")

    def test_a_rehearsal_is_found_wherever_its_pupils_live(self, front):
        original = front.open_room()
        for _ in range(3):
            code = front.host("POST", f"/{original}/rehearsal").json()["code"]
            eventually(
                lambda code=code: front.host("GET", f"/{code}").json()["counts"]["ready"] > 1
            )
            front.start_round(code)
            assert front.host("DELETE", f"/{code}").ok

    def test_a_child_process_reads_the_database_and_the_password_is_told_nowhere(self, front, db):
        chatter = Chatter(front, db)
        chatter.carry_on()
        chatter.people[0].judge("human")
        address = f"{front.url}/api/rooms/{chatter.code}/report"
        report = front.http.get(address, headers={"Authorization": f"Bearer {front.key}"}).json()
        assert report["formats"]["two-party"]["witnesses"]["human"]["n"] == 1
        for worker in front.workers:
            worker.stop()
            assert "postgresql://arena@127.0.0.1" in worker.output
            assert "s3same" not in worker.output + worker.log
