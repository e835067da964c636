"""The numbers that describe a block to the model. They mean the same in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from langfilter.page.content.names import FIRST_CONTENT_ROLE, ROLES, Vocabulary
from langfilter.page.parsing.blocks import HEADINGS, LABEL_SIZE, Block, Box, Layout
from langfilter.page.parsing.document import Document
from langfilter.text import FULL_STOPS

# The types are those of https://schema.org/
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)')
_FORUM_TYPES = frozenset({"DiscussionForumPosting", "QAPage", "SocialMediaPosting"})
_FORUM = re.compile(
    r"forum|thread|/topics?/|viewtopic|/questions/|/comments/|discourse|discussion|bbs|hacker news"
    r"|掲示板|スレッド|フォーラム|форум|хэлэлцүүлэг"
)


BLOCK_FEATURES = (
    "size linked stops ending shape phrase repeats name inline_name worst_name best_name "
    "position prose_before blocks_from_headline prose_from_headline links_from_headline "
    "shape_before shape_after prose_just_before prose_just_after"
).split()
ROLE_FEATURES = [f"in_{role}" for role in (*ROLES, "hidden")]
# A block's parent is its container. The section is a wider region, and the area a wider one still.
# The core is the region where the page's prose is densest. Each has the first few measures.
_MEASURES = "size prose_share linked name prose images twins blocks".split()
_PARENT, _SECTION, _AREA = 7, 6, 4
CONTAINER_FEATURES = [
    *(f"parent_{measure}" for measure in _MEASURES[:_PARENT]),
    *(f"section_{measure}" for measure in _MEASURES[:_SECTION]),
    *(f"area_{measure}" for measure in _MEASURES[:_AREA]),
    *"levels_from_core levels_from_headline like_core".split(),
]

Row = tuple[float, ...]

_SHAPES = {"p": 1, "li": 2, "dd": 3, "dt": 3, "td": 4, "th": 4, "tr": 5, "figcaption": 6, "pre": 7}
_SHAPES |= {tag: -7 + level for tag, level in HEADINGS.items()}
_EVIDENT_NAME = -2.2  # The highest that loses nothing on the held-out pages.
_LEAST_PROSE_SHARE = 0.01
_ENDINGS = dict.fromkeys("…>»›→＞≫]", -1) | dict.fromkeys(":：", 1)
_ENDINGS |= dict.fromkeys('"”“」』)）,、᠂', 2) | dict.fromkeys(FULL_STOPS, 3)
# The model was trained with these. Train it again if you change them.
_ASCII_PAUSES = (". ", ", ")
_PAUSES = (*_ASCII_PAUSES, "。", "、", "᠂", "᠃", "\ue236", "\ue237")
_PRICE = re.compile(r"[$€£¥￥₮] ?\d|\d ?(?:[€円₮]|төг)")
_PHRASE = re.compile(
    "©|copyright|rights reserved|cookie|privacy|newsletter|subscribe|sign up|log ?in|share|follow "
    "|related|read more|comment|advertis|powered by|javascript|browser|posted|tags|click|skip to"
    "|datenschutz|impressum|teilen|kommentar|weiterlesen|anzeige|anmelden|ähnliche"
    "|無断|転載|著作権|クッキー|プライバシー|メルマガ|メールマガジン|購読|会員登録|ログイン|シェア|フォロー"
    "|関連|続きを|もっと見る|コメント|広告|ブラウザ|投稿者|タグ|こちら|ランキング|おすすめ|トップへ|戻る"
    "|хуулиар хамгаал|зохиогчийн эрх|нууцлал|бүртгүүлэх|нэвтрэх|хуваалцах|холбоотой мэдээ"
    "|дэлгэрэнгүй|цааш унших|сэтгэгдэл|сурталчилгаа"
)
_PHRASE_LENGTH = 100
_NEIGHBOURS = 4
_LONGEST_PRICE = 80
_SELDOM_THE_CORE = itemgetter(*map(list(ROLES).index, ("comments", "footer", "notice")))
_NAVIGATION = list(ROLES).index("navigation")
_PROMOTION = list(ROLES).index("promotion")
_WRAPPER_SHARE = 0.5
_NEARLY_ALL = 0.8
_ABSENT = -1.0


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


PAGE_FEATURES = [
    *"page_prose page_linked page_blocks page_prices has_main core_from_headline".split(),
    *(f"core_{measure}" for measure in _MEASURES),
    *Genre._fields,
]


@dataclass(slots=True, eq=False)
class Region:
    """The elements around one run of blocks. A wrapper and what it wraps are one region."""

    start: int
    end: int
    parent: "Region | None"
    key: str
    """The tag and first class of its outermost element."""
    roles: Row
    """For each role, and then for hiding: the share of the page's prose that the nearest such
    element holds, plus one if it holds the headline."""
    name: float = 0.0
    worst_name: float = 0.0
    best_name: float = 0.0
    measures: Row = ()

    @property
    def is_named_as_boilerplate(self) -> bool:
        return any(0 <= share < 1 for share in (*self.roles[:FIRST_CONTENT_ROLE], self.roles[-1]))

    @property
    def container(self) -> "Region":
        """The nearest region that holds several blocks."""
        return self if self.end - self.start > 1 else self.parent or self


class Features:
    """The features of one page."""

    def __init__(
        self, layout: Layout, headline: Block | None, genre: Genre, vocabulary: Vocabulary
    ) -> None:
        self._blocks = blocks = layout.blocks
        self._meaning = vocabulary.meaning
        self._headline = blocks.index(headline) if headline else -1
        self._sizes = [0, *accumulate([block.size for block in blocks])]
        self._linked = [0, *accumulate([block.size * block.linked for block in blocks])]
        prose = [block.prose for block in blocks]
        self._prose = [0, *accumulate(prose)]
        self._images = [0, *accumulate([block.images > 0 for block in blocks])]
        self._all_prose = self._prose[-1] + 1
        self._twins: dict[tuple[Region | None, str], int] = {(None, ""): 1}
        """How many regions have each parent and key."""
        self._page = Region(0, len(blocks), None, "", (_ABSENT,) * (len(ROLES) + 1))
        self.region_of = self._find_regions(layout.boxes)
        """The smallest region around each block."""
        self._shapes = [0, *[_SHAPES.get(block.box.tag, 0) for block in blocks], 0]
        self._core = self._find_core(prose)
        self._top = self._headline if headline else self._core.start
        self.repeats = Counter([block.text for block in blocks])
        self.of_page: Row = (
            self._all_prose,
            self._linked[-1] / self._sizes[-1],
            len(blocks),
            sum([b.size < _LONGEST_PRICE and _PRICE.search(b.text) is not None for b in blocks]),
            any(box.tag == "main" for box in layout.boxes),
            (self._prose[self._core.start] - self._prose[max(0, self._headline)]) / self._all_prose,
            *self._measures(self._core),
            *genre,
        )

    def _find_regions(self, boxes: list[Box]) -> list[Region]:
        meaning, linked, twins = self._meaning, self._linked, self._twins
        regions: dict[Box | None, Region] = {None: self._page, boxes[0]: self._page}
        in_asides = sum(
            [self._prose[x.end] - self._prose[x.start] for x in boxes if x.tag == "aside"]
        )
        is_built_of_asides = in_asides > _NEARLY_ALL * self._all_prose
        for box in boxes[1:]:
            region = outer = regions[box.parent]
            tag, start, end = box.tag, box.start, box.end
            if is_built_of_asides and tag == "aside":
                tag = "section"
            if tag != "body":
                roles, score, key = meaning(tag, box.names)
                if _NAVIGATION in roles and tag != "nav" and linked[start] == linked[end]:
                    roles, score = (), 0.0  # A "menu" without links lists dishes.
                if start != outer.start or end != outer.end:
                    worst, best = outer.worst_name, outer.best_name
                    region = Region(start, end, outer, key, outer.roles, score, worst, best)
                    twins[outer, key] = twins.get((outer, key), 0) + 1
                elif abs(score) > abs(region.name):
                    region.name = score
                if roles or box.hidden:
                    region.roles = self._with_roles(region, (*roles, -1) if box.hidden else roles)
                if score > region.best_name:
                    region.best_name = score
                elif score < region.worst_name and not self._is_wrapper(region):
                    region.worst_name = score
            regions[box] = region
        return [regions[block.box] for block in self._blocks]

    def _with_roles(self, region: Region, roles: tuple[int, ...]) -> Row:
        has_headline = region.start <= self._headline < region.end
        share = self._prose_in(region) / self._all_prose + (1 if has_headline else 0)
        shares = [*region.roles]
        for role in roles:
            shares[role] = share
        return tuple(shares)

    def _is_wrapper(self, region: Region) -> bool:
        may_be = self._headline < 0 or region.start <= self._headline < region.end
        return may_be and self._prose_in(region) / self._all_prose > _WRAPPER_SHARE

    def _find_core(self, prose: list[float]) -> Region:
        """Return the region whose own paragraphs hold the most prose."""
        scores: dict[Region, float] = defaultdict(float, {self._page: 0.0})
        for index, (amount, region) in enumerate(zip(prose, self.region_of, strict=True)):
            if amount:
                if _SELDOM_THE_CORE(region.roles) != (_ABSENT, _ABSENT, _ABSENT):
                    amount /= 5
                if index < self._headline:
                    amount /= 4
                amount *= 2**region.worst_name
                region = region.container
                scores[region] += amount
                if region.parent:
                    scores[region.parent] += amount / 2
        return max(scores, key=scores.__getitem__)

    def _prose_in(self, region: Region) -> float:
        return self._prose[region.end] - self._prose[region.start]

    def _measures(self, region: Region) -> Row:
        if not region.measures:
            start, end = region.start, region.end
            size, prose = self._sizes[end] - self._sizes[start], self._prose_in(region)
            region.measures = (
                size,
                prose / self._all_prose,
                (self._linked[end] - self._linked[start]) / size,
                region.name,
                prose / size,
                (self._images[end] - self._images[start]) / (end - start),
                self._twins[region.parent, region.key],
                end - start,
            )
        return region.measures

    def _wider(self, region: Region) -> Region:
        """Return the nearest region around one that has half as much text again."""
        sizes = self._sizes
        least = 1.5 * (sizes[region.end] - sizes[region.start])
        while region.parent and sizes[region.end] - sizes[region.start] < least:
            region = region.parent
        return region

    def of_container(self, parent: Region) -> Row:
        section = self._wider(parent)
        return (
            *self._measures(parent)[:_PARENT],
            *self._measures(section)[:_SECTION],
            *self._measures(self._wider(section))[:_AREA],
            _levels_from(parent, self._core),
            _levels_to(parent, self._headline, self._headline + 1) if self._headline >= 0 else -1,
            _levels_alike(parent, self._core),
        )

    def of_block(self, index: int) -> Row:
        block, region, prose = self._blocks[index], self.region_of[index], self._prose
        text, count, top = block.text, len(self._blocks), self._top
        shape_before, shape, shape_after = self._shapes[index : index + 3]
        return (
            block.size,
            block.linked,
            sum(map(text.count, _ASCII_PAUSES if text.isascii() else _PAUSES)),
            -1 if text.endswith("...") else _ENDINGS.get(text[-1], 0),
            shape,
            bool(_PHRASE.search(text[:_PHRASE_LENGTH].lower())),
            self.repeats[text],
            region.name,
            self._meaning("span", block.names).score if block.names else 0.0,
            region.worst_name,
            region.best_name,
            index / count,
            prose[index] / self._all_prose,
            index - top,
            (prose[index] - prose[top]) / self._all_prose,
            self._linked[index] - self._linked[top],
            shape_before,
            shape_after,
            prose[index] - prose[max(0, index - _NEIGHBOURS)],
            prose[min(count, index + 1 + _NEIGHBOURS)] - prose[index + 1],
        )

    def list_of(self, index: int) -> Hashable | None:
        """Return what a link has in common with the other items of its list or its teasers.

        To score only the first of them saves 2% of a page's CPU, and changes no figure.
        """
        block, region = self._blocks[index], self.region_of[index]
        if not block.is_link or block.is_heading:
            return None
        container = region.container
        return container.parent, container.key, region.key, block.names

    def kind_of(self, index: int) -> Hashable:
        """Return what a block has in common with those that are likely to get its score."""
        block, region = self._blocks[index], self.region_of[index]
        return block.box.tag, block.linked > 0.5, block.size.bit_length(), region.worst_name

    def is_evident_boilerplate(self, index: int) -> bool:
        """Whether a block is a link in a minor part of the page, or the label of a promotion.

        Not to score them saves 1% of a page's CPU, and loses nothing.
        """
        block, region = self._blocks[index], self.region_of[index]
        if block.linked > 0.5:
            return region.worst_name < _EVIDENT_NAME and not block.is_heading
        return block.size < LABEL_SIZE and 0 <= region.roles[_PROMOTION] < _LEAST_PROSE_SHARE


def _levels_to(region: Region, start: int, end: int) -> int:
    """Count the steps up from a region to one that holds a range of blocks."""
    levels = 0
    while region.parent and not (region.start <= start and end <= region.end):
        region, levels = region.parent, levels + 1
    return levels


def _levels_alike(region: Region | None, core: Region | None) -> int:
    """Count the steps up for which two regions have the same markup, as a thread's posts do."""
    levels = 0
    while region and core and region is not core and region.key == core.key:
        region, core, levels = region.parent, core.parent, levels + 1
    return levels


def _levels_from(region: Region, core: Region) -> int:
    """Count the steps to the core: above zero from outside it, and below from inside."""
    if not core.start <= region.start < region.end <= core.end:
        return 1 + _levels_to(region, core.start, core.end)
    return -_levels_to(region, core.start, core.end)
