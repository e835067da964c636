"""The Japanese procedure step for step as published: a reference, and the baseline to beat.

Where the patent is silent, we chose this:

- Markup and white space are removed before a sample is taken.
- A label that the patent does not list is refused, even UTF-8.
- A short body is divided by its own length.
- The two lists are looked up as GBK, the second list first.
"""

import re
from functools import cache
from typing import NamedTuple

from langfilter.detection.japanese.kanji import common_kanji, japanese_only_kanji

_JAPANESE_LABELS = {b"sjis", b"ujis", b"shiftjis", b"iso2022jp", b"eucjp", b"eucjap"}
_CHINESE_LABELS = (b"gb", b"big", b"autocht")

_BODY_START = re.compile(rb"</head\s*>|<body\b", re.I)
_CHARSET = re.compile(rb"charset=([^>]*)", re.I)
_XML_ENCODING = re.compile(rb"encoding=([^>]*)", re.I)
_NOT_TEXT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)|<[^>]*>?|&#?\w{1,32};|\s+", re.I | re.S
)
_CLASS_I_RUN = re.compile(
    rb"(?:\x1b(?:\([BJI]|\$[@B])"
    rb"|[\x81-\x9f\xe0-\xef\xfa\xfb][\x40-\x7e\x80-\xfc]"
    rb"|\x8e[\xa1-\xdf]|[\xa1-\xfe][\xa1-\xfe])*"
)
_GB_OR_BIG5_KANA = re.compile(rb"[\xa4\xa5][\xa1-\xf6]|\xc6[\xdb-\xfe]|\xc7[\x40-\x7e\xa1-\xfe]")


class Confidence(NamedTuple):
    prior: float
    ratio: float


def published_confidence(page: bytes) -> Confidence:
    """Return the prior and the confirmation ratio. A label outside the classes gets neither."""
    boundary = _BODY_START.search(page)
    head, body = (page[: boundary.start()], page[boundary.start() :]) if boundary else (page, page)
    pattern = _XML_ENCODING if page.startswith((b"<rss", b"<?xml")) else _CHARSET
    declared = pattern.search(head)
    label = re.sub(rb"[^a-z0-9]", b"", declared[1].lower()) if declared else b""

    text = _NOT_TEXT.sub(b"", body)
    if label in _JAPANESE_LABELS:
        return Confidence(0.98, _class_i_ratio(text[:128]))
    if label.startswith(_CHINESE_LABELS):
        return Confidence(0.5, _class_ii_ratio(_start_and_middle(text, 128)))
    if not label:
        sample = _start_and_middle(text, 256)
        return Confidence(0.3, max(_class_i_ratio(sample), _class_ii_ratio(sample)))
    return Confidence(0.0, 0.0)


def _start_and_middle(text: bytes, size: int) -> bytes:
    rest = text[size:]
    start = max(0, (len(rest) - size) // 2)
    return text[:size] + rest[start : start + size]


def _class_i_ratio(sample: bytes) -> float:
    run = _CLASS_I_RUN.match(sample)
    return run.end() / len(sample) if run and sample else 0.0


def _class_ii_ratio(sample: bytes) -> float:
    length = 0
    for at in range(0, len(sample) - 1, 2):
        pair = sample[at : at + 2]
        counted = 2 if _GB_OR_BIG5_KANA.match(pair) else _gbk_lengths().get(pair)
        if not counted:
            break
        length += counted
    return length / len(sample) if sample else 0.0


@cache
def _gbk_lengths() -> dict[bytes, int]:
    lengths = dict.fromkeys(common_kanji(), 2) | dict.fromkeys(japanese_only_kanji(), 4)
    return {kanji.encode("gbk", "ignore"): length for kanji, length in lengths.items()}
