"""What must hold after every step of any game."""

import json

BOT = "zebedee"


def check_frames(client, ledger, study, released, everyone):
    """`released` are the (game, player) pairs whose answers the host has shown."""
    me = client.player_id
    while client.unchecked:
        frame = client.unchecked.pop()
        told = [result["game"] for result in frame["results"]]
        assert bool(told) == bool(frame["reveal"])
        assert all((game, me) in ledger.seat_of for game in (*told, frame["game"]) if game)
        for game in told:
            assert ledger.is_over_for(game, me)
            assert _may_know(ledger, study, frame, me) or (game, me) in released
        rest = json.dumps(frame | {"reveal": None, "results": None})
        assert [word for word in (BOT, "echo", "machine", "human") if word in rest] == []
        assert not any(other.player_id in json.dumps(frame) for other in everyone)


def check_screen(client, ledger):
    game, me = client.view["game"], client.player_id
    for label, shown in client.chats.items():
        assert shown == ledger.transcript(game, me, label)
    if game:
        assert client.view["voted"] == ((game, ledger.seat_of[game, me]) in ledger.verdicts)
        assert (client.phase in ("chat", "verdict")) == (not ledger.is_over_for(game, me))
        assert client.chats or ledger.seats[game, ledger.seat_of[game, me]].stepped_out


def _may_know(ledger, study, frame, me):
    if study.reveal != "end":
        return study.reveal == "verdict"
    played = sum(player == me for _, player in ledger.seat_of)
    return frame["phase"] == "done" or (
        study.matching == "queue" and played >= study.games_per_player
    )
