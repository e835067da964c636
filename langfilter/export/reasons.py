"""The steps that leave records out, and their reasons."""

from enum import IntEnum, StrEnum


class Step(StrEnum):
    """Each has a list of this name in ``removed/``."""

    CAPTURES = "captures"
    OPT_OUTS = "opt-outs"
    NEAR_DUPLICATES = "near-duplicates"
    JUNK = "junk"


class Fate(IntEnum):
    """What became of a record. It is a number, so that an array can hold one for each."""

    label: str
    step: Step | None

    KEPT = 0, "kept", None
    GONE = 1, "gone", Step.CAPTURES
    OLDER_CAPTURE = 2, "older capture", Step.CAPTURES
    OPTED_OUT = 3, "opted out", Step.OPT_OUTS
    NEAR_DUPLICATE = 4, "near-duplicate", Step.NEAR_DUPLICATES
    TOO_SHORT = 5, "too little text", Step.JUNK
    LIST = 6, "list of links or tags", Step.JUNK
    REPETITIVE = 7, "mostly repeated lines", Step.JUNK
    FOREIGN = 8, "mostly another language", Step.JUNK
    DAMAGED = 9, "damaged characters", Step.JUNK
    UNCHANGED = 10, "unchanged", None
    LATER = 11, "fetched later", None
    """Only while working out what an export held at an earlier time."""

    def __new__(cls, code: int, label: str = "", step: Step | None = None) -> "Fate":
        fate = int.__new__(cls, code)
        fate._value_, fate.label, fate.step = code, label, step
        return fate
