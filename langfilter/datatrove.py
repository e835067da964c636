"""langfilter as steps of a datatrove pipeline."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from langfilter.archives.access import Access
from langfilter.archives.dates import UNCLEAR_DATE
from langfilter.archives.filter import ArchiveFilter
from langfilter.archives.remote import remote_source
from langfilter.archives.sources import Source
from langfilter.detection.detector import Detector
from langfilter.errors import LangfilterError, missing_extra
from langfilter.languages import ALL, UNDETERMINED, parse_languages
from langfilter.verdict import Policy

with missing_extra("datatrove"):
    from datatrove.data import Document
    from datatrove.io import DataFileLike, DataFolderLike
    from datatrove.pipeline.filters.base_filter import BaseFilter
    from datatrove.pipeline.readers.base import BaseDiskReader
    from datatrove.pipeline.writers.disk_base import DiskWriter
    from datatrove.utils.logging import logger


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


class ArchiveReader(BaseDiskReader):  # type: ignore[misc]
    """Reads WARC files, or any other file that ``langfilter filter`` reads, into its records.

    A record's ``text`` and ``id`` are the document's, and its other fields are the metadata.

    :param data_folder: A folder or a base URL.
    :param paths_file: A list of paths under it, such as ``warc.paths.gz``.
    :param skip_damaged: Only log and count a file that is not read in full. Otherwise its task
        fails once the file has been read, so that datatrove runs it again.
    :param detector_options: Thresholds and profiles, as for :class:`langfilter.Detector`.
    """

    name = "langfilter archives"

    def __init__(
        self,
        data_folder: DataFolderLike,
        languages: str | Iterable[str] = ALL,
        *,
        paths_file: DataFileLike | None = None,
        glob_pattern: str | None = None,
        limit: int = -1,
        skip_damaged: bool = False,
        **detector_options: Any,
    ) -> None:
        super().__init__(data_folder, paths_file, limit, glob_pattern=glob_pattern)
        self.skip_damaged = skip_damaged
        self._access = Access(self.data_folder.resolve_paths(""))
        self._filter = ArchiveFilter(parse_languages(languages), detector_options)

    def read_file(self, filepath: str) -> Iterator[Document]:
        damage = ""
        for batch in self._filter.batches([self._source(filepath)]):
            for kind, counts in (("dropped", batch.stats.dropped), ("error", batch.stats.errors)):
                for reason, count in counts.items():
                    self.stat_update(f"{kind}_{reason.replace(' ', '_')}", value=count)
            for problem in batch.problems:
                logger.warning(problem.message)
                if problem.cause != UNCLEAR_DATE:
                    damage = damage or problem.message
            for record in batch.records:
                metadata = {k: v for k, v in record.items() if k not in ("text", "id")}
                yield Document(record["text"], record["id"], metadata=metadata)
        if damage and not self.skip_damaged:
            raise LangfilterError(f"{damage}: mend it, or give skip_damaged=True")

    def _source(self, filepath: str) -> Source:
        location = self.data_folder.resolve_paths(filepath)
        if self.data_folder.is_local():
            return Source.of_file(Path(location))
        return remote_source(location, files=self.data_folder.fs, access=self._access)
