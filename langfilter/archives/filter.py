"""From a stored page to a record, or the reason for dropping it."""

from typing import Any, NamedTuple

from langfilter.archives.items import Item
from langfilter.corpus.records import Record, make_record
from langfilter.detection.detector import Detector
from langfilter.detection.policy import Policy
from langfilter.page.directives import directives
from langfilter.verdict import Verdict


class Dropped(NamedTuple):
    url: str
    reason: str
    verdict: Verdict | None = None
    text: str = ""


Outcome = Record | Dropped


class Sieve:
    def __init__(self, languages: frozenset[str], detector_options: dict[str, Any]) -> None:
        self.languages = languages
        self.detector_options = detector_options
        self._detector = Detector(**detector_options)
        self._policy = Policy(languages, keep_unknown=False)

    def sift(self, items: list[Item]) -> list[Outcome]:
        return [self._sift_one(item) for item in items]

    def _sift_one(self, item: Item) -> Outcome:
        if not 200 <= item.status < 300:
            return Dropped(item.url, f"HTTP {item.status}")
        if item.url.startswith("http") and item.url.endswith("/robots.txt"):
            return Dropped(item.url, "robots.txt")
        page = item.page()
        verdict = self._detector.judge(page)
        if reason := self._policy.reason_to_drop(verdict):
            return Dropped(item.url, reason, verdict, page.excerpt)
        if "noindex" in directives([*item.robots, *page.document.robots]):
            return Dropped(item.url, "noindex", verdict)
        text = item.content if isinstance(item.content, str) else page.text
        return make_record(item.url, item.fetched_at, item.title or page.title, text, verdict)
