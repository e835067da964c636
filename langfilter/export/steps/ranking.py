"""Which of several pages with one text stays. No fact here depends on the order of the fetches."""

import re

import numpy as np

from langfilter.corpus.records import Record, text_digest
from langfilter.export.arrays import (
    Array,
    count_in_group,
    first_of_group,
    stable_hash,
    starts_group,
)
from langfilter.page.parsing.formats import Format
from langfilter.url_kinds import names_a_download, names_a_list, names_an_action
from langfilter.urls import url_id

_URL_END = 12
RANKED_BY = [
    ("text", "u8"),
    ("canonical", "u8"),  # The id that its canonical link names, or 0.
    ("title", "u4"),  # 0 for none.
    ("is_headed", "?"),  # Its title is a line of its text.
    ("is_home", "?"),
    ("is_list", "?"),  # By its URL.
    ("is_mostly_links", "?"),
    ("is_form_or_download", "?"),
    ("has_query", "?"),
    ("url_length", "u4"),
    ("is_http", "?"),
    ("url_end", f"S{_URL_END}"),
]

_HOME_PAGE = re.compile(r"https?://[^/?]+/?(?:index\.\w+)?")
_TEXTS_OF_A_SHARED_TITLE = 3
_MOST_LINKS = 0.5  # A share of the text.


def ranking_facts(record: Record) -> tuple[int | bytes, ...]:
    url, title = record["url"], record["title"].strip()
    is_source = record["source_format"] not in ("", Format.HTML.value)
    canonical, address = _canonical_id(record), url.partition("://")[2]
    return (
        int.from_bytes(text_digest(record["text"])[:8]),
        stable_hash(canonical) if canonical else 0,
        stable_hash(title) >> 32 if title and not is_source else 0,
        f"\n{title}\n" in f"\n{record['text']}\n",
        bool(_HOME_PAGE.fullmatch(url)),
        names_a_list(url),
        record["link_share"] > _MOST_LINKS,
        is_source or names_an_action(url) or names_a_download(url),
        "?" in url,
        len(address),
        url.startswith("http:"),
        address.encode("utf-8", "replace")[-_URL_END:],
    )


class Ranking:
    """:param latest: For each record, the line with the newest facts about its page."""

    def __init__(self, facts: Array, current: Array, latest: Array) -> None:
        self._facts = facts
        ids, canonical = facts["id"], facts["canonical"]
        points_elsewhere = (canonical != 0) & (canonical != ids)
        is_named = np.isin(ids, canonical[current])
        has_own_title = _has_own_title(facts, current) & (facts["title"][latest] != 0)
        self._flaws = (
            points_elsewhere,
            ~is_named,
            ~has_own_title,
            facts["is_form_or_download"][latest],
            facts["is_list"] | facts["is_mostly_links"][latest],
            ~(has_own_title & facts["is_headed"]),
        )

    def best_first(self, records: Array, lengths: Array | None = None) -> Array:
        simplest = "has_query", "url_length", "is_http", "url_end", "id"
        keys = [flaw[records] for flaw in self._flaws]
        keys += [] if lengths is None else [-lengths[records]]
        keys += [self._facts[name][records] for name in simplest]
        return np.asarray(records[np.lexsort([-self._facts["fetched"][records], *keys[::-1]])])

    def copies(self, records: Array) -> tuple[Array, Array]:
        """Return the records whose text a better one has, and those better ones."""
        ranked = self.best_first(records)
        ranked = ranked[np.argsort(self._facts["text"][ranked], kind="stable")]
        is_best = starts_group(self._facts["text"][ranked])
        return ranked[~is_best], ranked[first_of_group(is_best)][~is_best]


def _has_own_title(facts: Array, current: Array) -> Array:
    """A title is the site's if its home page has it, or if several different texts do."""
    sites, titles, texts = (facts[name][current] for name in ("site", "title", "text"))
    order = np.lexsort((texts, titles, sites))
    starts = starts_group(sites[order], titles[order])
    sharers = count_in_group(starts, starts | starts_group(texts[order]))
    homes = count_in_group(starts, facts["is_home"][current[order]])
    is_own = np.zeros(len(facts), bool)
    is_own[current[order]] = (sharers < _TEXTS_OF_A_SHARED_TITLE) & (homes == 0)
    return is_own


def _canonical_id(record: Record) -> str:
    url = record["canonical_url"]
    # Many sites point every page at their home page.
    if not url or _HOME_PAGE.fullmatch(url):
        return ""
    return record["id"] if url == record["url"] else url_id(url)
