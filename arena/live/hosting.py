"""What the host sees of a room, and the host's reveal."""

from collections import Counter
from typing import Any

from arena.game.commands import Refusal
from arena.game.standing import Phase
from arena.live.room import Room
from arena.store import changes


def reveal(room: Room) -> int:
    """Shows each player the answers to their finished games. Returns how many players that is."""
    if room.study.reveal == "never":
        raise Refusal("no_reveal", "This study never shows the answers.")
    held = {player: dict(player.held) for player in room.players.values() if player.held}
    seats = (seat for games in held.values() for seat in games.items())
    room.services.lane.commit([changes.reveal(*seat) for seat in seats])
    for player, games in held.items():
        player.held = {game: seat for game, seat in player.held.items() if game not in games}
        room.show(player)
    return len(held)


def summary(room: Room) -> dict[str, Any]:
    """Says nothing of roles or pairs: the number of interrogators tells how many are bots."""
    players = [
        {"name": player.name, "phase": room.phase(player), "connected": player.feed.connected}
        for player in room.players.values()
    ]
    phases = Counter(player["phase"] for player in players)
    games = [table.game for table in room.tables.values()]
    chatting = [game for game in games if not game.chat_end]
    deadline = max((game.deadline_ms for game in chatting or games), default=None)
    return {
        "code": room.code,
        "title": room.study.title,
        "mode": room.mode,
        "format": room.study.format,
        "matching": room.study.matching,
        "reveal": room.study.reveal,
        "state": "chat" if chatting else "verdict" if games else "open",
        "round": room.round,
        "ends_in_ms": None if deadline is None else max(0, deadline - room.clock.now()),
        "answers_held": any(player.held for player in room.players.values()),
        "approves_lines": room.bots.memory.in_use and room.study.lines_need_approval,
        "problem": room.bots.problem,
        "counts": {
            "joined": len(players),
            "connected": sum(player.feed.connected for player in room.players.values()),
            "ready": sum(player.feed.connected for player in room.waiting.values()),
            "playing": phases[Phase.CHAT] + phases[Phase.VERDICT],
            "done": phases[Phase.DONE],
        },
        "players": players,
    }
