"""Telling program code from prose: in a whole file, and in the lines of a text."""

import re
from collections.abc import Sequence
from itertools import groupby

from langfilter.page import Page
from langfilter.page.parsing.formats import Format
from langfilter.urls import target_of

SOURCE_CODE = "source code"
STYLE_SHEET = "style sheet"

_CODE_TYPES = re.compile(
    r"(?:text|application)/(?:x-)?(?:(?:java|ecma|type|j|vb|shell)script|c(?:\+\+)?(?:src|hdr)?"
    r"|(?:script\.)?(?:python|perl|ruby|sh|csh|tcl|lisp)|(?:httpd-)?php|java(?:-source)?|go|rust"
    r"|haskell|ocaml|pascal|scala|scheme|csharp|fortran|asm|sql|diff|patch|makefile)(?:$|[;\s])"
)
_CODE_ENDINGS = tuple(
    f".{ending}"
    for ending in "js mjs cjs jsx ts tsx c h cc cpp hpp cs java kt go rs py pl pm rb sh bat el "
    "hs ml lua sql swift diff patch".split()
)
_STYLE_ENDINGS = (".css", ".scss", ".less")
_HTML_START = re.compile(r"\s*<(?:!doctype|!--|\?xml|html|head|body|title|meta|p\b|div|h\d)", re.I)
_LINES_SAMPLED = 200
_CHARACTERS_SAMPLED = 1200  # Of each line.

_CODE = re.compile(
    r"""
    ^(?: [ ]{2} | \t(?!.*\t) )\s*[!-~]                      # Indented.
    | ^(?: [$%>]\ [\w./] | >>>\  | \#! | \#include | // | /\* | </?[a-zA-Z!?] | [})\]] )
    | [!-~]\ ?[;{}]\s*(?: (?:\#|//).* )?$
    | ^(?: import\ [\w.]+(?:\ as\ \w+)?$ | from\ [\w.]+\ import | (?:def|class)\ \w+[(:] )
    | ^(?: SELECT | INSERT | UPDATE | CREATE | FROM | WHERE )\ [!-~]
    | ^[$@%a-zA-Z_][\w.\[\]'"]*\ [-+:]?=\ \S
    | [a-z_]\( (?: \) | ["'$] | \w+[.,=(] \ ?\w ) | [a-z]\.[a-z_]+\( | ->\w | \ =>\  | \w::\w
    | \ --[a-z]{2}
    """,
    re.VERBOSE | re.ASCII,
)
_SENTENCE = re.compile(r"(?:[A-Z][a-z]*|©),? (?:\S+ ){3}")
NON_LATIN_LETTER = re.compile(r"[^\W\x00-\u024f]")
_COMMENT_OR_STRING = re.compile(r"""(?:#|//|/\*).*|"[^"]*"|'[^']*'""")
_LEAST_SHARE = 0.25  # Of the characters in a run of Latin lines.


def reason_if_code(page: Page, url: str) -> str | None:
    """Tell code and style sheets by their type, name or lines. HTML is never one, by any name."""
    if page.format in (Format.FEED, Format.JSON) or _HTML_START.match(page.source):
        return None
    media_type = (page.content_type or "").strip().lower()
    is_html = page.format is Format.HTML and "html" in media_type
    path = "" if is_html else target_of(url.partition("?")[0]).lower()
    if media_type.startswith("text/css") or path.endswith(_STYLE_ENDINGS):
        return STYLE_SHEET
    if _CODE_TYPES.match(media_type) or path.endswith(_CODE_ENDINGS):
        return SOURCE_CODE
    return SOURCE_CODE if page.format is Format.TEXT and _is_mostly_code(page.source) else None


def code_lines(lines: Sequence[str]) -> list[bool]:
    """Mark the runs of Latin lines in which enough lines look like code.

    >>> code_lines(["例を示します。", "use strict;", "print '猫'", "以上です。", "Share this"])
    [False, True, True, False, False]
    """
    marks: list[bool] = []
    for is_latin, group in groupby(lines, _is_latin):
        run = list(group)
        signs = sum(len(line) + 1 for line in run if _CODE.search(line)) if is_latin else 0
        is_code = signs >= _LEAST_SHARE * sum(len(line) + 1 for line in run)
        marks += [is_code and not _is_sentence(line) for line in run]
    return marks


def _is_mostly_code(text: str) -> bool:
    """Indentation does not count here, since plain text indents its paragraphs too."""
    first_lines = text.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
    lines = [line.strip()[-_CHARACTERS_SAMPLED:] for line in first_lines if line.strip()]
    code = [line for line in lines if _CODE.search(line)]
    return len(code) > 2 and 3 * len(code) > 2 * len(lines)


def _is_sentence(line: str) -> bool:
    """A paragraph or a footer next to code is not part of it."""
    return bool(_SENTENCE.match(line)) and not _CODE.search(line)


def _is_latin(line: str) -> bool:
    """Comments and strings may be in any script."""
    if line.isascii() or not (letter := NON_LATIN_LETTER.search(line)):
        return True
    opening = line[: letter.start()]
    is_quoted = any(mark in opening for mark in "#/\"'")
    return is_quoted and not NON_LATIN_LETTER.search(_COMMENT_OR_STRING.sub("", line))
