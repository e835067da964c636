"""Elements that are read as something other than their own text."""

import re
import unicodedata
from collections.abc import Iterator

from turbohtml import Element, Text

_RAISED = dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_EXPONENT = re.compile(r"(?!(?:st|nd|rd|th|er?)$)[a-zA-Z\d.+/*() -]{1,12}")
_ANCHOR_MARK = re.compile(r"[_¶§#＃■🔗]|\[(?:perma)?link\]|permalink", re.I)
_LINE_NUMBERS = "pre .linenos, pre .lineno, pre .ln, td:first-child:has(+ td pre, + td code)"
_GAIJI_SELECTORS = "".join(map(chr, [*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)]))
_LONGEST_EMOJI = 11  # Code points.


def replacements(root: Element) -> dict[Element, str]:
    """Return the text to read in place of some elements. An empty one leaves its element out."""
    return dict([*_scripts(root), *_anchor_marks(root), *_line_numbers(root)])


def _scripts(root: Element) -> Iterator[tuple[Element, str]]:
    """Keep 10³, 101₂ and ½ from running together as 103, 1012 and 12."""
    for element in root.iter_elements(("sup", "sub", "msup", "mfrac")):
        tag, parts = element.tag, [part for part in element if isinstance(part, Element)]
        if tag == "mfrac" and len(parts) == 2:
            yield element, "/".join(_as_one_term(part.text.strip()) for part in parts)
        elif tag == "msup" and len(parts) == 2:
            power = parts[1].text.strip()
            yield parts[1], _respelled(power, _RAISED) or f"^{_as_one_term(power)}"
        elif tag in ("sup", "sub") and (text := element.text.strip()):
            before = element.previous_sibling
            follows_digit = isinstance(before, Element | Text) and before.text[-1:].isdigit()
            if tag == "sub":
                if follows_digit and (lowered := _respelled(text, _LOWERED)):
                    yield element, lowered
            elif raised := _respelled(text, _RAISED):
                yield element, raised
            elif follows_digit and _EXPONENT.fullmatch(text):
                yield element, f"^{_as_one_term(text)}"


def _respelled(text: str, letters: dict[str, str]) -> str:
    return "".join(map(letters.__getitem__, text)) if letters.keys() >= set(text) else ""


def _as_one_term(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def _anchor_marks(root: Element) -> Iterator[tuple[Element, str]]:
    for link in root.select('a[href*="#"]'):
        if _ANCHOR_MARK.fullmatch(link.text.strip()):
            yield link, ""


def _line_numbers(root: Element) -> Iterator[tuple[Element, str]]:
    if not root.select_one("pre, code"):
        return
    for element in root.select(_LINE_NUMBERS):
        numbers = " ".join(element.stripped_strings).split()
        is_gutter = element.tag != "td" or len(numbers) > 1 or element.find("pre")
        if is_gutter and all(map(str.isdecimal, numbers)):
            yield element, ""


def is_letter(alt: str, classes: str) -> bool:
    """Whether an image stands for a character of the text: a rare kanji or an emoji."""
    if not alt or len(alt) > _LONGEST_EMOJI or alt.isascii():
        return False
    if "emoji" in classes or (len(alt) == 1 and "gaiji" in classes):
        return True
    if "\U0001f000" <= alt[0] <= "\U0001faff" or "\u2600" <= alt[0] <= "\u27bf":
        return not any(map(str.isalpha, alt))
    return len(alt.rstrip(_GAIJI_SELECTORS)) == 1 and "CJK" in unicodedata.name(alt[0], "")
