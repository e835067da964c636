"""Where an item came from: its own response, and the page that it was carried from."""

import re
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.loader import ItemLoader

from langfilter.addon.fields import SCALARS, Traces, is_item, nested, values_of
from langfilter.addon.responses import main_text_of, page_of, response_verdict
from langfilter.addon.settings import config_of
from langfilter.caches import LruCache
from langfilter.page.parsing.formats import Format
from langfilter.verdict import Policy, Verdict

SOURCE_KEY = "langfilter_source"

_NAMES_AN_ITEM = re.compile("item|loader", re.I)
_NAMES_OPTIONS = re.compile(
    "langfilter|playwright|splash|zyte|selenium|prox(?:y|ies)|download|header|cookie|option|setting"
    "|config|args$|params$",
    re.I,
)
_SHORTEST_TRACE = 3  # Characters.
_MOST_INLINE_PAGES = 256

_traces: WeakKeyDictionary[Request, Traces] = WeakKeyDictionary()


class Reading(NamedTuple):
    """What a response gives to its items."""

    verdict: Verdict
    text: str = ""
    """The main text, if ``LANGFILTER_TEXT_FIELD`` asks for it."""


class Provenance(NamedTuple):
    own: Reading
    is_page: bool
    carried_from: Reading | None = None

    @property
    def inherited(self) -> Reading | None:
        """The page that the item was carried from, if its own response is only data."""
        return None if self.is_page else self.carried_from

    @property
    def text(self) -> str:
        return (self.inherited or self.own).text

    def verdict(self, policy: Policy) -> Verdict:
        """The verdict on the item's page."""
        own, inherited = self.own.verdict, self.inherited
        is_inherited = inherited and policy.wants(inherited.verdict) and not policy.wants(own)
        return inherited.verdict if inherited and is_inherited else own


class Origins:
    """Finds the provenance of a crawler's items."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._config = config_of(crawler)
        self._of_response: WeakKeyDictionary[Response, Provenance | None] = WeakKeyDictionary()
        self._inline: LruCache[str, Provenance] = LruCache(_MOST_INLINE_PAGES)
        self._has_inline = False

    def of(self, item: Any, response: Response) -> Provenance | None:
        if response not in self._of_response:
            verdict = response_verdict(response)
            self._of_response[response] = self._read(response, verdict) if verdict else None
        provenance = self._of_response[response]
        if not (provenance and response.request):
            return None
        if self._has_inline and (inline := self._inline_page_of(item, response)):
            return inline
        source = _carried_source(response.request)
        if source and _traces_of(response.request).are_in(item):
            return provenance._replace(carried_from=source)
        return provenance

    def note_inline(self, request: Request, response: Response, verdict: Verdict) -> None:
        """Remember a page that a callback fetched itself, past the scheduler."""
        is_scheduled = "depth" in request.meta or request.meta.get("is_start_request")
        if not is_scheduled and _is_page(response):
            self._has_inline = True
            self._inline[response.url] = self._inline[request.url] = self._read(response, verdict)

    def note_source(self, request: Request, response: Response) -> None:
        """If a request carries an item, note the page that it leaves.

        The note is plain data in ``meta``, so it reaches another worker or a resumed job.
        """
        items = _carried(request, response)
        request.meta.pop(SOURCE_KEY, None)
        if items and (provenance := self.of(items, response)):
            verdict = provenance.verdict(self._config.policy)
            request.meta[SOURCE_KEY] = {"verdict": verdict.to_dict(), "text": provenance.text}

    def _read(self, response: Response, verdict: Verdict) -> Provenance:
        text = main_text_of(response, self._crawler) if self._config.text_field else ""
        return Provenance(Reading(verdict, text), _is_page(response))

    def _inline_page_of(self, item: Any, response: Response) -> Provenance | None:
        """An item is from such a page if it has that page's URL, and not the callback's."""
        urls = [x for x in values_of(item) if isinstance(x, str)] if is_item(item) else []
        if response.url in urls:
            return None
        return next(filter(None, map(self._inline.get, urls)), None)


def completes_wanted_item(request: Request, response: Response, policy: Policy) -> bool:
    """Whether a response is data for an item that was carried from a wanted page."""
    source = _carried_source(request)
    return bool(source and policy.wants(source.verdict) and not _is_page(response))


def _is_page(response: Response) -> bool:
    """Whether a response is a web page, and not data such as JSON or XML, nor an error."""
    return (
        isinstance(response, HtmlResponse)
        and response.status < 400
        and page_of(response).format is Format.HTML
    )


def _carried_source(request: Request) -> Reading | None:
    note = request.meta.get(SOURCE_KEY)
    return Reading(Verdict.from_dict(note["verdict"]), note["text"]) if note else None


def _traces_of(request: Request) -> Traces:
    if request not in _traces:
        _traces[request] = Traces(_carried(request))
    return _traces[request]


def _carried(request: Request, source: Response | None = None) -> list[Any]:
    """Return the items in a request. In ``meta``, a dict may as well hold a component's options."""
    # This runs for every link of every page, and most requests carry only numbers and strings.
    items = []
    for values in (request.meta, request.cb_kwargs):
        for key, value in values.items():
            if isinstance(value, SCALARS):
                continue
            is_item_for_sure = values is request.cb_kwargs or _NAMES_AN_ITEM.search(str(key))
            if not is_item_for_sure and _NAMES_OPTIONS.search(str(key)):
                continue
            held = (x.item if isinstance(x, ItemLoader) else x for x in nested([value]))
            found = [x for x in held if not isinstance(x, SCALARS) and is_item(x)]
            is_in_doubt = not is_item_for_sure and all(type(x) is dict for x in found)
            if not (is_in_doubt and source) or _has_something_of(value, source):
                items += found
    return items


def _has_something_of(value: Any, response: Response) -> bool:
    """Whether a value holds anything that a spider may have taken from a page."""
    texts = (str(x) for x in nested([value]) if type(x) in (str, int, float))
    source = page_of(response).source
    return any(
        not text.isascii()
        or "://" in text
        or (len(text) >= _SHORTEST_TRACE and (text in response.url or text in source))
        for text in texts
    )
