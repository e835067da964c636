"""Deciding which encoding a body is really in.

w3lib decodes, and frostwork guesses as Firefox does. Names and labels are those of
https://encoding.spec.whatwg.org/. This module decides which evidence counts, in this order:

1. A UTF-16 or UTF-32 byte order mark, or the byte pattern of UTF-16.
2. Signs of a binary file, which has no encoding.
3. Bytes that can be read in only one way: ISO-2022-JP escapes, ASCII, UTF-8.
4. The reading, labelled, guessed or likely, that gives the most everyday characters.
5. A label that decodes without errors, unless the guess rests on whole words; then the guess.

Arial Mon is then put back into Cyrillic, whichever encoding carried it.
"""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from frostwork.encoding import autodetect_encoding
from w3lib.encoding import (
    html_body_declared_encoding,
    http_content_type_encoding,
    resolve_encoding,
    to_unicode,
)

from langfilter.forms import arial_mon
from langfilter.page.decoding.escapes import Escapes, around, unescape_only

EVERYDAY_CHARACTERS = Path(__file__).parents[1] / "data" / "everyday.tsv"

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_HEAD_BYTES = 2048

# Formats whose first bytes can pass for text. The others are known by their control bytes.
_SIGNATURE = re.compile(rb"%PDF-|%!PS|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\x03\x04|\x1f\x8b\x08")
_MARKUP_START = re.compile(rb"[\s\x00]*<(?:!doctype|html|head|body|\?xml)", re.I)
_CONTROLS = bytes([*range(1, 9), *range(0x10, 0x1B), *range(0x1C, 0x20)])
_BINARY_CONTROL_SHARE = 0.03  # Compressed data has 9%.
_STRAY_CONTROLS = 4

_JIS_ESCAPE = re.compile(rb"\x1b(?:\$[@B]|\(I)")
# A trail byte may be ASCII, so a run goes on through single ASCII letters.
_NON_ASCII_RUN = re.compile(
    rb"[\x80-\xff][\x80-\xff]{0,199}+(?:[\x30-\x7e][\x80-\xff]{1,200}+){0,29}[\x00-\x7f]?"
)
_NON_ASCII = re.compile(rb"[\x80-\xff]")
_RULED_LINE = re.compile(rb"([\x80-\xff].)\1{3,}+", re.S)
_UNSEEN = re.compile(rb"<(?:(script|style)\b.*?(?:</\1|\Z)|!--.*?(?:-->|\Z))", re.I | re.S)
_LEAST_PIECE_BYTES = 128
_BYTES_FROM_A_PIECE = 48
# A small sample may confirm a label, but only a large one may overrule it.
_BYTES_TO_CONFIRM = 200
_BYTES_TO_OVERRULE = 2000

_ASCII = re.compile("[\x00-\x7f]+")
# Three letters of Latin-1 in UTF-8, with no ASCII letter beside them.
_LATIN_1_WORD = re.compile(rb"\xc3(?<![A-Za-z].).(?:[\xc2\xc3][\xa8-\xbf]|\xc3.){2,}+(?![A-Za-z])")
_URL_ATTRIBUTE = re.compile(r"""(\b(?:href|src)=(?:"[^"<>]*+|'[^'<>]*+|[^\s<>]*+))""", re.I)
_NARROW_KANA = re.compile("[ｦ-ﾟ]")
_VOICED_KANA = re.compile("[ｳｶ-ﾄﾊ-ﾎ]ﾞ|[ﾊ-ﾎ]ﾟ")
_LABEL = re.compile(rb"""(?:charset|encoding)\s{0,9}=[\s"']{0,9}([\w.:-]{1,40})""", re.I)

