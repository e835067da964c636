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
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")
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
        marks += [signs >= _LEAST_SHARE * sum(len(line) + 1 for line in run)] * len(run)
    return marks


def _is_latin(line: str) -> bool:
    """Comments and strings may be in any script."""
    if line.isascii() or not (letter := _OTHER_SCRIPT.search(line)):
        return True
    opening = line[: letter.start()]
    is_quoted = any(mark in opening for mark in "#/\"'")
    return is_quoted and not _OTHER_SCRIPT.search(_COMMENT_OR_STRING.sub("", line))
