"""What the rules make of a stored game, from the few facts that decide it."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.formats import Role, reading_format
from arena.game.cast import Occupant, Outcome, outcome, subject
from arena.game.state import Ending, Game, Judged
from arena.study.model import HUMAN, Study


class SeatFacts(NamedTuple):
    """A seat's row, joined with those of its game, verdict and player."""

    game_id: str
    round: int | None
    started_at: str
    ending: str | None
    chat_ms: int | None
    closed: bool
    interrupted: bool
    counted_anyway: bool
    source_game_id: str | None
    disclosed: bool
    hands_human: int | None
    hands_machine: int | None
    name: str
    player_id: str | None
    waited_ms: int | None
    waived: bool
    stepped_out: str | None
    fault: str | None
    pastes: int
    hidden_tabs: int
    reconnections: int
    bot_version: str | None
    bot_hash: str | None
    excluded: str | None
    game_number: int | None
    choice: str | None
    confidence: int | None
    reason: str | None
    chips: str | None  # as JSON
    erased: bool | None
    spoke: bool

    @property
    def is_person(self) -> bool:
        return bool(self.player_id) or self.name == HUMAN


@dataclass(frozen=True, slots=True)
class Position:
    """How a game stands for one seat. Its `outcome` names no game and no player."""

    outcome: Outcome
    partners: tuple[int, ...]
    subject: int
    conversation: str
    speaks_first: bool

    @property
    def is_judge(self) -> bool:
        return self.outcome.role is Role.INTERROGATOR


class Result(NamedTuple):
    seats: list[SeatFacts]
    positions: list[Position]

    @property
    def ending(self) -> str | None:
        """A witness steps out unseen, so the stored ending is then the judge's."""
        left = [seat.stepped_out for seat in self.seats if seat.stepped_out]
        if not left:
            return self.seats[0].ending
        return Ending.SAFETY.value if Ending.SAFETY in left else left[0]

    @property
    def judges(self) -> list[int]:
        """The seats of the people who judge."""
        return [n for n, x in enumerate(self.positions) if x.is_judge and self.seats[n].player_id]

    @property
    def successes(self) -> int:
        """For each of its people: a person passes as human just when the verdict is right."""
        return sum(bool(self.positions[seat].outcome.correct) for seat in self.judges)

    def partners(self, seat: int) -> list[SeatFacts]:
        return [self.seats[partner] for partner in self.positions[seat].partners]

    def was_missed(self, seat: int) -> bool:
        """Whether its judge gave no verdict, or its witness left. Reporting a chat is neither."""
        own = self.seats[seat]
        absent = not (own.choice or own.waived) if self.positions[seat].is_judge else own.fault
        return bool(own.closed and absent and not own.stepped_out)

    def was_judged_without_chat(self, seat: int) -> bool:
        """Whether its judge chose not to write, or to decide before any reply could come."""
        own, partners = self.seats[seat], self.partners(seat)
        if not (own.choice or own.waived):  # a rating, or a verdict that was erased
            return False
        heard = any(each.spoke for each in partners)
        if own.ending != Ending.EARLY_VERDICT:
            return not own.spoke and (heard or self.positions[seat].speaks_first)
        return not own.spoke or not (heard or any(each.fault for each in partners))

    def was_finished(self, seat: int, study: Study) -> bool:
        """False while it runs, and for someone who abandoned it."""
        own = self.seats[seat]
        if own.choice or own.waived or own.stepped_out:
            return True
        # A survey shows that they were still there. With no reveal, they were given their code.
        return own.closed and bool(
            study.survey or study.reveal == "never" or not self.was_missed(seat)
        )


def positions(study: Study, seats: list[SeatFacts]) -> list[Position]:
    numbered = list(enumerate(seats))
    format = reading_format(len(seats)) if seats[0].source_game_id else None
    game = Game.begin("", study, 0, format)._replace(
        verdicts=tuple(Judged(n, "", x.choice, 0, "", 0) for n, x in numbered if x.choice),
        waived=tuple(n for n, seat in numbered if seat.waived),
        stepped_out={n: Ending(seat.stepped_out) for n, seat in numbered if seat.stepped_out},
        closed=seats[0].closed,
    )
    cast = tuple(Occupant("", "anyone" if seat.is_person else None) for seat in seats)
    faulty = [n for n, seat in numbered if seat.fault]
    found = []
    for n, _ in numbered:
        labels = {side.partner: label for label, side in game.format.sides[n].items()}
        about = subject(game, cast, n)
        result, first = outcome(game, cast, n, faulty), game.speaker(0) == n
        found.append(Position(result, tuple(labels), about, labels[about], first))
    return found
