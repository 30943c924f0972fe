"""Parses patterns and the actions that follow them."""

from collections.abc import Mapping, Sequence

from bots.eliza.classic.reader import Atom, Brackets, Node, atoms, lists, word_of
from bots.eliza.faults import Place, ScriptError
from bots.eliza.patterns import Element, Pattern, Tagged
from bots.eliza.rules import Action, Link, NewKey, Template, Transformation, check_part_number

TagsByWord = Mapping[str, frozenset[str]]

_EXAMPLE = "((0 YOU 0) (WHY DO YOU 3))"


def parse_transformation(node: Brackets, tags: TagsByWord) -> Transformation:
    items = lists(node.items)
    if not items or len(items) < len(node.items):
        stray = next((item for item in node.items if isinstance(item, Atom)), node)
        problem = "A pattern and each of its templates need brackets of their own."
        raise ScriptError(stray.place, problem, f"Write them as in {_EXAMPLE}.")
    if not items[0].items:
        raise ScriptError(items[0].place, "This pattern is empty.", "(0) matches any text.")
    if len(items) == 1:
        cure = f"Add one after it, as in {_EXAMPLE}."
        raise ScriptError(node.place, "This pattern has no template.", cure)
    pattern = Pattern([_element(item, tags) for item in items[0].items])
    return Transformation(pattern, tuple(_action(each, pattern) for each in items[1:]), node.place)


def parse_memory_entry(node: Node) -> Transformation:
    items = atoms(node, "A MEMORY entry") if isinstance(node, Brackets) else []
    equals = next((at for at, item in enumerate(items) if item.value == "="), 0)
    if not 0 < equals < len(items) - 1:
        problem = "A MEMORY entry needs a pattern, '=' and a template."
        raise ScriptError(node.place, problem, "Write it as in (0 YOUR 0 = WHAT OF YOUR 3).")
    pattern = Pattern([_element(item, {}) for item in items[:equals]])
    template = _template(items[equals + 1 :], pattern, node.place)
    return Transformation(pattern, (template,), node.place, stores=True)


def parse_link(node: Brackets, rewrite: Template | None = None) -> Link:
    keyword = word_of(node.items[1]) if len(node.items) == 2 else None
    if node.head != "=" or keyword is None:
        raise ScriptError(node.place, "A link names one keyword.", "Write it as (=KEYWORD).")
    return Link(keyword, node.place, rewrite)


def _element(node: Node, tags: TagsByWord) -> Element:
    if isinstance(node, Atom):
        if isinstance(node.value, int):
            return Element(str(node.value), node.value)
        return Element(node.value, choices=frozenset([node.value]))
    words = []
    for atom in atoms(node, "A group"):
        if isinstance(atom.value, int):
            cure = "Spell it as a word, or move it out of the group."
            raise ScriptError(atom.place, "A group cannot hold a number.", cure)
        words.append(atom.value)
    if not words or words[0][0] not in "*/":
        cure = "Write (* A B) for a choice of words, or (/ TAG) for tagged words."
        raise ScriptError(node.place, "A group in a pattern must begin with * or /.", cure)
    sign, names = words[0][0], [name for name in (words[0][1:], *words[1:]) if name]
    choices = frozenset(names) if sign == "*" else Tagged(frozenset(names), tags)
    return Element(f"({sign} {' '.join(names)})", choices=choices)


def _action(node: Brackets, pattern: Pattern) -> Action:
    if node.head == "=":
        return parse_link(node)
    if node.head == "NEWKEY" and len(node.items) == 1:
        return NewKey(node.place)
    if node.head != "PRE":
        return _template(atoms(node, "A template"), pattern, node.place)
    match node.items:
        case (_, Brackets() as text, Brackets() as link):
            return parse_link(link, _template(atoms(text, "A template"), pattern, text.place))
    cure = "Write it as (PRE (TEMPLATE) (=KEYWORD))."
    raise ScriptError(node.place, "PRE needs a template and then a link.", cure)


def _template(items: Sequence[Atom], pattern: Pattern, place: Place) -> Template:
    for item in items:
        if isinstance(item.value, int):
            check_part_number(item.value, pattern, item.place)
    written = (item.value if isinstance(item.value, int) else item.written for item in items)
    return Template(tuple(item.value for item in items), tuple(written), place)
