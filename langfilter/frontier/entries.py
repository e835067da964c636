"""What the frontier knows about a URL, and what it exchanges with the crawl.

An ``Entry`` is stored as JSON, so its fields and their enums are part of the frontier's format.
"""

import json
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any, NamedTuple, NewType, Self

from langfilter import urls
from langfilter.errors import LangfilterError

UrlKey = NewType("UrlKey", int)
Origin = NewType("Origin", str)
"""A scheme, host and port, as in ``https://example.mn``."""

NO_KEY = UrlKey(0)


def key_of(url: str) -> UrlKey:
    return UrlKey(int(urls.url_id(url)[:15], 16))


def origin_of(url: str) -> Origin:
    return Origin(urls.origin_of(url))


class ForeignData(LangfilterError):
    def __init__(self) -> None:
        super().__init__(
            "the frontier holds data that is not langfilter's: choose another --name or --out"
        )


class Kind(IntEnum):
    PAGE = 0
    SITEMAP = 1
    ROBOTS = 2
    PROBE = 3
    """A request that only asks how the host answers. It makes no record."""
    PDF = 4
    """It is counted, and never fetched."""


class Hint(IntEnum):
    """What was known about a URL when it was found, from the best to the worst."""

    SEED = 0
    STRONG = 1
    """Its anchor text, hreflang or URL names a wanted language."""
    WARM = 2
    """A page in a wanted language links to it."""
    COLD = 3
    SITEMAP = 4
    FAR = 5
    """It names another language, or lies several pages from any wanted one."""
    GUESS = 6
    """A sitemap that nobody listed."""


class Suspicion(IntEnum):
    """Why a URL may belong to a trap."""

    NONE = 0
    VARIANT = 1
    """Only its query tells it from an earlier URL."""
    NO_NEW_TEXT = 2
    """Only pages without new text link to it."""


class Stage(IntEnum):
    DONE = 0
    QUEUED = 1
    LEASED = 2


class Outcome(StrEnum):
    KEPT = "kept"
    DUPLICATE = "duplicate"
    UNCHANGED = "unchanged"
    OTHER_LANGUAGE = "other language"
    NOINDEX = "noindex"
    NO_CONTENT = "no content"
    MISSING = "missing"
    LISTING = "listing"
    """A sitemap or a feed."""
    SKIPPED = "skipped"
    # Only the frontier gives the rest.
    CHANGED = "changed"
    GONE = "gone"
    SOFT_404 = "soft 404"
    POSTPONED = "postponed"
    PROBED = "probed"
    REDIRECT = "redirect"
    FAILED = "failed"


class Failure(Enum):
    NO_ANSWER = auto()
    UNAVAILABLE = auto()
    OVERLOADED = auto()
    FORBIDDEN = auto()
    BROKEN = auto()
    BAD_CERTIFICATE = auto()
    PRIVATE_ADDRESS = auto()
    NOT_RENDERED = auto()
    NOTICE = auto()
    """A page that stands in for the real one, as during maintenance."""

    @classmethod
    def of_status(cls, status: int) -> "Failure | None":
        """Return the failure that an HTTP status means, if the URL is worth another try."""
        if status in (502, 503, 504):
            return cls.UNAVAILABLE
        if status >= 500 or status == 408:
            return cls.BROKEN
        return {403: cls.FORBIDDEN, 429: cls.OVERLOADED}.get(status)


class Entry(NamedTuple):
    """A URL's row in the seen set."""

    url: str
    key: UrlKey = NO_KEY
    kind: Kind = Kind.PAGE
    hint: Hint = Hint.COLD
    stage: Stage = Stage.DONE
    lane: int = 0
    """The number of the lane in which it waits, or last waited."""
    order: float = 0
    depth: int = 0
    referrer: str = ""
    referrer_lane: int | None = None
    misses: int = 0
    """The off-language pages crossed in a row to get here."""
    suspicion: Suspicion = Suspicion.NONE
    hops: int = 0
    """The redirects followed in a row to get here."""
    was_sent: bool = False
    tries: int = 0
    fetched_at: float = 0
    outcome: Outcome | None = None
    reason: str = ""
    led_to: float = 0
    """The new URLs that it has led to. Each refresh halves the earlier ones."""
    has_record: bool = False
    digest: str = ""
    size: int = 0
    """The characters of its record's text."""
    etag: str = ""
    last_modified: str = ""
    lastmod: float = 0
    is_listing: bool = False
    is_refresh: bool = False
    may_replace: bool = False
    """A different text is a new version of its record."""
    unchanged: int = 0
    """The refreshes in a row that found no change."""
    moved_to: str = ""
    doubted: int = 0
    """The fingerprint of an answer that must come twice before it ends the record."""

    @property
    def origin(self) -> Origin:
        return origin_of(self.url)

    def to_json(self) -> str:
        end = len(self)
        while end > 1 and self[end - 1] == _BLANK[end - 1]:
            end -= 1
        return to_json(self[:end])

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            row: list[Any] = json.loads(text)
            row += _BLANK[len(row) :]
            row[2:5] = Kind(row[2]), Hint(row[3]), Stage(row[4])
            entry = cls(*row)
            outcome = Outcome(entry.outcome) if entry.outcome else None
            return entry._replace(suspicion=Suspicion(entry.suspicion), outcome=outcome)
        except (ValueError, TypeError):
            raise ForeignData from None


_BLANK = Entry("")
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Lease(NamedTuple):
    """A URL that a worker is fetching."""

    origin: Origin
    """The one that it is fetched for. A redirected robots.txt may lie elsewhere."""
    entry: Entry
    opt_out: str = ""
    """The signal with which the host's robots.txt opts this URL out of training."""

    @property
    def url(self) -> str:
        return self.entry.url

    @property
    def host(self) -> str:
        return urls.host_of(self.origin)

    @property
    def kind(self) -> Kind:
        return self.entry.kind

    @property
    def depth(self) -> int:
        return self.entry.depth

    @property
    def hops(self) -> int:
        return self.entry.hops

    @property
    def referrer(self) -> str:
        return self.entry.referrer

    @property
    def etag(self) -> str:
        return self.entry.etag if self.entry.is_refresh else ""

    @property
    def last_modified(self) -> str:
        return self.entry.last_modified if self.entry.is_refresh else ""


class Found(NamedTuple):
    """A normalized URL that a page, a sitemap or a feed leads to."""

    url: str
    text: str = ""
    hreflang: str = ""
    kind: Kind = Kind.PAGE
    lastmod: float = 0
    is_redirect: bool = False


class Visit(NamedTuple):
    """What a response turned out to be."""

    outcome: Outcome
    reason: str = ""
    text: str = ""
    """The record's text, or all the text of a page that makes no record."""
    is_wanted: bool = False
    digest: bytes = b""
    has_record: bool = False
    """This worker's folder holds a current record of the URL."""
    etag: str = ""
    last_modified: str = ""
    needs_javascript: bool = False
    is_feed: bool = False
    # ``Frontier.review`` fills in the rest.
    new_text: float | None = None
    """From 0 to 1, or ``None`` if the response is no evidence about its section."""
    fingerprint: int = 0


class Event(NamedTuple):
    """Something that the user should hear of, and that no response shows."""

    url: str
    cause: str
    detail: str = ""
