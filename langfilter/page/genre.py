"""What kind of page a page says that it is."""

import re
from typing import NamedTuple

from langfilter.page.document import Document

_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')
_FORUM_TYPES = frozenset({"DiscussionForumPosting", "QAPage", "SocialMediaPosting"})
_FORUM = re.compile(
    r"forum|thread|/topics?/|viewtopic|/questions/|/comments/|discourse|discussion|bbs|hacker news"
    r"|掲示板|スレッド|フォーラム|форум|хэлэлцүүлэг"
)


class Genre(NamedTuple):
    is_article: bool = False
    is_product: bool = False
    is_forum: bool = False


def genre_of(document: Document) -> Genre:
    meta, types = document.meta, set(_SCHEMA_TYPE.findall(document.json_ld))
    kind = " ".join(meta.get("og:type", [])).lower()
    url = document.canonical or " ".join(meta.get("og:url", []))
    about = " ".join([url, document.title, *meta.get("generator", [])]).lower()
    return Genre(
        "article" in kind or any(name.endswith(("Article", "BlogPosting")) for name in types),
        kind == "product" or "Product" in types,
        bool(types & _FORUM_TYPES or _FORUM.search(about)),
    )
