"""Small ELIZA scripts for tests."""

from bots import Access, BotError, Context
from bots.eliza import Eliza

MEMORY = "(KEEP ((0) (KEPT)))\n(MEMORY KEEP (0 = A 1) (0 = B 1) (0 = C 1) (0 = D 1))\n"
XNONE = "key: xnone\n  decomp: *\n    reasmb: Nothing.\n"


def classic(rules, none="((0) (NOTHING))"):
    """A whole script, with these rules from its second line on."""
    return f"(HELLO)\n{rules}\n{MEMORY}(NONE {none})\n"


def keyed(rules):
    return f"{rules}\n{XNONE}"


class Files(Access):
    def __init__(self, **files):
        self.files = files

    def read_file(self, name):
        if name not in self.files:
            raise BotError(f"{name} is not allowed.")
        return self.files[name]


def eliza(source, **context):
    data = source if isinstance(source, bytes) else source.encode()
    return Eliza(Context(access=Files(test=data), **context), script="test")


def says(bot, *messages):
    return [bot.reply(message).text for message in messages]


RUNAWAYS = {
    "link-loop": (classic("(GO (=GO))"), "steps"),
    "rewrite-loop": (classic("(GO ((0) (PRE (1) (=GO))))"), "work"),
    "safeguard-loop": (classic("(XSAFEGUARD ((GO 0) (=XSAFEGUARD)))"), "steps"),
    "doubling": (classic("(GO ((0) (PRE (1 1) (=GO))))"), "text"),
    "long-word": (classic(f"(GO ((0) ({'W' * 9000})))"), "text"),
    "long-substitute": (classic(f"(GO ((0) (OK))) (A = {'W' * 9000})"), "text"),
    "many-parts": (classic(f"(GO ((0) ({'1 ' * 20000})))"), "work"),
    "many-patterns": (classic(f"(GO {'((0 Z 0) (NO))' * 3000})"), "work"),
    "near-misses": (classic(f"(GO ((0 {'A ' * 70} Z 0) (NO)) (=GO))"), "work"),
    "many-runs": (classic(f"(GO (({'0 ' * 3000}) (=GO)))"), "work"),
    "wide-group": (classic(f"(GO (((* GO {'W' * 90000}) 0) (=GO)))"), "work"),
    "long-keyword": (classic("(GO (=K)) (K (=K))".replace("K", "K" * 90000)), "work"),
    "tags": (classic("(A DLIST(/X)) (GO ((0 (/Y Z) 0) (NO)) (=GO))"), "work"),
    "storing-loop": ("()(GO (=GO))(MEMORY GO" + " (0 = 1)" * 4 + ")(NONE ((0) (N)))", "work"),
    "goto-loop": (keyed("key: go\ndecomp: *\nreasmb: goto go"), "steps"),
    "keyed-storing": (keyed("key: go\n" + "decomp: $ *\nreasmb: (1)\n" * 500), "work"),
    "keyed-pre": (keyed(f"pre: a {'b ' * 9000}"), "work"),
}
"""Scripts that would never answer "go a a a ...", or would swell, and the bound that stops each."""
