"""Telling program code from prose in plain text. Code is no language, and repeats by nature."""

import re
from collections.abc import Sequence
from itertools import groupby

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
_LEAST_SHARE = 0.25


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
