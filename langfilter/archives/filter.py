"""From a stored page to a record, or the reason for dropping it."""

from typing import Any

from langfilter.archives.items import Item
from langfilter.corpus.recording import Capture, Dropped, record_or_drop
from langfilter.corpus.records import Record
from langfilter.detection.detector import Detector

Outcome = Record | Dropped


class Sieve:
    def __init__(self, languages: frozenset[str], detector_options: dict[str, Any]) -> None:
        self.languages = languages
        self.detector_options = detector_options
        self._detector = Detector(**detector_options)

    def sift(self, items: list[Item]) -> list[Outcome]:
        return [self._sift_one(item) for item in items]

    def _sift_one(self, item: Item) -> Outcome:
        page = item.page()
        headers = [("X-Robots-Tag", value) for value in item.robots]
        capture = Capture(item.url, item.fetched_at, item.status, headers, item.title)
        return record_or_drop(page, self._detector.judge(page), capture, self.languages)
