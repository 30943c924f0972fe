"""A room's bots, and what they share from game to game."""

from collections.abc import Sequence
from functools import cached_property, partial

import bots
from arena.live.bot_mind import BotMind
from arena.live.listener import Listener
from arena.live.memory import RoomMemory
from arena.live.permissions import RoomAccess
from arena.live.plugins.mind import PluginMind, is_plugin
from arena.live.services import Services
from arena.live.witnesses import make_bot, try_bots
from arena.live.workshop_bot import WorkshopBot
from arena.live.workshop_witnesses import EnteredScripts
from arena.store import changes
from arena.store.drafts import draft
from arena.store.rooms import StoredRoom
from arena.store.tables import SeatRow, SpendingRow
from arena.study.model import Study
from arena.study.reader import StudyError


class StoredBudget(bots.Budget):
    def __init__(self, services: Services, room: str, witness: str, spent: int) -> None:
        super().__init__(spent)
        self._services = services
        self._room = room
        self._witness = witness

    def spend(self, tokens: int) -> None:
        super().spend(tokens)
        change = changes.add(SpendingRow(room=self._room, witness=self._witness, tokens=tokens))
        self._services.later(0, lambda: self._services.lane.commit([change]))


class BotBench:
    def __init__(self, stored: StoredRoom, study: Study, services: Services) -> None:
        code = stored.row.code
        self.memory = RoomMemory(code, study, services)
        self.listener = Listener(stored, study)
        self.scripts = EnteredScripts(study, stored.scripts)
        self._study = study
        self._services = services
        self._access = RoomAccess(services.permissions, stored.files)
        self._budgets = {
            name: StoredBudget(services, code, name, stored.tokens_spent.get(name, 0))
            for name in study.bots
        }

    @cached_property
    def problem(self) -> str | None:
        """Why the bots cannot play, as after a restart without a key that they had before."""
        try:
            self._samples = try_bots(self._study, self._access)
        except StudyError as error:
            return str(error)
        return None

    def seat_row(self, game_id: str, seat: int, name: str) -> SeatRow:
        """All that is needed to make the same bot again. Only valid without a `problem`."""
        fingerprint: str | None
        if name in self.scripts:
            version, fingerprint = WorkshopBot.version, self.scripts.fingerprint(name)
        else:
            version, fingerprint = self._samples[name].version, self._samples[name].fingerprint
        return draft(
            SeatRow,
            game_id=game_id,
            seat=seat,
            name=name,
            bot_seed=self._services.rng.getrandbits(62),
            bot_version=str(version),
            bot_hash=fingerprint,
            lines_known=len(self.memory.lines),
        )

    def mind(
        self, seat: SeatRow, partner: str | None, past_replies: Sequence[bots.Reply]
    ) -> BotMind | PluginMind:
        witness, plugins = self._study.bots.get(seat.name), self._services.plugins
        if plugins and witness and is_plugin(witness.bot or seat.name):
            context = partial(self._context, seat, partner)
            return PluginMind(plugins, self._study, seat.name, context, past_replies)
        return BotMind(partial(self.make, seat, partner), past_replies)

    def make(self, seat: SeatRow, partner: str | None) -> bots.Bot:
        if seat.name in self.scripts:
            return WorkshopBot(self.scripts.text(seat.name), self._study, seat.bot_seed)
        return make_bot(self._study, seat.name, self._context(seat, partner))

    def _context(self, seat: SeatRow, partner: str | None) -> bots.Context:
        return bots.Context(
            seed=seat.bot_seed,
            partner=partner,
            room_lines=self.memory.lines[: seat.lines_known],
            budget=self._budgets[seat.name],
            access=self._access,
        )
