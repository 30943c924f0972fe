"""A room's bots, and what they share from game to game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import bots
from arena.rooms.services import Services
from arena.store import changes
from arena.store.changes import draft
from arena.store.rooms import StoredRoom
from arena.store.tables import SeatRow, SpendingRow
from arena.study.model import HUMAN, Study, Witness
from arena.study.reader import StudyError
from arena.witnesses.health import BotHealth
from arena.witnesses.making import MODELS, make_bot, try_bots
from arena.witnesses.memory import RoomMemory
from arena.witnesses.pace_learner import PaceLearner
from arena.witnesses.permissions import RoomAccess
from arena.witnesses.plugins import PluginReplier, is_plugin
from arena.witnesses.replies import Replier
from arena.witnesses.reply_timers import ReplyTimers
from bots.local import Local

PLUGIN_FAILURES = 2
"""A single failure may lie with one message, and need not hold up a round."""


class StoredBudget(bots.Budget):
    def __init__(self, services: Services, room: str, witness: str, spent: int) -> None:
        super().__init__(spent)
        self._services = services
        self._room = room
        self._witness = witness

    def spend(self, tokens: int) -> None:
        super().spend(tokens)
        change = changes.add(SpendingRow(room=self._room, witness=self._witness, tokens=tokens))
        self._services.later(0, lambda: self._services.store.commit([change]))


@dataclass(frozen=True, slots=True)
class PlayersBot:
    """A witness that one of the room's players wrote."""

    author: str
    entered: bool
    """One that was taken out stays known, since its game may still be running."""
    version: str
    fingerprint: str
    make: Callable[[int | None], bots.Bot]
    """Takes the seed."""


class RoomBots:
    def __init__(self, stored: StoredRoom, study: Study, services: Services) -> None:
        code = stored.row.code
        self.memory = RoomMemory(code, study, services)
        self.pace_learner = PaceLearner(stored, study)
        self.timers = ReplyTimers(self.pace_learner)
        self.study = study
        """With the players' bots among its witnesses."""
        self._players_bots: Mapping[str, PlayersBot] = {}
        self._study = study
        self._services = services
        self._access = RoomAccess(services.permissions, stored.files)
        self._budgets = {
            name: StoredBudget(services, code, name, stored.tokens_spent.get(name, 0))
            for name in study.bots
        }
        kinds = {name: each.bot or name for name, each in study.bots.items()}
        self._plugin_names = {name for name, bot in kinds.items() if is_plugin(bot)}
        limits = {name: 1 for name, bot in kinds.items() if bot in MODELS}
        limits |= dict.fromkeys(self._plugin_names, PLUGIN_FAILURES)
        self.health = BotHealth(limits, self._greet, services)

    @cached_property
    def problem(self) -> str | None:
        """Why the bots cannot play, as after a restart without a key that they had before."""
        try:
            self._samples = try_bots(self._study, self._access)
        except StudyError as error:
            return error.sentence
        return None

    @cached_property
    def local(self) -> dict[str, Local]:
        """A sample of each witness that runs on a local model."""
        if all((x.bot or name) != "local" for name, x in self._study.bots.items()) or self.problem:
            return {}
        return {name: bot for name, bot in self._samples.items() if isinstance(bot, Local)}

    @property
    def authors(self) -> dict[str, str]:
        return {name: each.author for name, each in self._players_bots.items()}

    def set_players_bots(self, players_bots: Mapping[str, PlayersBot]) -> None:
        """People keep their share. Each entered bot gets as much of the rest as the average bot."""
        study, own = self._study, self._study.bot_weights
        count = max(1, len(own) + sum(each.entered for each in players_bots.values()))
        # With no bot to make room, the players' bots take half of the verdicts.
        weight = (sum(own.values()) or study.weights.get(HUMAN, 0)) / count
        shrunk = {
            name: study.witnesses[name].model_copy(update={"weight": x * (len(own) / count)})
            for name, x in own.items()
        }
        added = {
            name: Witness(bot="eliza").model_copy(update={"weight": weight * each.entered})
            for name, each in players_bots.items()
        }
        self._players_bots = players_bots
        self.study = study.model_copy(update={"witnesses": study.witnesses | shrunk | added})

    def seat_row(self, game_id: str, seat: int, name: str) -> SeatRow:
        """All that is needed to make the same bot again. Only valid without a `problem`."""
        bot = self._players_bots.get(name) or self._samples[name]
        return draft(
            SeatRow,
            game_id=game_id,
            seat=seat,
            name=name,
            bot_seed=self._services.rng.getrandbits(62),
            bot_version=str(bot.version),
            bot_hash=bot.fingerprint,
            lines_known=len(self.memory.lines),
        )

    def replier(
        self, seat: SeatRow, partner: str | None, past_replies: Sequence[bots.Reply]
    ) -> Replier | PluginReplier:
        if (plugins := self._services.plugins) and seat.name in self._plugin_names:
            context = partial(self._context, seat, partner)
            return PluginReplier(plugins, self._study, seat.name, context, past_replies)
        return Replier(partial(self.make, seat, partner), past_replies)

    def make(self, seat: SeatRow, partner: str | None) -> bots.Bot:
        if own := self._players_bots.get(seat.name):
            return own.make(seat.bot_seed)
        return make_bot(self._study, seat.name, self._context(seat, partner))

    def _greet(self, name: str) -> bots.Reply:
        context = bots.Context(budget=self._budgets[name], access=self._access)
        if (plugins := self._services.plugins) and name in self._plugin_names:
            return PluginReplier(plugins, self._study, name, lambda: context, []).answer(["hi"])
        return make_bot(self._study, name, context).reply("hi")

    def _context(self, seat: SeatRow, partner: str | None) -> bots.Context:
        return bots.Context(
            seed=seat.bot_seed,
            partner=partner,
            room_lines=self.memory.lines[: seat.lines_known],
            budget=self._budgets[seat.name],
            access=self._access,
        )
