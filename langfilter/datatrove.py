"""langfilter as a step of a datatrove pipeline."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from langfilter.detection.detector import Detector
from langfilter.detection.policy import Policy
from langfilter.errors import missing_extra
from langfilter.verdict import ALL, UNDETERMINED, parse_languages

with missing_extra("datatrove"):
    from datatrove.data import Document
    from datatrove.pipeline.filters.base_filter import BaseFilter
    from datatrove.pipeline.writers.disk_base import DiskWriter


class LangFilter(BaseFilter):  # type: ignore[misc]
    """Keeps documents in the wanted languages, and notes each verdict in their metadata.

    :param tag_only: Keep every document.
    :param exclusion_writer: Gets the dropped documents, with their ``filter_reason``.
    :param detector_options: Thresholds and profiles, as for :class:`langfilter.Detector`.
    """

    name = "langfilter"

    def __init__(
        self,
        languages: str | Iterable[str] = ALL,
        *,
        tag_only: bool = False,
        exclusion_writer: DiskWriter | None = None,
        **detector_options: Any,
    ) -> None:
        super().__init__(exclusion_writer)
        self.languages = sorted(parse_languages(languages))
        self.tag_only = tag_only
        self.detector_options = detector_options
        Detector(**detector_options)  # A wrong option must fail here, not in every task.

    @cached_property
    def _judges(self) -> tuple[Detector, Policy]:
        """Built on first use, since executors copy and pickle each step."""
        policy = Policy(frozenset(self.languages), keep_unknown=False)
        return Detector(**self.detector_options), policy

    def filter(self, doc: Document) -> bool | tuple[bool, str]:
        detector, policy = self._judges
        verdict = detector.detect_text(doc.text)
        doc.metadata.update(
            lang=verdict.language or UNDETERMINED,
            lang_confidence=verdict.confidence,
            form=verdict.form or "",
        )
        reason = None if self.tag_only else policy.reason_to_drop(verdict)
        return (False, reason.replace(" ", "_")) if reason else True
