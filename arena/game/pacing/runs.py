"""How one witness wrote in one game, as their judge saw it."""

from dataclasses import dataclass

from arena.game.cast import Cast
from arena.game.state import Game
from arena.game.style import ends_with_stop, majority, starts_with_capital

LONGEST_RUN = 20


@dataclass(frozen=True, slots=True)
class Gap:
    seconds: float
    heard_chars: int
    chars: int = 0


@dataclass(frozen=True, slots=True)
class Run:
    witness: str
    replies: tuple[Gap, ...]
    unanswered: Gap | None = None
    """A reply that has not come, and so takes at least this long."""
    ended: bool = True
    spoke_first: bool = False
    capitals: bool | None = None
    full_stops: bool | None = None


def runs_of(game: Game, cast: Cast, now: int) -> list[Run]:
    """None for a game with erased messages, whose lengths are no longer known."""
    if not all(said.shown_text for each in game.transcripts for said in each[: 2 * LONGEST_RUN]):
        return []
    return [_run_of(game, seat, cast[seat].name, now) for seat in game.format.judged]


def _run_of(game: Game, seat: int, witness: str, now: int) -> Run:
    conversation = game.format.sides[seat]["A"].conversation
    transcript = game.transcripts[conversation]
    replies: list[Gap] = []
    texts: list[str] = []
    since_ms, heard_chars = game.started_ms, 0
    for said in transcript[: 2 * LONGEST_RUN]:
        if said.seat == seat:
            replies.append(Gap(_seconds(since_ms, said.at_ms), heard_chars, len(said.shown_text)))
            texts.append(said.shown_text)
        since_ms, heard_chars = said.at_ms, len(said.shown_text)
    owes_reply = game.speaker(conversation) == seat and len(transcript) <= 2 * LONGEST_RUN
    until_ms = game.chat_end.at_ms if game.chat_end else now
    return Run(
        witness=witness,
        replies=tuple(replies),
        unanswered=Gap(_seconds(since_ms, until_ms), heard_chars) if owes_reply else None,
        ended=game.chat_end is not None,
        spoke_first=game.format.conversations[conversation][0] == seat,
        capitals=majority(map(starts_with_capital, texts)),
        full_stops=majority(map(ends_with_stop, texts)),
    )


def _seconds(from_ms: int, to_ms: int) -> float:
    return max(1, to_ms - from_ms) / 1000
