"""A frequency profile, and its file."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from langfilter.detection.mongolian.words import WRITINGS, Writing
from langfilter.errors import LangfilterError

FORMAT = "langfilter-profile"
VERSION = 1


@dataclass(frozen=True)
class Profile:
    writing: Writing
    weights: dict[str, float]
    """The N top words' keys, best first, each with its F on rates."""
    floor: float
    words_read: int
    documents_read: int

    @cached_property
    def s1(self) -> float:
        return round(sum(self.weights.values()), 6)

    @property
    def threshold(self) -> float:
        """The largest S1 − S2 of a Mongolian text."""
        return round(self.s1 - self.floor, 6)

    def save(self, path: Path) -> None:
        data = {
            "format": FORMAT,
            "version": VERSION,
            "language": self.writing.language,
            "form": self.writing.form,
            "fold": self.writing.fold,
            "words_read": self.words_read,
            "documents_read": self.documents_read,
            "n": len(self.weights),
            "s1": self.s1,
            "threshold": self.threshold,
            "words": self.weights,
        }
        text = json.dumps(data, ensure_ascii=False, indent=0) + "\n"
        path.write_text(text, encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls._from_data(json.loads(path.read_bytes()))
        except OSError as error:
            problem = f"cannot be read ({error.strerror}): check the path"
        except LangfilterError as error:
            problem = str(error)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            problem = f"is not a profile ({error}): make one with `langfilter train`"
        raise LangfilterError(f"profile {path} {problem}")

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> Self:
        if data["format"] != FORMAT:
            raise KeyError("format")
        if data["version"] > VERSION:
            raise LangfilterError(
                f"has format version {data['version']}, newer than this langfilter's {VERSION}: "
                "upgrade langfilter, or train it again"
            )
        writings = {(w.language, w.form, w.fold): w for w in WRITINGS}
        writing = writings.get((data["language"], data["form"], data["fold"]))
        if writing is None:
            raise LangfilterError(
                f"has an unknown language, form or fold ({data['language']}, {data['form']}, "
                f"{data['fold']}): upgrade langfilter, or train it again"
            )
        weights = {word: float(weight) for word, weight in data["words"].items()}
        floor = round(sum(weights.values()) - data["threshold"], 5)
        return cls(writing, weights, floor, data["words_read"], data["documents_read"])


def shipped_path(writing: Writing) -> Path:
    return Path(__file__).parent / "data" / f"{writing.name}.json"


@cache
def shipped_profile(writing: Writing) -> Profile:
    return Profile.load(shipped_path(writing))
