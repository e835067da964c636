"""Reading seeds: from the command line, a list, a spreadsheet or an output folder."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from langfilter.corpus.shards import read_records
from langfilter.errors import LangfilterError
from langfilter.urls import host_of, normalize, origin_of, with_route

_COMMENT = re.compile(r"(?:^|\s)#.*")
_SCHEME = re.compile(r"[\w+-]*://")
# A lone word is more likely a column's heading than a host.
_HOST = re.compile(r"localhost$|.+:\d+$|\[|\d+(?:\.\d+){3}$|.+\.[a-z][\w-]+$")
# A URL may hold commas, but not at its end, straight after a slash, or before its path.
_ROW = re.compile(r'^"|\t|[,;]$|/[,;]|^(?:\w+://)?[^/]*[,;]')
_MOST_NAMED_LINES = 5


def parse_seed(text: str) -> str | None:
    """Return the URL that a person meant, or ``None``.

    A bare domain gets http: a site that has https redirects there, and many old ones have none.

    >>> parse_seed("example.mn/news"), parse_seed("localhost:8000"), parse_seed("news")
    ('http://example.mn/news', 'http://localhost:8000/', None)
    """
    if re.search(r"\s", text):
        return None
    if _SCHEME.match(text):
        return with_route(text)
    url = with_route(f"http://{text}")
    return url if url and "@" not in text.partition("/")[0] and _HOST.match(host_of(url)) else None


class Seeds(NamedTuple):
    named: list[str]
    """The user has written these, so their hosts may be private."""
    found: list[str]
    """In an output folder, whose URLs came from pages and archives."""


def read_seeds(urls: Iterable[str], path: Path | None, languages: frozenset[str]) -> Seeds:
    given = [(repr(_without_password(url)), url) for url in urls]
    found = _seeds_of_folder(path, languages) if path and path.is_dir() else []
    if path and not found:
        given += [
            (f"{path} line {n} ({_without_password(x)[:60]!r})", x) for n, x in _seeds_of_file(path)
        ]

    seeds = [(name, parse_seed(text)) for name, text in given]
    if wrong := [name for name, seed in seeds if seed is None]:
        unnamed = len(wrong) - _MOST_NAMED_LINES
        more = f" and {unnamed} more" if unnamed > 0 else ""
        raise LangfilterError(
            f"not an http or https URL: {', '.join(wrong[:_MOST_NAMED_LINES])}{more}. "
            "Give one URL a line, such as https://example.mn/"
        )
    if not (seeds or found):
        raise LangfilterError("there is nothing to crawl: give a URL, or --seeds FILE with some")
    return Seeds(list(dict.fromkeys(seed for _, seed in seeds if seed)), found)


def _without_password(text: str) -> str:
    """A text that is no URL has no clear parts, so all that may be a password is left out.

    >>> _without_password("http://me:a/b@host"), _without_password("me:b@host")
    ('http://...@host', '...@host')
    """
    before, mark, after = text.rpartition("@")
    scheme = _SCHEME.match(before)
    return f"{scheme[0] if scheme else ''}...@{after}" if mark else text


def _seeds_of_folder(folder: Path, languages: frozenset[str]) -> list[str]:
    """Take each host's home page, and one wanted page, to which the home page may not lead."""
    pages: dict[str, str] = {}
    for record in read_records(folder):
        if record["lang"] in languages and (url := normalize(record["url"])):
            pages.setdefault(host_of(url), url)
    if not pages:
        raise LangfilterError(
            f"{folder} has no record in {', '.join(sorted(languages))} with a URL: give --seeds "
            "the output folder of a crawl or of filter, or a file"
        )
    return [seed for url in pages.values() for seed in (f"{origin_of(url)}/", url)]


def _seeds_of_file(file: Path) -> Iterable[tuple[int, str]]:
    """Return what should be URLs, each with the number of its line."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise LangfilterError(f"{file} is not UTF-8: save it as UTF-8") from None
    lines = [_COMMENT.sub("", line).strip() for line in text.split("\n")]
    if file.suffix.lower() in (".csv", ".tsv") or any(map(_ROW.search, lines)):
        try:
            return list(_url_column(text))
        except csv.Error as error:
            raise LangfilterError(f"{file} is not a table ({error}): give one URL a line") from None
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _url_column(text: str) -> Iterator[tuple[int, str]]:
    """Read the column with the most URLs, from below its headings."""
    lines = ["" if x.lstrip().startswith("#") else x for x in text.splitlines(keepends=True)]
    delimiter = max("\t,;", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [_COMMENT.sub("", cell).strip() for cell in row]) for row in reader]
    urls: Counter[int] = Counter()
    for _, cells in rows:
        # A name such as "News.mn" passes for a host, so a scheme counts for more.
        urls.update({at: 3 if "://" in x else 1 for at, x in enumerate(cells) if parse_seed(x)})
    column, is_heading = max(urls, key=urls.__getitem__, default=0), bool(urls)
    for number, cells in rows:
        cell = "".join(cells[column : column + 1])
        is_heading = is_heading and not (parse_seed(cell) or "://" in cell)
        if not is_heading and (cell := cell or next((x for x in cells if "://" in x), "")):
            yield number, cell
