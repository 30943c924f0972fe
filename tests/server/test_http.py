import pytest

from tests.support.studies import PEOPLE


def error_of(response):
    assert response.json().keys() == {"error", "message"}
    return response.status_code, response.json()["error"]


def test_the_consoles_cookie_works_from_its_own_pages_only(server):
    cookies = server.get(f"/host?key={server.key}", allow_redirects=False).cookies

    def create(origin, cookies=cookies):
        body, headers = {"preset": "classroom"}, {"Origin": origin}
        return server.http.post(
            f"{server.url}/api/rooms", json=body, cookies=cookies, headers=headers
        )

    assert create(server.url).status_code == 201
    assert error_of(create(server.url, cookies={})) == (401, "unauthorized")
    assert error_of(create("http://127.0.0.1:1")) == (403, "wrong_origin")


@pytest.mark.parametrize(
    ("body", "error", "words"),
    [
        (b"{not json", "invalid_request", "not valid JSON"),
        (b"\xff\xfe\xfd", "invalid_request", "not valid JSON"),
        (b"[]", "invalid_request", "object"),
        (b"{}", "invalid_request", "'preset' or 'study'"),
        (b'{"study": 7}', "invalid_request", "'study'"),
        (b'{"preset": "../classroom"}', "invalid_study", "Choose from: classroom"),
        (b'{"study": "titel = 1"}', "invalid_study", "Did you mean 'title'?"),
    ],
)
def test_a_bad_room_is_explained_and_not_made(server, body, error, words):
    rooms = server.host("GET", "").json()
    response = server.host("POST", "", data=body)
    assert error_of(response) == (400, error)
    assert words in response.json()["message"]
    assert server.host("GET", "").json() == rooms


def test_unknown_things_are_404_with_a_reason(server):
    assert error_of(server.host("GET", "/QQQQQ")) == (404, "unknown_room")
    assert error_of(server.host("POST", "/QQQQQ/players")) == (404, "unknown_room")
    assert error_of(server.get("/api/nothing")) == (404, "not_found")
    page = server.get("/join/QQQQQ")
    assert page.status_code == 404
    assert "no room with that code" in page.text


def test_the_rooms_state_counts_players_and_not_games(server):
    code, _ = server.playing(4, PEOPLE)
    server.join(code).ready()
    assert error_of(server.host("POST", f"/{code}/rounds")) == (409, "too_few_players")
    room = server.host("GET", f"/{code.lower()}").json()
    assert (room["state"], room["round"]) == ("chat", 1)
    assert room["counts"] == {"joined": 5, "connected": 5, "ready": 1, "playing": 4, "done": 0}


def test_an_external_id_is_trimmed_and_may_not_be_blank(server):
    path = f"/{server.open_room()}/players"
    first, second = (
        server.host("POST", path, json={"external_id": x}) for x in ("P1", "\ufeff P1\u200b\n")
    )
    assert first.json()["player"] == second.json()["player"]
    assert error_of(server.host("POST", path, json={"external_id": " "})) == (
        400,
        "missing_id",
    )


def test_the_players_page_is_safe_from_the_title_and_silent_about_witnesses(server):
    page = server.get(f"/join/{server.open_room(title='</title><script>x</script>')}")
    assert "<script>x" not in page.text
    assert "eliza" not in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