# Tried whatever the labels say, because a damaged byte rules them out for the guesser. Each comes
# with the languages that it is used for.
_LIKELY = {
    "cp932": ["ja"],
    "euc_jp": ["ja"],
    "gb18030": ["zh-Hans", "zh-Hant", "ja", "mn-Mong"],
    "big5hkscs": ["zh-Hant"],
    "cp949": ["ko"],
}
# Shares of everyday characters. Right readings have about 0.9, and wrong ones about 0.3.
_FLUENT = 0.6
_SURELY_FLUENT = 0.8
_SAFE_GUESS_BYTES = 16
_ACCENTS_SHARE = 0.4  # Lone accents give a third, and Shift_JIS katakana nearly half.
_UNUSABLE = {None, "replacement", "x-user-defined", "utf-16-le", "utf-16-be"}


@dataclass(frozen=True, slots=True, eq=False)
class Decoded:
    text: str
    encoding: str | None
    """The codec of the bytes. It is ``None`` for text that came without any."""
    utf8: bytes
    """The text in UTF-8, where looking for a script is fastest."""
    escapes: Escapes
    is_arial_mon: bool = False
    """Whether the text was put back into Cyrillic, so that the codec alone does not give it."""


def decode(body: bytes, content_type: str | None = None) -> Decoded | None:
    """Return a body's text and true encoding, or ``None`` if it is not text. Never raises."""
    reading = _read(body, content_type)
    if not reading:
        return None
    text, encoding = reading
    if encoding == "cp1251" and (mongolian := arial_mon.from_windows_1251(text)) != text:
        return replace(decode_text(mongolian, encoding), is_arial_mon=True)
    is_utf8 = encoding in ("utf-8", "ascii") and b"\0" not in body
    return decode_text(text, encoding, body if is_utf8 else None)


def decode_text(text: str, encoding: str | None = None, utf8: bytes | None = None) -> Decoded:
    """Finish decoding a text, which may hold Arial Mon as Latin-1 letters or as references."""
    utf8 = utf8 or text.encode("utf-8", "ignore")
    escapes = Escapes(utf8)
    escaped = escapes.utf8 if escapes.may_spell_latin_1() else b""
    if not _LATIN_1_WORD.search(around(utf8, 0xC3) + b" " + escaped):
        return Decoded(text, encoding, utf8, escapes)
    letters = unescape_only(text, arial_mon.LETTERS)
    if not arial_mon.is_arial_mon(letters):
        return Decoded(text, encoding, utf8, escapes)
    parts = _URL_ATTRIBUTE.split(letters)
    parts[::2] = map(arial_mon.to_cyrillic, parts[::2])
    text = "".join(parts)
    return Decoded(text, encoding, text.encode("utf-8", "ignore"), escapes, is_arial_mon=True)


def _read(body: bytes, content_type: str | None) -> tuple[str, str] | None:
    for mark, encoding in _MARKS.items():
        if body.startswith(mark):
            return body[len(mark) :].decode(encoding, "replace"), encoding
    head = body[:_HEAD_BYTES]
    if utf16 := _unmarked_utf16(head, content_type):
        return body.decode(utf16, "replace"), utf16
    if _is_binary(body):
        return None

    body = body.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    if b"\x1b" in body and _JIS_ESCAPE.search(body):
        text = to_unicode(body, "iso2022_jp")
        if 4 * text.count("\ufffd") < _non_ascii_length(text):
            return text, "iso2022_jp"
    if body.isascii():
        return body.decode("ascii"), "ascii"
    try:
        return body.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        pass
    encoding = _infer(body, content_type)
    return to_unicode(body, encoding), encoding


def declared_label(body: bytes, content_type: str | None) -> str | None:
    """Return the label as the header or else the page spells it, be it valid or not."""
    header = (content_type or "").encode("ascii", "replace")
    match = _LABEL.search(header) or _LABEL.search(body[: 4 * _HEAD_BYTES].replace(b"\0", b""))
    return match[1].decode("ascii") if match else None


def encoding_declared_in(body: bytes) -> str | None:
    """Return the encoding that a meta tag or an XML declaration names."""
    # frostwork 0.2.2, which w3lib asks, panics at a page that ends with "<meta".
    return html_body_declared_encoding(body + b" " if is_cut_after_meta(body) else body)


