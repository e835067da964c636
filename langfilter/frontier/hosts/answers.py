"""What a host's pages have shown, by which its notices and its soft 404 are known.

Every number that stands for an answer here is a fingerprint of ``corpus.notices``.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from langfilter.corpus.notices import MANY_URLS
from langfilter.frontier.entries import UrlKey, set_fields

_MOST_CONTROLS = 4
# A notice is still counted if so many other short pages come between two of its URLs.
_MOST_REPEATS = 24


class Repeat(NamedTuple):
    """The URLs that have given one short answer."""

    urls: int = 0
    first_keys: tuple[UrlKey, ...] = ()
    has_own_links: bool = False
    """They lead to different pages, as those of an album do. A notice has the same links."""


@dataclass(slots=True)
class Answers:
    has_texts: bool = False
    controls: list[tuple[UrlKey, int]] = field(default_factory=list)
    """The latest pages that differ from each other. A check asks for one of them again."""
    repeats: dict[int, Repeat] = field(default_factory=dict)
    notice: int = 0

    is_worth_a_probe: bool = False
    is_probed: bool = False
    missing_page: int = 0
    """Its answer to a URL that does not exist, or 0 if that is a true 404."""
    trusted_missing_page: int = 0
    """The same, once a real page has answered after the probe. Until then it may be a notice."""

    def urls_showing(self, fingerprint: int, key: UrlKey) -> int:
        """Return how many URLs give an answer, if this one does."""
        repeat = self.repeats.get(fingerprint, Repeat())
        return repeat.urls if key in repeat.first_keys else repeat.urls + 1

    def control(self) -> UrlKey | None:
        """Return the page to ask for in a check: the latest one that no other URL has shown."""
        for key, fingerprint in reversed(self.controls):
            is_notice = fingerprint and fingerprint == self.notice
            if not is_notice and self.urls_showing(fingerprint, key) == 1:
                return key
        return None

    def note_page(self, key: UrlKey, fingerprint: int) -> None:
        others = [x for x in self.controls if x[0] != key and x[1] != fingerprint]
        self.controls = [*others[1 - _MOST_CONTROLS :], (key, fingerprint)]

    def note_text(self, *, is_home: bool) -> None:
        """A home page is often cached, so it may answer while the rest of the site is down."""
        self.has_texts = True
        if self.is_probed and not is_home:
            self.trusted_missing_page = self.missing_page

    def count(self, fingerprint: int, key: UrlKey, *, has_new_links: bool) -> Repeat | None:
        """Count a short answer. Return its URLs so far, unless this one was among them."""
        repeat = self.repeats.get(fingerprint, Repeat())
        if key in repeat.first_keys:
            return None
        self.repeats.pop(fingerprint, None)
        if len(self.repeats) >= _MOST_REPEATS:
            del self.repeats[next(iter(self.repeats))]
        self.repeats[fingerprint] = Repeat(
            repeat.urls + 1,
            (*repeat.first_keys, key)[:MANY_URLS],
            repeat.has_own_links or (has_new_links and repeat.urls > 0),
        )
        return self.repeats[fingerprint]

    def declare_notice(self, fingerprint: int) -> tuple[UrlKey, ...]:
        """Take an answer for a notice, and return the first URLs that gave it."""
        self.notice = fingerprint
        if self.trusted_missing_page == fingerprint:
            self.trusted_missing_page = 0
        if self.missing_page == fingerprint:
            self.missing_page, self.is_probed = self.trusted_missing_page, False
        return self.repeats.pop(fingerprint, Repeat()).first_keys

    def ask_for_probe(self) -> None:
        self.is_worth_a_probe, self.is_probed = True, False

    def forget_probe(self) -> None:
        self.is_probed = False

    def note_probe(self, fingerprint: int | None) -> None:
        """``None`` is for a probe that showed nothing, since it failed or got a notice."""
        self.is_probed = True
        self.missing_page = self.trusted_missing_page if fingerprint is None else fingerprint

    def to_data(self) -> dict[str, Any]:
        return set_fields(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        repeats = {int(key): Repeat(*row) for key, row in data.get("repeats", {}).items()}
        data = data | {"repeats": repeats}
        return cls(**data)
