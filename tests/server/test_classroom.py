"""31 scripted players over real sockets, and a report and an export that must agree with them."""

import json
from collections import Counter
from random import Random

AWKWARD = ["=2+2", "NA", "it’s “fine” 🙂", 'a,b;"c"', "null", " padded ", "two\r\nlines", "שלום"]
EXCHANGES = 3


class Ledger:
    """What the players did and saw, kept without the server's help."""

    def __init__(self):
        self.typed, self.shown, self.verdicts = {}, {}, {}
        self.games_judged = Counter()


def play_round(server, code, players, ledger, rng):
    for player in players:
        player.ready()
    server.start_round(code)
    judges = [each for each in players if each.until_phase("chat").role == "interrogator"]
    witnesses = {each.view["game"]: each for each in players if each not in judges}
    for _ in range(EXCHANGES):
        for speakers in (judges, witnesses.values()):
            sent = []
            for speaker in speakers:
                command = speaker.until_my_turn().command(
                    conversation="A", text=rng.choice(AWKWARD)
                )
                ledger.typed.setdefault((command["game"], speaker.id), []).append(command["text"])
                sent.append((speaker, speaker.emit("say", command)))
            assert all(speaker.answer(number) == {"ok": True} for speaker, number in sent)

    given = {}
    for judge in judges:
        ledger.shown[judge.view["game"]] = judge.until_my_turn().texts
        given[judge] = (rng.choice(["human", "machine"]), rng.randint(0, 100), rng.choice(AWKWARD))
        judge.judge(*given[judge])
    assert all(player.until_phase("held").view["reveal"] is None for player in players)
    server.host("POST", f"/{code}/reveal")

    for judge, (choice, confidence, reason) in given.items():
        game, reveal = judge.view["game"], judge.until_phase("reveal").view["reveal"]
        kind = "human" if game in witnesses else "machine"
        assert (reveal["witnesses"]["A"]["kind"], reveal["correct"]) == (kind, choice == kind)
        ledger.games_judged[judge.id] += 1
        ledger.verdicts[game] = {
            "game_id": game,
            "room": code,
            "mode": "live",
            "format": "two-party",
            "judge_id": judge.id,
            "judge_game_number": ledger.games_judged[judge.id],
            "witness": reveal["witnesses"]["A"]["name"],
            "witness_kind": kind,
            "witness_id": witnesses[game].id if game in witnesses else None,
            "judged_human": choice == "human",
            "correct": choice == kind,
            "confidence": confidence,
            "reason": reason,
            "excluded": False,
            "exclusion_reason": None,
        }


def test_the_report_and_the_export_say_exactly_what_31_players_did(own_server):
    server, ledger, rng = own_server, Ledger(), Random(31)
    code = server.open_room(reveal="host")
    players = [server.join(code) for _ in range(31)]
    for _ in range(2):
        play_round(server, code, players, ledger, rng)
    for player in players:
        assert [frame["seq"] for frame in player.frames] == list(range(1, len(player.frames) + 1))

    tables = server.export()
    assert {row["player_id"] for row in tables["players"]} == {player.id for player in players}
    assert {row["game_id"] for row in tables["games"]} == ledger.verdicts.keys()
    assert {(row["ending"], row["interrupted"]) for row in tables["games"]} == {
        ("early_verdict", False)
    }
    assert len(tables["verdicts"]) == len(ledger.verdicts)
    for row in tables["verdicts"]:
        assert row.items() >= ledger.verdicts[row["game_id"]].items()
    for rows in (tables["messages"], server.csv_rows("messages")):
        typed, shown = {}, {}
        for row in rows:
            shown.setdefault(row["game_id"], []).append(row["shown_text"])
            if row["sender_kind"] == "human":
                typed.setdefault((row["game_id"], row["sender_id"]), []).append(row["text"])
        assert (typed, shown) == (ledger.typed, ledger.shown)

    report = json.loads(server.arena("report", "--json"))["formats"]["two-party"]["witnesses"]
    assert report.keys() == {"human", "eliza", "echo"}
    for name, counts in report.items():
        judged = [row["judged_human"] for row in ledger.verdicts.values() if row["witness"] == name]
        assert (counts["n"], counts["judged_human"]) == (len(judged), sum(judged))
