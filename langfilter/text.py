"""Where a sentence ends, and tidying text without touching what a language needs.

``str.split()``, ``\\s`` and NFKC would all damage Mongolian, whose suffixes hang on U+202F.
"""

import re

SPACED_STOPS = ".!?"
"""These also stand inside numbers and names, so only a space after them shows a sentence's end."""
UNSPACED_STOPS = "。．！？\u1803\ue237"
"""Those of Japanese, of traditional Mongolian and of Menksoft."""
FULL_STOPS = SPACED_STOPS + UNSPACED_STOPS
"""The content model was trained with these. Train it again if you change them."""

_RARE_STOPS = "｡\u1809"  # The half-width stop, and Manchu's, which some Mongolian typists use.
_SENTENCE_END = re.compile(
    f"[{UNSPACED_STOPS}{_RARE_STOPS}]"
    rf"|[^\W\d]{{2}}[)\"”»]?[{SPACED_STOPS}](?: |$)"
    "|(?:です|ます|でした|ました|さい)(?![ぁ-ん])"  # Polite Japanese often leaves the stop out.
)
_BETWEEN_SENTENCES = re.compile(rf"\n|(?<=[{UNSPACED_STOPS}!?…])|(?<=\.) ")

_PDF_SPACE = "\ue003"
"""What pdf2htmlEX writes for each space. In Japanese it may be a user-defined kanji."""

LINE_BREAK = "\u2028"
"""Stands for a break that the author asked for, until white space has been collapsed."""

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
# Controls, the soft hyphen, the zero-width space, and the marks that a bad decoding leaves.
_JUNK = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffd-\uffff]+")
# A source line that ends between two Japanese characters is wrapped, not spaced.
_WRAP = re.compile(f"\n(?<=[{_UNSPACED}]\n)(?=[{_UNSPACED}])")


def has_sentence(line: str) -> bool:
    """Whether a sentence ends anywhere in a line.

    >>> has_sentence("Шинэ ном гарлаа. Дэлгэрэнгүй"), has_sentence("Б. Дорж 2024.05.03")
    (True, False)
    """
    return _SENTENCE_END.search(line) is not None


def is_unspaced(text: str) -> bool:
    """Whether a text has characters of Japanese or Chinese, which put no space between words."""
    return _IS_UNSPACED.search(text) is not None


def sentences(text: str) -> list[str]:
    """
    >>> sentences("準備中です。Version 1.2 is out. Thanks")
    ['準備中です。', 'Version 1.2 is out.', 'Thanks']
    """
    return _BETWEEN_SENTENCES.split(text)


def flow(text: str) -> str:
    """Lay out text as a browser does: white space collapses, and only asked-for breaks stay.

    See https://www.w3.org/TR/css-text-3/#white-space-rules
    """
    text = text.strip()
    if text.isprintable() and "  " not in text and "\ufffd" not in text:
        return text
    text = _JUNK.sub("", text).strip()
    if "\n" in text and not text.isascii():
        text = _WRAP.sub("", "\n".join(filter(None, [x.strip(" \t\r") for x in text.split("\n")])))
    if _PDF_SPACE in text and not _IS_UNSPACED.search(text):
        text = text.replace(_PDF_SPACE, " ")
    text = squeeze(text.replace("\xa0", " "))
    if LINE_BREAK in text:
        return "\n".join(filter(None, map(str.strip, text.split(LINE_BREAK))))
    return text


def keep_lines(text: str) -> str:
    """Keep text's own lines and indentation."""
    lines = _JUNK.sub("", text).splitlines()
    return "\n".join([line.rstrip() for line in lines if line and not line.isspace()])


def squeeze(text: str) -> str:
    """Collapse ASCII white space and nothing else."""
    return b" ".join(text.encode("utf-8", "ignore").split()).decode()


def size_of(text: str) -> int:
    """Return how much a text says, in letters of an alphabet. A kanji or kana counts 2.5.

    >>> size_of("library"), size_of("номын сан"), size_of("図書館で")
    (7, 9, 10)
    """
    if text.isascii() or not _IS_UNSPACED.search(text):
        return len(text)
    return (len(text) + 3 * len(text.encode("utf-8", "ignore"))) // 4
