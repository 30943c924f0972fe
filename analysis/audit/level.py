"""A witness's usual level of something that is measured at each reply."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.audit.chats import Seen
from analysis.audit.scores import centred


class Level(NamedTuple):
    estimate: "pd.Series[float]"
    """Drawn toward the room's mean as far as replies are few. Its own mean is then zero however
    chats are stopped, which is not so for a plain average."""
    z: "pd.Series[float]"
    """The same in standard errors, so that it strays as far in short chats as in long ones."""


def level_of(scores: "pd.Series[float]", seen: Seen) -> Level:
    chat = seen.replies["chat"].to_numpy()[scores.index]
    freedom = len(chat) - len(np.unique(chat))
    squares = (centred(scores.to_numpy(), chat) ** 2).sum()
    within = float(np.clip(squares / freedom, 0.05, 0.95)) if freedom else 0.5
    count = seen.tally(scores).dropna()
    trust = count / (count + within / (1 - within))
    rooms = seen.chats["room_n"][count.index].to_numpy()
    offset = centred(seen.mean(scores).dropna().to_numpy(), rooms, trust)
    estimate, z = (trust**power * offset for power in (1, 0.5))
    return Level(*(each.round(9).reindex(seen.chats.index) for each in (estimate, z)))
