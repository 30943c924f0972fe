"""Walks the whole URL map, so a new route is guarded or is put on one of these lists."""

import re

import pytest

from arena.server.guessing import WRONG_TRIES

PUBLIC = {
    "GET /",
    "GET /cards",
    "GET /healthz",
    "GET /host",
    "POST /host",
    "POST /host/sign-out",
    "GET /help/network",
    "GET /projector/<code>",
    "GET /join",
    "GET /join/<code>",
    "POST /practice",
    "GET /static/<path:filename>",
    "GET /workshop/<code>",
    "POST /api/rooms/<code>/players",
}
FOR_A_PLAYER = {
    "GET /api/rooms/<code>/games/<id>",
    "GET /api/rooms/<code>/workshop",
    *(f"POST /api/rooms/<code>/workshop/{tail}" for tail in ("check", "try", "submit")),
}


@pytest.fixture
def room(world):
    return world.open_room(workshop=True)


@pytest.fixture
def routes(app):
    return {
        f"{method} {rule.rule}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }


def call(client, route, code, **options):
    method, rule = route.split()
    path = re.sub(r"<any\((\w+).*?>", r"\1", rule.replace("<code>", code))
    return client.open(re.sub("<.*?>", "1", path), method=method, **options)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_lists_name_only_routes_that_exist(routes):
    assert routes >= PUBLIC | FOR_A_PLAYER


def test_every_other_route_needs_the_hosts_key(world, app, site, routes, room):
    token, client = world.join(room).token, app.test_client()
    summary = client.get(f"/api/rooms/{room.code}", headers=bearer(site.host_key)).json
    projectors = bearer(summary["projector_path"].partition("#")[2])
    for route in sorted(routes - PUBLIC - FOR_A_PLAYER):
        world.wait(4)
        for wrong in ("", "é", site.host_key[:-1], token):
            assert call(client, route, room.code, headers=bearer(wrong)).status_code == 401, route
        assert call(client, route, "CCCCC").status_code == 401, f"{route} tells of rooms"
        status = call(client, route, room.code, headers=projectors).status_code
        assert status == (200 if route == "GET /api/rooms/<code>/projector" else 401), route


def test_the_projectors_key_opens_no_other_room_and_no_console(world, app, room, as_host):
    client, other = app.test_client(), world.open_room()
    summary = client.get(f"/api/rooms/{room.code}", headers=as_host).json
    key = summary["projector_path"].partition("#")[2]
    assert client.get(f"/api/rooms/{other.code}/projector", headers=bearer(key)).status_code == 401
    assert client.get("/host", query_string={"key": key}).status_code == 401


def test_a_players_routes_need_a_token_of_that_room(world, app, room, as_host):
    stranger, client = world.join(world.open_room()), app.test_client()
    for route in FOR_A_PLAYER:
        for headers in ({}, bearer(stranger.token), as_host):
            assert call(client, route, room.code, headers=headers).status_code == 401, route


def test_no_route_tells_a_guesser_which_codes_exist(app, routes, room):
    client = app.test_client()
    for number in range(WRONG_TRIES):
        client.post(f"/api/rooms/{number}/players")
    for route in routes:
        right, wrong = (call(client, route, x, query_string={"code": x}) for x in (room.code, "X"))
        assert right.status_code == wrong.status_code, f"{route} should use public_room"


@pytest.mark.parametrize(
    ("origin", "kind"),
    [
        ("http://other.test", "application/json"),
        ("http://localhost:81", "application/json"),
        ("null", "application/json"),
        (None, "application/json"),
        ("http://localhost", "text/plain"),
        ("http://localhost", "application/x-www-form-urlencoded"),
    ],
)
def test_the_cookie_changes_nothing_for_another_page(app, site, routes, room, origin, kind):
    client = app.test_client()
    client.get("/host", query_string={"key": site.host_key})
    headers = {"Content-Type": kind} | ({"Origin": origin} if origin else {})
    for route in routes - PUBLIC - FOR_A_PLAYER:
        if route.startswith("POST") or (not route.startswith("GET") and "json" in kind):
            assert call(client, route, room.code, headers=headers).status_code == 403, route
    own = {"Origin": "http://localhost"}
    assert client.post(f"/api/rooms/{room.code}/lock", json={}, headers=own).status_code == 200


def test_no_other_site_is_granted_a_preflight_or_a_seat(app, room, as_host):
    client, foreign = app.test_client(), {"Origin": "http://other.test"}
    for path in ("/api/rooms", "/socket.io/"):
        assert "Access-Control-Allow-Origin" not in client.options(path, headers=foreign).headers
    assert client.post(f"/api/rooms/{room.code}/players", headers=foreign).status_code == 403
    assert room.joined == 0
    assert client.post(f"/api/rooms/{room.code}/lock", headers=foreign | as_host).status_code == 200


def test_pages_may_run_only_our_own_files(app):
    for path in ("/", "/host", "/nowhere"):
        policy = app.test_client().get(path).headers["Content-Security-Policy"]
        assert set(re.findall(r"(?<=[a-z] )[^;]+", policy)) == {"'self'", "'none'"}
