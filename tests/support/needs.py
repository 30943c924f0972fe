"""What a test needs from the machine, and what happens when it is not there."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(reason):
    """Skip on a user's machine. CI installs everything, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def reference(name):
    """A reference file that is other people's work, and so lives outside the project."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the reference file ../shared/{name} is absent")
    return path
