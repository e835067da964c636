"""One page as a line of a corpus."""

import hashlib
import json
from datetime import UTC, datetime
from typing import TypedDict

from langfilter.forms.menksoft import to_unicode_letters
from langfilter.urls import url_id
from langfilter.verdict import Verdict


class Record(TypedDict):
    id: str
    url: str
    fetched_at: str
    lang: str
    lang_confidence: float
    encoding: str
    form: str
    title: str
    text: str
    text_unicode: str


def make_record(
    url: str, fetched_at: datetime | None, title: str, text: str, verdict: Verdict
) -> Record:
    text = text or title
    return Record(
        id=url_id(url) if url else text_digest(text).hex(),
        url=url,
        fetched_at=timestamp(fetched_at) if fetched_at else "",
        lang=verdict.language or "",
        lang_confidence=float(verdict.confidence),
        encoding=verdict.encoding or "",
        form=verdict.form or "",
        title=title,
        text=text,
        text_unicode=to_unicode_letters(text) if verdict.form == "menksoft" else "",
    )


def timestamp(moment: datetime) -> str:
    # With milliseconds Arrow reads the column as strings, so it can also hold "".
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def text_digest(text: str) -> bytes:
    """Texts that differ only in spaces and line breaks are the same."""
    return hashlib.blake2b(b"".join(text.encode().split()), digest_size=16).digest()


def to_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers take these two for line ends.
    line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return line.encode("utf-8", "replace") + b"\n"
