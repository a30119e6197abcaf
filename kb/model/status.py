"""Every status: its order, whether it is green, and its colour."""

from typing import Literal, get_args

STATUSES: dict[str, tuple[str, ...]] = {
    "THEORY": ("proposed", "active", "deferred", "superseded", "rejected"),
    "NOTE": ("unread", "skimmed", "read", "superseded"),
    "QUESTION": ("open", "answered"),
}
"""The first is the default. Any other kind takes any status."""

Standing = Literal["out", "supported", "undermined", "open"]
Verification = Literal["refuted", "failing", "broken", "pending", "stale", "proved", "tested", "unchecked"]
"""A statement's is the first that applies."""
Outcome = Literal["pending", "failed", "broken", "stale", "passed"]
Tone = Literal["good", "sound", "bad", "warn", "false", "plain"]

STANDINGS: tuple[Standing, ...] = get_args(Standing)
VERIFICATIONS: tuple[Verification, ...] = get_args(Verification)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

GREEN: tuple[Verification, ...] = ("proved", "tested")
DOUBTFUL: tuple[Verification, ...] = ("failing", "broken", "stale")
"""They cast doubt on all that rests on the statement."""
UNVERIFIED: tuple[Verification, ...] = ("pending", "broken", "stale")
"""It has checks, and they give no verdict on it as it is now."""
NOT_PASSING: tuple[Outcome, ...] = ("pending", "failed", "broken")
"""Running the check may change these."""
MARKS = ("at risk", "suspect", "part failing", "part refuted")
"""Warnings beside a statement's two statuses."""

BEST_FIRST = (
    *(*GREEN, "unchecked", "stale", "pending", "broken", "failing"),
    *("supported", "open", "undermined", "out", "refuted"),
)
"""For a tally. What is refuted comes last, as false readings are recorded on purpose."""
URGENT_FIRST = (
    *(*DOUBTFUL, "pending", "refuted", "unchecked", *reversed(GREEN)),
    *("out", "undermined", "open", "supported"),
)
"""For a table that is sorted by status."""

_TONES: dict[Tone, tuple[str, ...]] = {
    "good": (*GREEN, "certified", "passed", "met", "applied", "ready"),
    "sound": ("supported", "follows", "already-follows"),
    "bad": (
        "failing",
        "failed",
        "broken",
        "out",
        "at-risk",
        "part-failing",
        "false-implication",
        "refuted-yet-follows",
    ),
    "warn": (
        *("stale", "doubt", "suspect", "pending", "undermined", "lost", "part-refuted"),
        *("open-correction", "hidden-assumption", "undecided-implication"),
    ),
    "false": ("refuted", "counterexample", "has-counterexample"),
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words}


def tone(word: str) -> Tone:
    """The colour of a status, an outcome or a kind of work. Each medium chooses its own ink for it."""
    return _TONE_OF.get(word.replace(" ", "-"), "plain")
