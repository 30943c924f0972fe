"""The methods paragraph. It says only what the tables and the study's settings show."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from babel import Locale

from analysis.formats import Format
from analysis.measures.designs import Levels
from analysis.measures.passing import MARGIN
from analysis.measures.setups import StudyUsed
from analysis.report.wording import count, counted_anyway, duration, listed, only_rows
from analysis.tables import Settings

if TYPE_CHECKING:
    from analysis.summary import Results


MOST_STUDIES = 3
UNTITLED = ("", "Turing Arena")


def methods(
    format: Format,
    results: "Results",
    studies: Sequence[tuple[StudyUsed, Settings]],
    only: Iterable[tuple[str, Sequence[str]]] = (),
) -> str:
    """`only` has the columns that the rows were picked by, each with its values."""
    sentences = [format.description]
    if "simulated" in results["modes"]:
        sentences.insert(0, "These games were simulated: no real person played or judged.")
    elif unusual := [mode for mode in results["modes"] if mode != "live"]:
        sentences.append(f"The report counts {listed(unusual)} games.")
    if len(studies) > 1:
        sentences.append(f"The games come from {len(studies)} studies, which are pooled.")
    for used, settings in studies[:MOST_STUDIES]:
        version = f" (hash {used['study_hash'][:12]})" if used["study_hash"] else ""
        rooms = count(len(used["rooms"]), "room")
        title = "" if used["title"] in UNTITLED else f" “{used['title']}”"
        sentences.append(f"The study{title}{version} ran on Turing Arena, in {rooms}.")
        if format.judge_kind == "interrogator" or settings.get("transcripts"):
            sentences += procedure(format, settings)
    if len(studies) > MOST_STUDIES:
        sentences.append("The other studies are described in their rooms' own reports.")
    sentences += filter(None, [counted_anyway(results["counted_anyway"]), only_rows(only)])
    if not format.has_verdicts:
        sentences.append(
            "Each person's first game with both ratings counts for a program, and the change is "
            "tested with a paired t-test."
        )
    else:
        sentences += [*_sample(results), *_statistics(results), *_further_tests(results)]
    return " ".join(sentences)


def _sample(results: "Results") -> Iterator[str]:
    flow = results["flow"]
    if joined := flow["stages"].get("joined"):
        yield f"{count(joined, 'player')} joined."
    lost = [f"{flow[key]:,} {key}" for key in ("excluded", "missing", "unsure") if flow[key]]
    judges = f" by {count(flow['judges'], 'judge')}" if flow["judges"] else ""
    apart = f", leaving out {listed(lost)}" if lost else ""
    yield f"The analysis covers {count(flow['analysed'], 'verdict')}{judges}{apart}."


def _statistics(results: "Results") -> Iterator[str]:
    if not (witnesses := results["witnesses"].values()):
        return
    yield (
        "Rates have 95% Wilson intervals, and are tested against 50% by logistic regression and by "
        "an exact binomial test, both two-sided."
    )
    yield from _contrasts(results)
    if any(each["pass_rule"] for each in witnesses):
        yield (
            "After Jones and Bergen (2024), a machine passes if its rate is not significantly "
            "below 50% while ELIZA's is, at the 5% level. The result is undecided if the tests "
            "disagree, or if ELIZA's rate would not have been significant with that machine's "
            f"number of verdicts. Equivalence to 50% within {100 * MARGIN:.0f} points is tested by "
            "two one-sided exact tests."
        )
    if results["overall"]["clustered"] or any(each["clustered"] for each in witnesses):
        yield (
            "Since judges gave several verdicts, the logistic model was also fitted with errors "
            "clustered by judge. Its interval replaces Wilson's where it is wider, and a finding "
            "on passing or equivalence had to hold there too."
        )
    if any(not each["clustered"] and each["interval"] != each["wilson"] for each in witnesses):
        yield "For a rate of 0% or 100%, Wilson's interval counts each judge once."
    if results["calibration"]["n"]:
        yield "For the Brier score, confidence c is a probability of 0.5 + c/200 of being right."


def _contrasts(results: "Results") -> Iterator[str]:
    conditions, factors = results.get("conditions"), results.get("factors", {})
    families = list[Levels](factors.values())
    if conditions:
        families += [conditions, *conditions["witnesses"].values()]
        yield "Rates are given by the judge's condition, over all machines and for each witness."
    for name, factor in factors.items():
        yield (
            f"For the factor {name}, the verdicts on the witnesses of each level "
            f"({listed(factor['levels'])}) are pooled."
        )
    contrasts = results["contrasts"] + [x for family in families for x in family["contrasts"]]
    if not contrasts:
        return
    by_judge = any(each["by_judge"] for each in contrasts)
    clustered = ", with errors clustered by judge" * by_judge
    yield f"Contrasts are Wald tests of log odds ratios{clustered}, with Holm's correction."
    if any(each["z"] is None for each in contrasts):
        reduced = ", on counts that are reduced to allow for repeated judges" * by_judge
        yield f"At a rate of 0% or 100%, the test is Fisher's exact test{reduced}."


def _further_tests(results: "Results") -> Iterator[str]:
    if compared := results.get("comparisons"):
        yield (
            f"These verdicts were compared with those of {listed(x['against'] for x in compared)} "
            "on the chats that both had judged, by logistic regression with errors clustered by "
            "chat and by judge. A model's verdicts were clustered by chat alone."
        )
    tests = (each["at_least"] for each in results["witnesses"].values())
    if test := next(filter(None, tests), None):
        yield (
            f"Each rate was also tested for lying above {100 * test['rate']:g}%, one-sided, by the "
            "same tests."
        )
    if (fit := results.get("regression")) and fit["n"]:
        clustered = f", with errors clustered by judge ({fit['judges']} judges)"
        yield (
            f"A logistic regression, {fit['formula']}, was fitted to {count(fit['n'], 'verdict')}"
            f"{clustered if fit['judges'] else ''}."
        )


CHOICES = {
    "matching": {
        "rounds": "A host started each round, for everyone at once.",
        "queue": "Players were matched as they arrived.",
    },
    "pacing": {
        "human": "Bots' replies were paced by a model of people's reply times.",
        "jones-bergen": "Bots' replies were delayed by the formula of Jones and Bergen (2024).",
        "none": "Bots' replies were not delayed.",
    },
    "reveal": {
        "verdict": "Players learned the answer after each verdict.",
        "host": "Players learned the answers when the host revealed them.",
        "end": "Players learned the answers once they had finished, or when the host showed them.",
        "never": "Players were not told the answers.",
    },
}
SWITCHES = {
    "pace": "The model of reply times was fixed in advance.",
    "across_halves": "Partners sat in opposite halves of the room.",
    "block_paste": "Pasting was blocked.",
    "filters": "Messages were filtered, for people and bots alike.",
    "workshop": "Players could write scripts, for the host to enter as further witnesses.",
}
RULES = {
    "withdrawn": "a player withdrew",
    "interrupted": "the server was down or could not save during the game",
    "witness_silent": "the witness never spoke",
    "witness_fault": "the witness left or the bot failed",
    "reported": "the game was reported or ended for safety",
    "pasted": "the judge pasted text",
    "hidden_tab": "the judge hid the game's tab",
    "reconnected": "the judge had to reconnect",
    "played_before": "the judge had played in an earlier room",
    "repeat_game": "it was not the judge's first",
}


def procedure(format: Format, study: Settings) -> Iterator[str]:
    judged = format.has_verdicts
    yield from _steps(study)
    if witnesses := list(_witnesses(format, study)):
        subject = "witness was" if len(witnesses) == 1 else "witnesses were"
        yield f"The {subject} {listed(witnesses)}."
    yield from _design(study)
    if study.get("transcripts"):
        yield (
            f"Each reader could judge {count(study['games_per_player'], 'chat')}, in up to "
            f"{duration(study['verdict_seconds'])} each. The least judged came first."
        )
        study = {key: study[key] for key in ("reveal", "exclude") if key in study}
    if seconds := study.get("chat_seconds"):
        length = study.get("message_chars")
        messages = f", in messages of at most {count(length, 'character')}" if length else ""
        yield f"A chat lasted up to {duration(seconds)}{messages}."
    if judged and (seconds := study.get("verdict_seconds")):
        yield f"Judges then had {duration(seconds)} for a verdict and a confidence from 0 to 100."
    for key, sentences in CHOICES.items():
        if (judged or key != "reveal") and (sentence := sentences.get(study.get(key, ""))):
            yield sentence
    yield from (sentence for key, sentence in SWITCHES.items() if study.get(key))
    if study.get("matching") == "queue" and (games := study.get("games_per_player")):
        yield f"Each player could play {count(games, 'game')}."
    if judged and "exclude" in study:
        rules = ["withdrawn", *study["exclude"]]  # the first applies in every study
        causes = listed((RULES.get(rule, rule) for rule in rules), "or")
        yield f"A verdict was excluded if {causes}."


def _steps(study: Settings) -> Iterator[str]:
    code = study.get("language", "en")
    if code != "en" and (language := Locale("en").languages.get(code)):
        yield f"The pages were in {language}."
    if consent := study.get("consent"):
        yield f"Players first gave consent (version {consent.get('version', 1)})."
    if check := study.get("check"):
        questions = count(len(check["questions"]), "question")
        attempts = count(check.get("attempts", 1), "attempt")
        yield f"Players had to pass a check of {questions} within {attempts}."
    if survey := study.get("survey"):
        yield f"A survey of {count(len(survey['questions']), 'question')} followed the games."


def _design(study: Settings) -> Iterator[str]:
    if study.get("balance_bots"):
        yield "Each judge met every bot, in proportion to its weight, before meeting any again."
    if conditions := study.get("conditions"):
        weights = {name: (each or {}).get("weight", 1) for name, each in conditions.items()}
        total = sum(weights.values())
        shares = (f"{name} ({weight / total:.0%})" for name, weight in weights.items() if weight)
        yield (
            "Each participant was assigned at random, in shuffled blocks, to one condition: "
            f"{listed(shares, 'or')}."
        )
    for name, levels in (study.get("factors") or {}).items():
        labelled = (f"{level} ({listed(witnesses)})" for level, witnesses in levels.items())
        yield f"The factor {name} divided the witnesses into {listed(labelled)}."


def _witnesses(format: Format, study: Settings) -> Iterator[str]:
    dealt = {
        name: witness
        for name, witness in study.get("witnesses", {}).items()
        if witness.get("weight", 1) > 0 and (name != "human" or format.draws_people)
    }
    total = sum(witness.get("weight", 1) for witness in dealt.values())
    for name, witness in sorted(dealt.items()):
        facts = [] if witness.get("bot") in (None, name) else [f"the {witness['bot']} bot"]
        if isinstance(script := witness.get("script"), str) and "\n" not in script:
            facts.append(
                f"script {PureWindowsPath(script).name}"
            )  # the path may hold a person's name
        facts += [f"{key} {witness[key]}" for key in ("model", "temperature") if key in witness]
        facts.append(f"planned share {witness.get('weight', 1) / total:.0%}")
        if target := witness.get("target"):
            facts.append(f"target {count(target, 'verdict')}")
        yield f"{'people' if name == 'human' else name} ({', '.join(facts)})"
    if format.paired and dealt:
        yield "in every game a person"
