"""Takes people out of the waiting line, and begins their games."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice, starmap

from arena.game.cast import Cast, Occupant
from arena.game.matching.lookahead import MOST_PEOPLE, Lookahead, looks_ahead
from arena.game.matching.lots import Candidate
from arena.game.matching.queue import Draws, deal_bots, deal_queue
from arena.game.matching.rounds import deal_round
from arena.game.names import new_id
from arena.game.participant import Status, wait_ends_ms
from arena.languages import Translatable
from arena.refusal import Refusal
from arena.rooms import local_models
from arena.rooms.room import Mode, Player, Room
from arena.rooms.services import in_turns, log, timestamp
from arena.store import changes
from arena.store.changes import draft
from arena.store.games import StoredGame
from arena.store.tables import GameRow, SeatRow
from arena.study.model import milliseconds

FULL_MODEL_RECHECK_MS = 1000
SWEEPS_BETWEEN_GAMES = 45
"""Somebody who has not got ready after this many is not waited for."""


def start_round(room: Room) -> int:
    """Returns how many people are playing in it."""
    with starting_round(room) as ready:
        places = local_models.places(room)
        casts = deal_round(ready, room.study, room.services.rng, room.bots.authors, places)
        begin_round(room, casts)
    people = sum(occupant.player is not None for cast in casts for occupant in cast)
    log.info("Room %s began round %d. Players: %d.", room.code, room.round, people)
    return people


@contextmanager
def starting_round(room: Room) -> Iterator[list[Candidate]]:
    """Holds those who are ready, if a round can start. `begin_round` is called within it."""
    if room.study.matching != "rounds":
        raise Refusal(
            "no_rounds", Translatable("This room is a queue: it pairs people as they arrive.")
        )
    if room.bots.problem:
        raise Refusal("bots_unavailable", room.bots.problem)
    room.bots.health.try_again()
    with claim_waiting(room) as ready:
        if room.clock.paused:
            raise Refusal("paused", Translatable("The room is paused. Resume it first."))
        places = local_models.places(room)
        if (problem := room.bots.health.problem) and not places.working(room.study.bot_weights):
            raise Refusal("bots_unavailable", problem)
        yield ready


def begin_round(room: Room, casts: Sequence[Cast], *, disclosed: bool = False) -> None:
    also = round_changes(room)
    room.note_round(_begin_games(room, casts, also, room.round + 1, disclosed=disclosed))


def round_changes(room: Room) -> list[changes.Change]:
    """What is stored with the games of any round."""
    asked = [hook(room) for hook in room.services.hooks.round_starting]
    return [*asked, changes.set_room(room.code, finished=False)]


def match_soon(room: Room) -> None:
    """In the background, so that no acknowledgement takes longer because a match was made."""
    if room.study.matching == "queue":
        room.schedule_match(lambda: _match_queue(room))


def _match_queue(room: Room) -> None:
    room.bots.health.try_again()
    with claim_waiting(room) as waiting:
        if room.study.game_format.is_read:
            room.services.hooks.deal_to_readers(room, [room.players[x.id] for x in waiting])
            return
        if room.study.transcripts:
            # In homework, a pupil's own chat comes first.
            readers = [room.players[each.id] for each in waiting if each.roles]
            room.services.hooks.deal_to_readers(room, readers)
            waiting = [each for each in waiting if not each.roles]
        if room.bots.problem:
            log.error("Room %s cannot match anyone. %s", room.code, room.bots.problem)
            return
        places = local_models.places(room)
        draws = Draws(room.study, room.seed, room.draws, room.tally.dealt(), places)
        ahead = _lookahead(room, waiting)
        deal = deal_bots if room.mode is Mode.PRACTICE else partial(deal_queue, ahead=ahead)
        if casts := deal(waiting, room.study, draws, room.services.rng):
            _begin_games(room, casts, [changes.set_room(room.code, draws=draws.position)])
            room.note_draws(draws.position)
        if draws.must_wait and room.waiting:
            room.recheck_later(lambda: match_soon(room), FULL_MODEL_RECHECK_MS)
        elif ahead and ahead.has_refused:
            room.recheck_later(lambda: match_soon(room), _last_moments_ms(room) // 2)


def _lookahead(room: Room, waiting: Sequence[Candidate]) -> Lookahead | None:
    if len(waiting) < 2 or not looks_ahead(room.study):
        return None
    in_line, games = {each.id for each in waiting}, room.study.games_per_player
    coming = (
        each.as_candidate(0)
        for each in room.players.values()
        if each.id not in in_line and each.feed.connected and not each.status.exit
        if each.gameless_sweeps < SWEEPS_BETWEEN_GAMES or each.id in room.waiting
    )
    others = islice((each for each in coming if len(each.roles) < games), MOST_PEOPLE)
    soon_ms = room.clock.now() + _last_moments_ms(room)
    ends = {x: wait_ends_ms(room.players[x].status, room.study) or 0 for x in in_line}
    people = [*waiting, *others]
    pressed = {each for each, ends_ms in ends.items() if ends_ms <= soon_ms}
    return Lookahead(people, room.study, pressed) if len(people) <= MOST_PEOPLE else None


def _last_moments_ms(room: Room) -> int:
    """The end of a wait, in which any partner is better than none."""
    return milliseconds(room.study.wait_seconds / 10)


@contextmanager
def claim_waiting(room: Room) -> Iterator[list[Candidate]]:
    """Those who are ready and connected, earliest first. None can leave or time out meanwhile."""
    with room.matching_lock, ExitStack() as locks:
        room.note_matching()
        present = [player for player in room.waiting.values() if _can_be_matched(room, player)]
        for player in present:
            locks.enter_context(player.lock)
        still_here = [one for one in present if one.id in room.waiting and one.feed.connected]
        still_here.sort(key=lambda player: player.status.waiting_since_ms or 0)
        yield [player.as_candidate(room.round_began_ms) for player in still_here]


def _can_be_matched(room: Room, player: Player) -> bool:
    """Skips a player whose wait is over, since waiting for their lock would hold up the others."""
    ends_ms = wait_ends_ms(player.status, room.study)
    return player.feed.connected and (ends_ms is None or ends_ms > room.clock.now())


def _begin_games(
    room: Room,
    casts: Sequence[Cast],
    also: list[changes.Change],
    round_number: int | None = None,
    *,
    disclosed: bool = False,
) -> int:
    """In one transaction, and at the time returned. The caller holds all the players' locks."""
    now, started_at = room.clock.now(), timestamp()
    games: list[StoredGame] = []
    for cast in in_turns(casts):
        game_id = new_id("g", room.services.ids)
        row = draft(
            GameRow,
            id=game_id,
            room=room.code,
            round=round_number,
            started_at=started_at,
            started_ms=now,
            disclosed=disclosed,
        )
        seats = [seat_row(room, game_id, seat, each, now) for seat, each in enumerate(cast)]
        games.append(StoredGame(row, seats, messages=[], verdicts=[]))
    store_and_open(room, games, also)
    return now


def store_and_open(room: Room, games: Sequence[StoredGame], also: Sequence[changes.Change]) -> None:
    """Stores their rows and seats, and no messages."""
    seats = [seat for game in games for seat in game.seats]
    statuses = {seat.player_id: Status(seat.game_id) for seat in seats if seat.player_id}
    writes = [changes.add(row) for row in in_turns([*(game.row for game in games), *seats])]
    room.services.store.commit([*writes, *starmap(changes.set_status, statuses.items()), *also])
    for stored in in_turns(games):
        for player_id in filter(None, (seat.player_id for seat in stored.seats)):
            room.move(room.players[player_id], statuses[player_id])
        room.open_game(stored)


def seat_row(
    room: Room, game_id: str, seat: int, occupant: Occupant, now: int, excluded: str | None = None
) -> SeatRow:
    if occupant.player is None:
        return room.bots.seat_row(game_id, seat, occupant.name)
    since_ms = room.players[occupant.player].status.waiting_since_ms
    return draft(
        SeatRow,
        game_id=game_id,
        seat=seat,
        name=occupant.name,
        player_id=occupant.player,
        waited_ms=0 if since_ms is None else now - since_ms,
        excluded=excluded,
    )
