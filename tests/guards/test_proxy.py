import pytest

FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "forged.test, arena.test"}


@pytest.mark.parametrize(
    ("behind_proxy", "address"), [(True, "https://arena.test"), (False, "http://localhost")]
)
def test_links_and_cookies_follow_only_a_trusted_proxy(world, make_app, behind_proxy, address):
    client, code = make_app(behind_proxy=behind_proxy).test_client(), world.open_room().code
    key = client.application.extensions["arena"].host_key
    headers = FORWARDED | {"Authorization": f"Bearer {key}"}
    room = client.get(f"/api/rooms/{code}", headers=headers).json
    assert room["join_url"] == f"{address}/join/{code}"
    cookie = client.get(f"/host?key={key}", headers=FORWARDED).headers["Set-Cookie"]
    assert ("Secure" in cookie) == behind_proxy


@pytest.mark.parametrize("behind_proxy", [True, False])
@pytest.mark.parametrize("origin", ["https://forged.test", "https://arena.test"])
def test_sockets_believe_only_a_trusted_proxy(make_app, behind_proxy, origin):
    client = make_app(behind_proxy=behind_proxy).test_client()
    # Without a version, a request that passes the origin check is refused before it opens a socket.
    answer = client.get("/socket.io/", headers=FORWARDED | {"Origin": origin}).text
    assert ("origin" not in answer) == (behind_proxy and origin == "https://arena.test")
