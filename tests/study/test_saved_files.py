"""The guide's study, as Windows, word processors and people save it."""

import re

import pytest

from arena.study.reader import StudyError, plan_hash, read_study
from bots.text_files import decode
from tests.support.online import GUIDE

CLEAN = GUIDE.replace("Not at all", "Didn’t try, café")


def curled(opening, closing):
    return re.sub(r'(?<=[ \[])"', opening, CLEAN).replace('"', closing)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends_change_neither_the_study_nor_its_hash(encoding, newline):
    saved = decode((CLEAN + "\n").replace("\n", newline).encode(encoding))
    assert (read_study(saved), plan_hash(saved, {})) == (read_study(CLEAN), plan_hash(CLEAN, {}))


@pytest.mark.parametrize(
    "saved",
    [
        curled("“", "”"),
        curled("„", "“"),
        curled("«", "»"),
        curled("‘", "’"),
        curled('"', "”"),
        curled("“", "”").replace("”, “", "”,\n  “"),
        CLEAN.replace(" = ", "\u00a0=\u00a0"),
        CLEAN.replace("\nid =", "\n\u200bid ="),
        CLEAN.replace("\nid =", "\n\t  id ="),
        CLEAN.replace("\n", "\v"),
        CLEAN.replace("= true", "= True").replace("= false", "= FALSE"),
        CLEAN + "\x1a",
        f"```toml\n{CLEAN}```\n",
    ],
    ids=range(13),
)
def test_what_a_word_processor_does_is_undone(saved):
    assert read_study(saved) == read_study(CLEAN)


def test_the_text_of_a_value_is_never_touched():
    text = 'He said “no”, then "yes" – True\u00a0# 1'
    study = read_study(f'title = “{text}”\n[debrief]\ntext = """\n{text} = “x”\n"""')
    assert (study.title, study.debrief.text.strip()) == (text, f"{text} = “x”")


QUESTION = '[[survey.questions]]\nid = "a"\ntext = "A?"\n'


@pytest.mark.parametrize(
    ("text", "explanation"),
    [
        ("{\\rtf1\\ansi title", "Save it as plain text"),
        ('[witnesses.eliza]\nscript = "C:\\Users\\me.txt"', "each backslash twice"),
        ('[consent]\ntext = "One\nTwo"', "several lines"),
        ("[consent]\nversion = 2", "'consent.text' is missing"),
        ('[debrief]\ntext = "a"\n[debrief]', "only once"),
        ('[debrief]\ntext = "a"\npilot = true', "above the first [section]"),
        (QUESTION.replace("[[", "[").replace("]]", "]"), "double brackets"),
        (QUESTION * 2, "Two questions have the id 'a'"),
        (QUESTION + 'choises = ["x", "y"]', "Did you mean 'choices'?"),
        (QUESTION + 'choices = ["x"]', "at least two choices"),
        (QUESTION + 'choices = ["x", "y"]\ncorrect = "z"', "nobody could give"),
        (QUESTION + 'choices = ["x", "y"]\ncorrect = ["x"]', "should be one answer"),
        (QUESTION + 'type = "scale"\nmax = 100', "at most 11 points"),
        (QUESTION.replace("survey", "check"), "needs a 'correct' answer"),
        ("[prolific.codes]\ncomplete = 'C'", "Did you mean 'completed'?"),
        ("[prolific.codes]\ncompleted = 123", "text in quotes"),
        ("[prolific]\nreturn_url = 'javascript:x'", "https://"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_mistake_is_named_with_its_cure(text, explanation):
    with pytest.raises(StudyError) as caught:
        read_study(text)
    assert explanation in str(caught.value)
