"""What a player has done in a room."""

from dataclasses import dataclass, field

from arena.game.cast import Outcome
from arena.game.forms import Answer, FormId
from arena.game.standing import Exit
from arena.study.model import Study


@dataclass(slots=True)
class Record:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """By game, for all that are over for the player, whether or not they may know them yet."""
    held: dict[str, int] = field(default_factory=dict)
    """The player's seat in each of those games that the host has not revealed."""
    answers: list[Answer] = field(default_factory=list)
    erased: bool = False

    def attempts(self, form: FormId, game: str | None = None) -> int:
        return sum(each.form is form and each.game == game for each in self.answers)

    def passed(self, form: FormId) -> bool:
        return any(each.form is form and each.passed for each in self.answers)

    def earned_exit(self, study: Study) -> Exit | None:
        """The way out for someone who has done all that a queue asks of them."""
        if study.matching != "queue" or len(self.outcomes) < study.games_per_player:
            return None
        if study.survey and not self.passed(FormId.SURVEY):
            return None
        last = next(reversed(self.outcomes.values()))
        return Exit.PARTNER_LEFT if last.partner_left else Exit.COMPLETED
