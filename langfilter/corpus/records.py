"""One page as a line of a corpus."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypedDict, cast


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
    published_at: str
    canonical_url: str
    lang_share: float
    opt_out: str
    source_format: str
    link_share: float


STORED_TEXT = "stored_text"
"""A line of the copy log is a record with this key, which has the digest of its text."""

_TYPES = Record.__annotations__
_VERSIONED = ("title", "published_at", "canonical_url", "opt_out")


def completed(fields: Mapping[str, Any]) -> Record:
    """Give an old or an edited record every field, each with its type. Other fields stay.

    Loaders refuse a corpus whose shards differ in their columns.

    >>> record = completed({"text": "本日休業", "title": None, "lang_confidence": 1})
    >>> record["title"], record["lang_confidence"], record["lang_share"]
    ('', 1.0, 0.0)
    """
    own = {name: kind(fields.get(name) or kind()) for name, kind in _TYPES.items()}
    return cast(Record, {**own, **fields, **own})


def version_of(record: Mapping[str, Any]) -> str:
    """Return a hash of the fields whose change makes a new record. A copy has its text's digest."""
    text = record.get(STORED_TEXT) or exact_digest(record["text"]).hex()
    return exact_digest("\0".join([text, *(record[name] for name in _VERSIONED)])).hex()[:16]


def exact_digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).digest()


@lru_cache(maxsize=1)  # Storing one text asks several times.
def text_digest(text: str) -> bytes:
    """Texts that differ only in spaces and line breaks are the same."""
    words = text.encode("utf-8", "replace").split()
    return hashlib.blake2b(b"".join(words), digest_size=16).digest()
