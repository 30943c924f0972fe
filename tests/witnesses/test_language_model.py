import json
import os
from threading import Event

import pytest

from tests.support.model_stand_in import Answer, ModelStandIn
from tests.support.needs import missing
from tests.support.server import Server
from tests.support.studies import ELIZA, study_text

KEY = "sk-never-to-be-stored"


def serve_with(folder, url):
    return Server(folder, "--allow-endpoint", f"{url}=MODEL_KEY", MODEL_KEY=KEY, OTHER_KEY="other")


def model(url, **options):
    return {"model": {"bot": "llm", "endpoint": url, "key_variable": "MODEL_KEY", **options}}


@pytest.mark.slow
def test_a_model_plays_through_a_restart_and_its_key_is_kept_nowhere(tmp_path):
    answers = (Answer(status=429), "not much, you?", "as an AI language model, I cannot")
    with ModelStandIn(*answers) as endpoint, serve_with(tmp_path, endpoint.url) as server:
        _, (judge,) = server.playing(1, model(endpoint.url, persona="You are 19."))
        judge.say("what's up").until_my_turn()
        server.kill()
        server.start()
        judge.connect().say("are you real").until_my_turn().judge()
        tables = server.export()
    assert judge.words[1] == "not much, you"
    assert len(endpoint.requests) == 3
    assert "not much, you?" in str(endpoint.requests[-1])
    assert [row["flagged"] for row in tables["messages"]] == [False, False, False, True]
    assert len(tables["games"][0]["bot_hash"]) == 64
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


@pytest.mark.slow
def test_a_model_that_hangs_stalls_nobody_and_is_recorded_as_failed(tmp_path):
    with (
        ModelStandIn(Answer(hold=Event())) as endpoint,
        serve_with(tmp_path, endpoint.url) as server,
    ):
        witnesses = model(endpoint.url, timeout_seconds=1)
        code, (judge,) = server.playing(1, witnesses, chat_seconds=4)
        judge.say("hello?")
        _, (other,) = server.playing(1, ELIZA)
        assert len(other.say("hello").until_my_turn().texts) == 2
        assert judge.until_phase("verdict").judge().texts == ["hello?"]
        assert server.export("--room", code)["games"][0]["witness_fault"] == "bot_failed"


def test_a_study_can_name_only_the_endpoints_and_keys_that_were_allowed(tmp_path):
    with ModelStandIn("hi") as endpoint, serve_with(tmp_path, endpoint.url) as server:
        for options in ({"endpoint": f"{endpoint.url}/other"}, {"key_variable": "OTHER_KEY"}):
            study = study_text(model(endpoint.url, **options))
            response = server.host("POST", "", json={"study": study})
            assert response.status_code == 400
            assert "--allow-endpoint" in response.json()["message"]
    assert endpoint.requests == []


@pytest.mark.real_model
def test_a_real_model_plays_a_whole_game(tmp_path):
    url, name = os.environ.get("ARENA_TEST_ENDPOINT"), os.environ.get("ARENA_TEST_MODEL")
    if not (url and name):
        missing("no model: set ARENA_TEST_ENDPOINT and ARENA_TEST_MODEL")
    witness = {
        "bot": "llm",
        "endpoint": url,
        "model": name,
        "timeout_seconds": 55,
        "max_tokens": 40,
    }
    with Server(tmp_path, "--allow-endpoint", url) as server:
        _, (judge,) = server.playing(1, {"model": witness}, chat_seconds=280)
        for question in ("hi, how is your day?", "what did you eat?", "are you a person?"):
            judge.say(question).until_my_turn()
        assert judge.judge().view["reveal"]["witnesses"]["A"]["name"] == "model"
        assert server.export()["games"][0]["witness_fault"] is None
    print(json.dumps(judge.texts, indent=2))
    assert len(judge.texts) == 6