def is_cut_after_meta(body: bytes) -> bool:
    return body[-5:].lower() == b"<meta"


def _unmarked_utf16(head: bytes, content_type: str | None) -> str | None:
    labelled = "utf-16" in (content_type or "").lower()
    # The high bytes of ASCII, Cyrillic and Mongolian are controls; that of kana is "0".
    if not (labelled or b"\0" in head or b"\x04" in head or b"\x18" in head or _is_kana(head)):
        return None
    for encoding, high, low in (
        ("utf-16-le", head[1::2], head[::2]),
        ("utf-16-be", head[::2], head[1::2]),
    ):
        usual = len(high) - len(high.translate(None, b"\x00\x04\x18\x30"))
        if 4 * usual > len(high) > 8 * low.count(0) and _is_prose(head.decode(encoding, "ignore")):
            return encoding
    return None


def _is_kana(head: bytes) -> bool:
    return 8 * head.count(b"0") > len(head) and not head.isascii()


def _is_prose(text: str) -> bool:
    printable = "".join(text.split())
    plain = len(re.findall("[!-~]", printable))
    foreign = _ASCII.sub("", printable).lower()
    return plain + _everyday_count(foreign, _everyday()) > _FLUENT * len(printable)


def _is_binary(body: bytes) -> bool:
    if _SIGNATURE.match(body):
        return True
    if _MARKUP_START.match(body[:_HEAD_BYTES]):
        return False
    head = body[: 4 * _HEAD_BYTES]
    filled = head.replace(b"\0", b"")
    controls = len(filled) - len(filled.translate(None, _CONTROLS))
    if controls > max(_STRAY_CONTROLS, _BINARY_CONTROL_SHARE * len(filled)):
        return True
    # Sparse binaries are mostly zeros, and so is a text file that was padded at its end.
    return bool(head) and (not filled or 2 * len(filled) < len(head.rstrip(b"\0")))


