"""Each witness as one judge saw them: a chat, and the witness's turns in it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.errors import AnalysisError
from analysis.formats import Format

FOLDS = 5


class Observed(NamedTuple):
    chats: pd.DataFrame
    """A row for each judge and witness, numbered from 0."""
    replies: pd.DataFrame
    """A row for each message of a witness, in order. `chat` is its row in `chats`."""
    paired: bool
    """Whether each game shows its judge a person and a machine side by side."""
    timed: bool = False
    """Whether every chat has its times."""

    def only(self, wanted: "pd.Series[bool]") -> "Observed":
        """Some of the games, numbered and dealt into folds anew."""
        if wanted.all():
            return self
        chats = self.chats[wanted].reset_index(drop=True)
        replies = self.replies[wanted.to_numpy()[self.replies["chat"]]].reset_index(drop=True)
        replies["chat"] = (wanted.cumsum() - 1).to_numpy()[replies["chat"]]
        return self._replace(chats=chats.assign(fold=_folds(chats, self.paired)), replies=replies)

    def machines(self) -> list[str]:
        return sorted(set(self.chats["witness"][self.chats["machine"]]))

    def against_people(self, machine: str) -> "Observed":
        """One machine and all people, or in a paired format the people who sat beside it."""
        chats = self.chats
        return self.only((chats["witness"] == machine) | ~(chats["machine"] | self.paired))

    def mean(self, values: "pd.Series[float]") -> "pd.Series[float]":
        """For each chat, the mean of `values`, which are indexed like `replies`. NaN if none."""
        sums, counts = self._totals(values)
        return pd.Series(sums / counts)

    def tally(self, values: "pd.Series[float]") -> "pd.Series[float]":
        return pd.Series(self._totals(values)[1])

    def sum(self, values: "pd.Series[float]") -> "pd.Series[float]":
        return pd.Series(self._totals(values)[0])

    def _totals(self, values: "pd.Series[float]") -> np.ndarray:
        """Each chat's sum, and each chat's count. Both are NaN where it has no value."""
        numbers = values.to_numpy(float)
        known = ~np.isnan(numbers)
        chat = self.replies["chat"].to_numpy()[values.index][known]
        sums, counts = (np.bincount(chat, x, len(self.chats)) for x in (numbers[known], None))
        return np.where(counts > 0, [sums, counts], np.nan)


def observe(format: Format, verdicts: pd.DataFrame, messages: pd.DataFrame) -> Observed:
    paired = format.paired
    chats = _both_witnesses(verdicts) if paired else verdicts
    messages = messages[messages["game_id"].isin(chats["game_id"])]
    by_sender = format.both_judge and _names_both_sides(chats, messages)
    # Sorted by a hash, so that neither the rows' order nor the time of play affects the result.
    chats = chats.assign(order=scrambled(chats["game_id"]))
    chats = chats.sort_values(["order", "judge_id", "machine"])
    # A chat that several people judged is still one chat.
    seat = "judge_id" if by_sender else "machine" if paired else "game_id"
    chats = chats[~chats[["game_id"]].assign(seat=chats[seat]).duplicated().to_numpy()]
    chats = _numbered(chats.reset_index(drop=True), paired)
    chats["fold"] = _folds(chats, paired)
    lines = _lines(format, chats, messages, by_sender)
    chats["timed"] = _has_times(chats, lines)
    lines["at_ms"] = lines["at_ms"].where(lines["chat"].map(chats["timed"]).astype(bool), 0)
    replies = _replies(lines)
    chats = _with_endings(chats, lines, replies)
    # Unless the games table vouches for it, a chat with no line is lost, and not silent.
    lost = ~chats["end_known"] & ~chats["has_lines"] & bool(len(lines))
    return Observed(chats, replies, paired).only(~chats["game_n"].isin(chats["game_n"][lost]))


def _names_both_sides(verdicts: pd.DataFrame, messages: pd.DataFrame) -> bool:
    has_senders = messages.empty or (messages["sender_id"] != "").any()
    return bool(has_senders and (verdicts["judge_id"] != "").all())


def _both_witnesses(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Both chats bear the machine's name, and the label of the machine's conversation."""
    machines, people = verdicts[verdicts["machine"]], verdicts[~verdicts["machine"]]
    if len(people):  # some labs give the person a row too, and it has the person's id
        ids = people.drop_duplicates("game_id").set_index("game_id")["witness_id"]
        named = machines["game_id"].map(ids).fillna("")
        machines = machines.assign(witness_id=named.where(named != "", machines["witness_id"]))
    return pd.concat([machines, machines.assign(machine=False)], ignore_index=True)


def _numbered(chats: pd.DataFrame, paired: bool) -> pd.DataFrame:
    """Adds integer ids. `person` is the human witness's, and for a bot a new one in each game."""
    ids = np.concatenate([chats["judge_id"], chats["witness_id"]])
    judge, witness = np.split(np.where(ids == "", -1, pd.factorize(ids)[0]), 2)
    game = pd.factorize(chats["game_id"])[0]
    named = (witness >= 0) & (paired | ~chats["machine"])
    return chats.assign(
        room_n=pd.factorize(chats["room"])[0],
        game_n=game,
        judge_n=judge,
        witness_n=np.where(named, witness, -1),
        person=np.where(named, witness, len(ids) + game),
    )


