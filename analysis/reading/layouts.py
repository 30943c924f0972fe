"""The tables that people bring. Spellings are as `words.fold` leaves them."""

from analysis.reading.headers import Layout
from analysis.schema import TABLES

_JUDGE = "interrogatorid judge interrogator juez juge interrogador"

VERDICTS = Layout(
    noun="verdict",
    spellings={
        **{name: "" for name in TABLES["verdicts"].names if name != "correct"},
        "witness": "witnessname witnesses zeuge testigo temoin",
        "judged_human": "judgedashuman",
        "verdict": "verdicts urteil veredicto",
        "judge_id": _JUDGE,
        "judge_game_number": "judgegameno",
        "room": "roomcode",
        "excluded": "exclude isexcluded",
        "confidence": "sicherheit confianza confiance",
        "reason": "reasons begrundung razon raison",
        "count": "counts frequency freq tally votes total n anzahl",
    },
    needs=(("witness",), ("judged_human", "verdict")),
    example={"witness": "eliza", "verdict": "machine"},
    may_repeat=("count", "reason", "conversation"),
)

TAGS = Layout(
    noun="tag",
    spellings={
        "game_id": "game",
        "judge_id": _JUDGE,
        "kind": "tagkind tagtype type",
        "tag": "tags label code",
    },
    needs=(("game_id",), ("kind",), ("tag",)),
    example={"game_id": "g_k3v9x2mq", "kind": "strategy", "tag": "small talk"},
)


def exported(name: str) -> Layout:
    """One of an export's tables, which someone may have saved again."""
    table = TABLES[name]
    return Layout(
        noun=name.removesuffix("s"),
        spellings=dict.fromkeys(table.names, ""),
        needs=((table.key[0],),),
        example=dict.fromkeys(table.key, "..."),
    )