def _non_ascii_length(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _non_ascii_sample(body: bytes, size: int) -> bytes:
    """Return about ``size`` bytes in runs outside ASCII, from places spread among all such."""
    wanted_pieces = size // _BYTES_FROM_A_PIECE
    length = max(_LEAST_PIECE_BYTES, len(body) // (8 * wanted_pieces))  # Most are all markup.
    starts = [at for at in range(0, len(body), length) if not body[at : at + length].isascii()]
    starts = starts[:: len(starts) // wanted_pieces + 1]
    runs: list[bytes] = []
    read_to = 0
    for start in starts:
        # These bytes are never inside a character, so decoding can start at one.
        at = max(read_to, *(body.rfind(gap, read_to, start) for gap in b"\n >"))
        wanted = size // len(starts)
        while wanted > 0 and (found := _NON_ASCII.search(body, at, start + length)):
            run = _NON_ASCII_RUN.match(body, found.start()) or found
            runs.append(run[0])
            at = read_to = run.end()
            wanted -= len(runs[-1]) + 1
    return b" ".join(runs)


def _infer(body: bytes, content_type: str | None) -> str:
    """Name the encoding of a body that is not clean UTF-8."""
    declared = http_content_type_encoding(content_type), encoding_declared_in(body)
    labels = [_superset(label) for label in declared if label and label not in _UNUSABLE]
    if labels and (first := _choose(_non_ascii_sample(body, _BYTES_TO_CONFIRM), labels)) in labels:
        return first
    # Pasted scripts and comments are often in another encoding than the page. And a row of one
    # drawing character may read as a row of one everyday character in a wrong encoding.
    words = _RULED_LINE.sub(b"", _UNSEEN.sub(b" ", body))
    return _choose(
        _non_ascii_sample(body if words.isascii() else words, _BYTES_TO_OVERRULE), labels
    )


def _choose(sample: bytes, labels: list[str]) -> str:
    if labels and labels[0] not in (*_LIKELY, "utf-8") and _is_only_accents(sample):
        return labels[0]
    if confirmed := _most_fluent(sample, labels, _SURELY_FLUENT):
        return confirmed
    if _is_damaged_utf8(sample):
        return "utf-8"

    guess = _guess(sample)
    fluent = _most_fluent(sample, [guess], _SURELY_FLUENT) or _most_fluent(
        sample, [*labels, guess, *_LIKELY], _FLUENT
    )
    if fluent:
        return fluent
    for label in labels:
        trial = to_unicode(sample, label)
        is_guess_strong = _is_telling(sample) or (label not in _LIKELY and guess in _LIKELY)
        if "\ufffd" not in trial[:-1] and (
            not is_guess_strong or trial == to_unicode(sample, guess)
        ):
            return label
    # The guesser knows Russian, which has no ө or ү and hardly any doubled vowels.
    return "cp1251" if arial_mon.is_arial_mon(sample.decode("latin-1")) else guess


def _guess(sample: bytes) -> str:
    whole = _ask_guesser(sample)
    # A character that is cut at the end would rule its own encoding out.
    if whole not in _LIKELY and (shorter := _ask_guesser(sample[:-1])) in _LIKELY:
        return shorter
    return whole


def _ask_guesser(sample: bytes) -> str:
    return _superset(resolve_encoding(autodetect_encoding(sample)) or "cp1252")


def _is_damaged_utf8(sample: bytes) -> bool:
    # The final flag is off, so a character cut by the end of the sample is no error.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    # Legacy bytes read as UTF-8 give about four errors for each valid character.
    return 3 * text.count("\ufffd") < _non_ascii_length(text)


def _most_fluent(sample: bytes, encodings: list[str], least: float) -> str | None:
    """Return the first of the best multi-byte readings, if it is fluent enough."""
    if "gb18030" in encodings:  # Its kana are those of EUC-JP, byte for byte.
        encodings = [*encodings, "euc_jp"]
    scores = {each: _fluency(sample, each) for each in dict.fromkeys(encodings) if each in _LIKELY}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= least else None


def _superset(encoding: str) -> str:
    return "gb18030" if encoding == "gbk" else encoding


def _is_only_accents(sample: bytes) -> bool:
    """Whether the bytes outside ASCII stand alone, each with its next letter and a space."""
    return _non_ascii_length(sample.decode("latin-1")) < _ACCENTS_SHARE * len(sample)


def _is_telling(sample: bytes) -> bool:
    """Whether a guess has enough to go on: whole words outside ASCII, not a few accents."""
    foreign = _non_ascii_length(sample.decode("latin-1"))
    return foreign >= _SAFE_GUESS_BYTES and 3 * foreign > 2 * len(sample)


def _fluency(sample: bytes, encoding: str) -> float:
    """Return the share of a reading's characters that are everyday ones in some language."""
    text = _ASCII.sub("", to_unicode(sample, encoding)).removesuffix("\ufffd")
    everyday = _everyday_count(text, _LIKELY[encoding])
    if encoding == "cp932":
        everyday += _narrow_kana_count(text)
    # The added one keeps a lucky character or two from counting as proof.
    return everyday / (len(text) + 1)


def _narrow_kana_count(text: str) -> int:
    """Count half-width kana if their voicing marks fit. Most other encodings give some too."""
    marks = text.count("ﾞ") + text.count("ﾟ")
    if marks < 2 or len(_VOICED_KANA.findall(text)) < marks or "\ufffd" in text:
        return 0
    return len(_NARROW_KANA.findall(text))


def _everyday_count(text: str, languages: Iterable[str]) -> int:
    return max(len(list(filter(_everyday()[each].__contains__, text))) for each in languages)


@cache
def _everyday() -> dict[str, frozenset[str]]:
    rows = (line.split("\t") for line in EVERYDAY_CHARACTERS.read_text("utf-8").splitlines())
    return {language: frozenset(characters) for language, characters in rows}
