"""What the frontier knows about a URL, and what it exchanges with the crawl.

An ``Entry`` is stored as JSON, so its fields and their enums are part of the frontier's format.
"""

import json
import re
from dataclasses import fields
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any, NamedTuple, NewType, Self

from langfilter import urls
from langfilter.corpus.notices import Sketch
from langfilter.errors import LangfilterError

UrlKey = NewType("UrlKey", int)
Origin = NewType("Origin", str)
"""A scheme, host and port, as in ``https://example.mn``."""

NO_KEY = UrlKey(0)
NO_TEXT = "none"
"""The version of an answer which shows that its URL has no text for the corpus."""

_ROW_VERSION = 3
_COMPRESSION = re.compile(r'-(?:gzip|br|zstd|deflate)(?="$)')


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
    TDMREP = 5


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
    EMPTY_PATTERN = 3
    """URLs of its pattern have given nothing."""


class Listing(IntEnum):
    """Where a site has listed a URL. A feed may also list the changes to its pages."""

    NONE = 0
    FEED = 1
    SITEMAP = 2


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
    FORM = "form"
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
    PROXY_REFUSED = auto()
    NOT_RENDERED = auto()
    NOTICE = auto()
    """A page that stands in for the real one, as during maintenance."""

    @classmethod
    def of_status(cls, status: int) -> "Failure | None":
        """Return the failure that an HTTP status means, if the URL is worth another try."""
        if status in (502, 503, 504):
            return cls.UNAVAILABLE
        if status >= 500 or status in (407, 408):
            return cls.BROKEN
        return {403: cls.FORBIDDEN, 429: cls.OVERLOADED}.get(status)


class Entry(NamedTuple):
    """A URL's row in the seen set. It is stored by position, so a new field goes at the end."""

    # How it was found.
    url: str
    """Empty if version 1 of the frontier fetched it, until a link names it again."""
    key: UrlKey = NO_KEY
    kind: Kind = Kind.PAGE
    hint: Hint = Hint.COLD
    depth: int = 0
    referrer: str = ""
    referrer_lane: int | None = None
    misses: int = 0
    """The off-language pages crossed in a row to get here."""
    suspicion: Suspicion = Suspicion.NONE
    hops: int = 0
    """The redirects followed in a row to get here."""
    lastmod: float = 0
    listing: Listing = Listing.NONE
    is_nofollow: bool = False
    """Only links that are marked so lead to it."""

    # Where it waits, or last waited.
    stage: Stage = Stage.DONE
    lane: int = 0
    order: float = 0
    is_refresh: bool = False
    was_sent: bool = False

    # Its last answer.
    fetched_at: float = 0
    outcome: Outcome | None = None
    reason: str = ""
    led_to: float = 0
    """The new URLs that it has led to. Each refresh halves the earlier ones."""
    is_listing: bool = False
    unchanged: int = 0
    """The refreshes in a row that found no change."""
    moved_to: str = ""
    etag: str = ""
    last_modified: str = ""
    signals: str = ""
    says_nofollow: bool = False

    # What a folder has logged of it.
    has_text: bool = False
    version: str = ""
    fingerprint: int = 0
    size: int = 0
    was_rendered: bool = False
    needs_confirming: bool = False
    """It has shown what may be a notice, which must come twice before it is logged."""

    # Its failures.
    tries: int = 0
    """In this run."""
    failed_runs: int = 0

    is_pdf: bool = False
    """Its last answer was one, whatever its name is."""

    @property
    def origin(self) -> Origin:
        return origin_of(self.url)

    @property
    def is_home(self) -> bool:
        return self.hint == Hint.SEED or urls.target_of(self.url) == "/"

    def without_validators(self) -> Self:
        return self._replace(etag="", last_modified="")

    def without_text(self) -> Self:
        return self._replace(
            has_text=False, version=NO_TEXT, fingerprint=0, size=0, was_rendered=False
        )

    def to_json(self) -> str:
        end = len(self)
        while end > 1 and self[end - 1] == _BLANK[end - 1]:
            end -= 1
        return to_json([_ROW_VERSION, *self[:end]])

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls(*json.loads(text)[1:]).with_enums()
        except (ValueError, TypeError, KeyError):
            raise ForeignData from None

    def with_enums(self) -> Self:
        return self._replace(
            kind=Kind(self.kind),
            hint=Hint(self.hint),
            suspicion=Suspicion(self.suspicion),
            listing=Listing(self.listing),
            stage=Stage(self.stage),
            outcome=Outcome(self.outcome) if self.outcome else None,
        )


def set_fields(part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass, less those that are empty."""
    return {each.name: value for each in fields(part) if (value := getattr(part, each.name))}


_BLANK = Entry("")
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Lease(NamedTuple):
    """A URL that a worker is fetching."""

    origin: Origin
    """The one that it is fetched for. A redirected robots.txt may lie elsewhere."""
    entry: Entry
    opt_out: str = ""
    """The signal with which the host's robots.txt or tdmrep.json opts this URL out of training."""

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
    def is_for_rules(self) -> bool:
        return self.entry.kind in (Kind.ROBOTS, Kind.TDMREP)

    @property
    def depth(self) -> int:
        return self.entry.depth

    @property
    def validators(self) -> dict[str, str]:
        """The headers of https://www.rfc-editor.org/rfc/rfc9110#section-13.1 for a refresh.

        >>> Lease("", Entry("", is_refresh=True, etag='"7-gzip"')).validators
        {'If-None-Match': '"7-gzip", "7"'}
        """
        etag = self.entry.etag
        # Apache adds the compression to the tags that it sends, and then does not match them.
        tags = ", ".join(dict.fromkeys([etag, _COMPRESSION.sub("", etag)]))
        headers = {"If-None-Match": tags, "If-Modified-Since": self.entry.last_modified}
        return {name: value for name, value in headers.items() if value and self.entry.is_refresh}


class Found(NamedTuple):
    """A normalized URL that a page, a sitemap or a feed leads to."""

    url: str
    text: str = ""
    hreflang: str = ""
    kind: Kind = Kind.PAGE
    lastmod: float = 0
    is_nofollow: bool = False


class Visit(NamedTuple):
    """What a response shows. ``outcomes.decide`` says what that means for its URL."""

    outcome: Outcome
    reason: str = ""
    version: str = ""
    """Its record's version, or ``NO_TEXT``. Empty if it says nothing about the URL's text."""
    sketch: Sketch = Sketch()
    text: str = ""
    """The record's text, or all the text of a page that makes no record."""
    is_wanted: bool = False
    target: str = ""
    """Where it sends its reader."""
    is_feed: bool = False
    needs_javascript: bool = False
    is_rendered: bool = False
    is_pdf: bool = False
    says_nofollow: bool = False

    etag: str = ""
    last_modified: str = ""
    signals: str = ""
    """What its headers and robots.txt ask of robots. A 304 shows these too."""

    logged: Sketch | None = None
    """The URL's text in this worker's folder."""
    is_copy: bool = False
    """The folder has its text already."""

    @property
    def has_record(self) -> bool:
        return self.version not in ("", NO_TEXT)


class Event(NamedTuple):
    """Something that the user should hear of, and that no response shows."""

    url: str
    cause: str
    detail: str = ""
