import pytest

from arena import languages
from arena.features.handouts.routes import printable
from arena.features.projector import picks, slides
from arena.features.workshop.bot import WorkshopBot
from arena.game.names import all_names
from arena.refusal import Refusal
from arena.rooms import control
from arena.study.model import Study
from tests.support.screen import by_role
from tests.support.studies import ELIZA, PEOPLE


def as_script(cards):
    lines = [f"post: {old} {new}" for old, new in cards["swaps"].items()]
    for number, card in enumerate(cards["cards"]):
        for words in card["words"]:
            lines += [f"key: {words.split()[-1]} {100 - number}", f"decomp: * {words} *"]
            lines += [f"reasmb: {reply.replace('___', '(2) ')}" for reply in card["replies"]]
    return "\n".join([*lines, "key: xnone", "decomp: *", f"reasmb: {cards['no_keyword'][0]}"])


@pytest.mark.parametrize("language", languages.CODES)
def test_the_real_eliza_gives_each_cards_example(language):
    cards = languages.load(language, "cards")
    assert len(cards["cards"]) == 7
    for heard, printed in (card["example"] for card in cards["cards"]):
        reply = WorkshopBot(as_script(cards), Study(language=language), 0).reply(heard).text
        assert reply.lower().replace(" ?", "?") == printed.lower().rstrip(".")


def test_a_handout_has_no_name_mask_verdict_or_chat_with_an_alert(world):
    room, people = world.playing(6, PEOPLE, reveal="host")
    games = {each.view["game"] for each in people}
    pairs = [by_role([x for x in people if x.view["game"] == game]) for game in games]
    for (judge, witness), answer in zip(pairs, ("shit no", "fine", None), strict=True):
        judge.say(f"are you {all_names('en')[0]}")
        if answer:
            witness.say(answer)
        if answer == "fine":
            witness.report("rude")
        judge.judge()
    with pytest.raises(Refusal, match="answers first"):
        printable(room)
    control.reveal(room)
    (chat,) = printable(room)
    assert chat.keys() == {"id", "kind", "name", "messages"}
    assert [each["text"] for each in chat["messages"]] == ["are you ***", "no"]


def test_with_three_parties_each_witness_is_a_chat_of_its_own(world):
    room, people = world.playing(2, ELIZA, format="three-party", reveal="verdict", pacing="none")
    judge, witness = by_role(people)
    judge.say("hello", to="A").say("hello", to="B")
    witness.say("hi")
    judge.judge("A")
    assert sorted(chat["name"] for chat in printable(room)) == ["eliza", "human"]


@pytest.mark.parametrize("asked", [True, False])
def test_no_page_for_the_class_has_the_words_of_someone_who_refused_publication(world, asked):
    room = world.open_room(ELIZA, consent={"text": "May we?", "ask_to_publish": asked})
    people = {"quokka": world.join(room), "wombat": world.join(room)}
    for each, publish in zip(people.values(), ("no", "yes"), strict=True):
        each.answer("consent", consent="yes", **{"publish": publish} if asked else {}).ready()
    world.start_round(room)
    for word, each in people.items():
        each.say(f"I am a {word}")
    world.wait(60)
    for word, each in people.items():
        each.judge("human", 90, f"it likes a {word}")
    control.reveal(room)
    picked = [slides.transcript(room, each.view["game"]) for each in people.values()]
    reasons = picks.reasons(room, [f"{each.view['game']}.0" for each in people.values()])
    offered = [each(room) for each in (printable, picks.chats, picks.lines, picks.reasons)]
    for shown in (*offered, picked, reasons):
        assert [word in str(shown) for word in people] == [not asked, True]
