"""Where a room's pace starts, before it has heard anyone.

Fitted to 4,105 replies by 90 people in the Chit-Chat dataset (BYU Perception, Control and Cognition
Lab, MIT licence). `tests/bench/pacing.py` repeats the fit, and tests it on the other 89 people.
"""

from arena.study.pace import Pace

UNTIMED_SECONDS = 15.4
HURRY = 2
"""Those chats had no clock. That a timed game is twice as fast is a guess, which rooms correct."""

PRIOR = Pace(
    usual_seconds=UNTIMED_SECONDS / HURRY,
    usual_chars=30.6,
    usual_heard_chars=33.5,
    chars_power=0.357,
    heard_power=0.247,
)

BETWEEN = 0.48
WITHIN = 0.88
"""The spread of log seconds between people, and within one."""

# fmt: off
DEVIATIONS = (
    -2.2, -1.46, -1.07, -0.85, -0.68, -0.54, -0.44, -0.34, -0.25, -0.18, -0.09, -0.02, 0.06,
    0.13, 0.21, 0.28, 0.36, 0.45, 0.53, 0.63, 0.72, 0.86, 1.01, 1.24, 1.65,
)
# fmt: on
"""Evenly spaced quantiles of the spread within one person, which is not a bell."""
