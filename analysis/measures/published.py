"""Jones and Bergen's rates, for comparison."""

from typing import TypedDict


class Published(TypedDict):
    source: str
    witness: str
    rate: float


# For each paper: its arXiv number, its format and its rates.
PAPERS = {
    "Jones and Bergen 2024": (
        "2405.08007",
        "two-party",
        {"human": 68 / 101, "GPT-4": 54 / 100, "GPT-3.5": 51 / 101, "ELIZA": 22 / 100},
    ),
    "Jones and Bergen 2023": (
        "2310.20216",
        "two-party",
        {"human": 0.66, "GPT-4": 0.497, "ELIZA": 0.22, "GPT-3.5": 0.20},
    ),
    "Jones and Bergen 2025": (
        "2503.23674",
        "three-party",
        {
            "GPT-4.5 with a persona": 0.73,
            "LLaMa with a persona": 0.56,
            "ELIZA": 0.23,
            "GPT-4o": 0.21,
        },
    ),
}


def published(format: str) -> list[Published]:
    return [
        {"source": source, "witness": witness, "rate": rate}
        for source, (_, played, rates) in PAPERS.items()
        if played == format
        for witness, rate in rates.items()
    ]
