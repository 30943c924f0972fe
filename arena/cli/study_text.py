"""A study from its file, and in plain words."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from textwrap import fill

import click

from arena.cli.power import power_lines
from arena.game.matching.lots import shortest_cycle
from arena.game.matching.queue import block_size
from arena.study.advice import people_at_once, possible_exits
from arena.study.model import HUMAN, Study
from arena.study.reader import StudyError, read_study
from arena.study.sections import Questions
from arena.witnesses.making import hash_of, try_bots
from bots import Access
from bots.text_files import decode

_REVEALS = {
    "verdict": "They learn the answer after each verdict.",
    "host": "They learn the answers when the host shows them.",
    "end": "They learn the answers at the end.",
    "never": "They never learn the answers.",
}
_PACINGS = {
    "human": "Bots reply at the pace of the room's people.",
    "jones-bergen": "Bots reply after the delay of Jones and Bergen.",
    "none": "Bots reply at once.",
}
_EXCLUSIONS = {
    "withdrawn": "someone in the game withdrew",
    "interrupted": "the server was down or could not save during the game",
    "witness_silent": "a witness never spoke",
    "witness_fault": "a human witness left, or a bot failed",
    "reported": "the chat was reported, or stopped for safety",
    "pasted": "the judge pasted, or tried to",
    "hidden_tab": "the judge hid the tab",
    "reconnected": "the judge reconnected",
    "played_before": "the judge played in an earlier room",
    "repeat_game": "it is not the judge's first",
}


def read_checked(file: Path) -> tuple[Study, str]:
    """The study and its hash, once each of its bots has been made."""
    try:
        text = decode(file.read_bytes())
        study = read_study(text)
        with chdir(file.parent):
            return study, hash_of(text, try_bots(study, Access()))
    except UnicodeDecodeError as error:
        raise click.ClickException(f"{file} is not plain text. Save it as UTF-8.") from error
    except (StudyError, OSError) as error:
        raise click.ClickException(f"{file}: {error}") from error


def explain(study: Study, study_hash: str) -> str:
    parts = {
        "The participant's way": [f"{n}. {step}" for n, step in enumerate(_steps(study), 1)],
        "The game": [" ".join(_game(study))],
        "Witnesses": list(_witnesses(study)),
        "Conditions and factors": list(_design(study)),
        "People needed": [*_crowd(study), *power_lines(study)],
        "Completion codes": list(_codes(study)),
        "A verdict is excluded if": [
            f"{words} ({rule})"
            for rule, words in _EXCLUSIONS.items()
            if rule in ("withdrawn", *study.exclude)
        ],
        "The hash to register (SHA-256 of this file and its scripts)": [study_hash],
    }
    blocks = [study.title + (" (a pilot: reports leave it out unless asked)" * study.pilot)]
    for heading, lines in parts.items():
        if lines:
            blocks.append("\n".join([heading, *map(_indented, lines)]))
    return "\n\n".join(blocks)


def _steps(study: Study) -> Iterator[str]:
    if study.prolific:
        yield f"They open the link, with their id in {study.prolific.id_parameter}."
    if study.consent:
        more = ", and choose whether their text may be published" * study.consent.ask_to_publish
        yield f"They consent (version {study.consent.version}){more}."
    if study.conditions or (study.instructions and study.instructions.text):
        yield f"They read the instructions{' for their condition' * bool(study.conditions)}."
    if study.check:
        attempts = _count(study.check.attempts, "attempt")
        yield f"They have {attempts} at a check of {_asked(study.check)}."
    games = _count(study.games_per_player, "game")
    if study.matching == "rounds":
        yield "They wait for the host to start each round."
    elif study.transcripts:
        yield f"They read {games} from {', '.join(study.transcripts.rooms)}, or all that are left."
    else:
        yield f"They play {games}. A wait for a partner ends after {_time(study.wait_seconds)}."
    if study.survey:
        yield f"After {games}, and before its answer, they fill in {_asked(study.survey)}."
    yield _REVEALS[study.reveal]
    if study.debrief:
        yield "They read the debrief, and may withdraw."
    if study.prolific:
        yield f"They return to {study.prolific.return_url}"


def _game(study: Study) -> Iterator[str]:
    yield study.game_format.description
    if study.transcripts:
        yield f"They have {_time(study.verdict_seconds)} for each, and get only publishable text."
        return
    yield f"The chat ends after {_time(study.chat_seconds)}, or"
    yield f"{_count(study.messages_per_game, 'message')} of up to"
    yield f"{_count(study.message_chars, 'character')}."
    yield f"They then have {_time(study.verdict_seconds)} to answer."
    yield "Bots reply at the pace that this file holds." if study.pace else _PACINGS[study.pacing]
    for role in dict.fromkeys(study.game_format.seats):
        if getattr(study.instructions, role, ""):
            yield f"The {role} has instructions with each game."
    if not study.restyle_bots:
        yield "Their case and final punctuation stay as they wrote them."
    yield f"Pasting is {'blocked' if study.block_paste else 'allowed'} and recorded."
    yield f"The safety filters are {'on' if study.filters else 'off'}."
    yield f"The language is '{study.language}'."


def _cut_short(text: str, longest: int = 60) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def _witnesses(study: Study) -> Iterator[str]:
    total = sum(study.weights.values())
    for name, weight in study.weights.items():
        witness = study.witnesses[name]
        target = f", until it has {witness.target:,}" if witness.target else ""
        options = (f"{key} = {_cut_short(repr(value))}" for key, value in witness.options.items())
        bot = "" if name == HUMAN else f" ({', '.join([f'bot {witness.bot or name}', *options])})"
        yield f"{name}: {weight / total:.0%} of the verdicts{target}{bot}"
    if study.matching == "queue" and study.weights:
        seed = "a seed drawn for the room" if study.seed is None else f"the seed {study.seed}"
        if study.meet_again:
            yield f"Each is drawn independently, from {seed}. People may meet again."
        else:
            yield f"They are drawn in shuffled blocks of {block_size(study)}, from {seed}."
    if study.balance_bots:
        yield "A judge meets each bot, by its weight, before any again."
    if study.targets:
        yield "The intake closes once every target is met."


def _design(study: Study) -> Iterator[str]:
    weights = study.condition_weights
    for name, weight in weights.items():
        more = ", with added instructions" * bool(study.conditions[name].instructions)
        yield f"{name}: {weight / sum(weights.values()):.0%} of the participants{more}"
    if weights:
        yield f"They are assigned on joining, in shuffled blocks of {shortest_cycle(weights)}."
    for factor, levels in study.factors.items():
        listed = "; ".join(f"{level} ({', '.join(names)})" for level, names in levels.items())
        yield f"The factor {factor}: {listed}"


def _crowd(study: Study) -> Iterator[str]:
    if not (people := people_at_once(study)):
        return
    why = f", since each needs {people - 1} different partners" * (people > 2)
    yield f"At least {people} people must be there at once for all to finish{why}."
    if not study.game_format.always_has_two_people:
        yield "The last to finish may find no partner, since even a bot's game needs two in line."
    elif study.games_per_player % 2:
        yield "With an odd number of people, one is left a game short."


def _codes(study: Study) -> Iterator[str]:
    if recruiter := study.prolific:
        for reason in possible_exits(study):
            yield f"{reason}: {recruiter.code(reason) or 'no code'}"
        yield f"left, of their own accord: {recruiter.codes.left or 'no code'}"
        if recruiter.bonus_per_game or recruiter.bonus_per_success:
            yield (
                f"The bonus is {recruiter.bonus_per_game:.2f} for a game, and "
                f"{recruiter.bonus_per_success:.2f} for a right verdict or for passing as human. "
                "These are whole pounds or dollars, in your study's currency at the recruiter."
            )


def _asked(form: Questions) -> str:
    ids = ", ".join(each.id for each in form.questions)
    return f"{_count(len(form.questions), 'question')} ({ids})"


def _time(seconds: float) -> str:
    return _count(seconds, "second") if seconds % 60 else _count(seconds / 60, "minute")


def _count(number: float, noun: str) -> str:
    return f"{number:,g} {noun}{'' if number == 1 else 's'}"


def _indented(line: str) -> str:
    hanging = "     " if line[0].isdigit() else "  "
    return fill(
        f"  {line}", 100, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
