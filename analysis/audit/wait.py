"""How long the judge waited for a game."""

import pandas as pd

from analysis.audit.chats import Seen
from analysis.audit.scores import normal_scores


def length(seen: Seen) -> pd.DataFrame:
    """A bot that starts on a timer shows as a wait that is neither short nor long."""
    wait = normal_scores(seen.chats["wait_ms"], seen.chats["room_n"])
    return pd.DataFrame({"wait": wait, "extremity": wait.abs().round(9)})