def _folds(chats: pd.DataFrame, paired: bool) -> np.ndarray:
    """Puts all of a person's games in one fold, so that the classifier cannot learn the person."""
    owner = chats.groupby("game_n")["person"].transform("min")
    codes = pd.factorize(owner)[0]
    first = np.unique(codes, return_index=True)[1]
    room = chats["room_n"].to_numpy()[first]
    pile = 2 * room + (chats["machine"].to_numpy()[first] & (not paired))
    place = pd.Series(pile).groupby(pile).cumcount().to_numpy()
    return np.asarray(((place + room) % FOLDS)[codes])


def _lines(
    format: Format, chats: pd.DataFrame, messages: pd.DataFrame, by_sender: bool
) -> pd.DataFrame:
    keys = ["game_id"]
    if format.paired:
        messages = messages.assign(machine=_is_with_machine(chats, messages))
        keys.append("machine")
    _check_conversations(format, messages, keys)
    lines = chats[[*keys, "judge_id", "room_n"]].reset_index(names="chat").merge(messages, on=keys)
    if by_sender:
        lines["as_witness"] = lines["sender_id"] != lines["judge_id"]
    return lines.sort_values(["chat", "n", "at_ms", "as_witness"], ignore_index=True)


def _is_with_machine(chats: pd.DataFrame, messages: pd.DataFrame) -> "pd.Series[bool]":
    labels = chats.drop_duplicates("game_id").set_index("game_id")["conversation"]
    machines = messages["game_id"].map(labels).astype(object)
    if (machines == "").any():
        raise AnalysisError(
            "The audit needs conversation, A or B, in every three-party row of verdicts. "
            "It says which of the game's conversations was the machine's."
        )
    return messages["conversation"].str.casefold() == machines.str.casefold()


def _check_conversations(format: Format, messages: pd.DataFrame, keys: list[str]) -> None:
    """Refuses to read two conversations as one."""
    labels = messages[[*keys, "conversation"]].drop_duplicates()
    labels = labels.assign(label=labels["conversation"].str.casefold())
    labels = labels.drop_duplicates([*keys, "label"])
    for game in labels["game_id"][labels.duplicated(keys)]:
        found = ", ".join(map(repr, sorted(labels["conversation"][labels["game_id"] == game])[:5]))
        cure = (
            "A three-party game has two, and its row of verdicts names the machine's"
            if format.paired
            else f"A {format.name} game has one. If it had three parties, give verdicts a column "
            "format that says three-party"
        )
        raise AnalysisError(
            f"The messages of game {game!r} have the conversations {found}. {cure}."
        )


def _has_times(chats: pd.DataFrame, lines: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each line of the chat's game has a time, and none is before the line above it."""
    wrong = lines["at_ms"].isna() | (lines.groupby("chat")["at_ms"].diff() < 0)
    games = chats["game_n"].to_numpy()[lines["chat"][wrong]]
    return ~chats["game_n"].isin(games) & bool((lines["at_ms"] > 0).any())


def _replies(lines: pd.DataFrame) -> pd.DataFrame:
    before = lines.groupby("chat")[["at_ms", "chars", "as_witness"]].shift()
    # There was nothing to read before a chat's first line, or between two lines of one's own.
    replies = lines[["chat", "room_n", "at_ms", "text", "chars", "sender_kind"]].assign(
        delay_ms=lines["at_ms"] - before["at_ms"].fillna(0),
        heard_chars=before["chars"].where(before["as_witness"].eq(False), 0),
    )[lines["as_witness"]]
    earlier = replies.groupby("chat")["at_ms"]
    gap_ms = replies["at_ms"] - earlier.shift(fill_value=0)
    return replies.assign(turn=earlier.cumcount(), gap_ms=gap_ms).reset_index(drop=True)


def _with_endings(chats: pd.DataFrame, lines: pd.DataFrame, replies: pd.DataFrame) -> pd.DataFrame:
    last = lines.drop_duplicates("chat", keep="last").set_index("chat").reindex(chats.index)
    last_ms = last["at_ms"].fillna(0)
    chat_ms = np.fmax(chats["chat_ms"], last_ms.groupby(chats["game_n"]).transform("max"))
    unanswered = last["as_witness"].eq(False)
    answered_ms = last["at_ms"].where(last["as_witness"].eq(True))
    return chats.assign(
        chat_ms=chat_ms,
        has_lines=last["as_witness"].notna(),
        replies=np.bincount(replies["chat"], minlength=len(chats)),
        unanswered=unanswered,
        unanswered_ms=(chat_ms - last_ms).where(unanswered, 0),
        last_word=answered_ms == answered_ms.groupby(chats["game_n"]).transform("max"),
    )


MOST_GAMES = 4000
_BLOCK = 50


def scrambled(ids: "pd.Series[str]") -> np.ndarray:
    """A number for each id that looks random, and is the same on every run."""
    return pd.util.hash_array(ids.to_numpy(object), categorize=False)


def sample(verdicts: pd.DataFrame) -> pd.DataFrame:
    """At most `MOST_GAMES` games, taken in blocks by room, as games are compared within rooms."""
    games = verdicts[["game_id", "room"]].drop_duplicates("game_id")
    if len(games) <= MOST_GAMES:
        return verdicts
    games = games.iloc[np.argsort(scrambled(games["game_id"]))]
    block = games.groupby("room").cumcount().to_numpy(np.uint64) // np.uint64(_BLOCK)
    order = np.argsort(pd.util.hash_array(scrambled(games["room"]) + block), kind="stable")
    return verdicts[verdicts["game_id"].isin(games["game_id"].iloc[order[:MOST_GAMES]])]
