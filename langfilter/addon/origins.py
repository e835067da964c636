"""Where an item came from: its own response, and the page that it was carried from."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from itemadapter import is_item
from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.loader import ItemLoader

from langfilter.addon.fields import SCALARS, Traces, nested
from langfilter.addon.responses import page_of, response_verdict
from langfilter.addon.settings import Config
from langfilter.errors import OnePage
from langfilter.page.parsing.formats import Format
from langfilter.verdict import Policy, Verdict

SOURCE_KEY = "langfilter_source"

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


def provenance_of(item: Any, response: Response, config: Config) -> Provenance | None:
    verdict = response_verdict(response)
    if verdict is None:
        return None
    assert response.request
    carried_from = _carried_source(response.request)
    if carried_from and not _traces_of(response.request).are_in(item):
        carried_from = None
    text = ""
    with OnePage():
        text = page_of(response).text if config.text_field else ""
    return Provenance(Reading(verdict, text), _is_page(response), carried_from)


def note_source(request: Request, response: Response, config: Config) -> None:
    """If a request carries an item, note the page that it leaves.

    The note is plain data in ``meta``, so it reaches another worker or a resumed job.
    """
    items = _carried(request)
    request.meta.pop(SOURCE_KEY, None)
    if items and (provenance := provenance_of(items, response, config)):
        verdict = provenance.own.verdict
        if provenance.inherited and not config.policy.wants(verdict):
            verdict = provenance.inherited.verdict
        request.meta[SOURCE_KEY] = {"verdict": verdict.to_dict(), "text": provenance.text}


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


def _carried(request: Request) -> list[Any]:
    # This runs for every link of every page, and most requests carry only numbers and strings.
    items = []
    for values in (request.meta, request.cb_kwargs):
        for key, value in values.items():
            if not isinstance(value, SCALARS) and not str(key).startswith("langfilter"):
                held = (x.item if isinstance(x, ItemLoader) else x for x in nested([value]))
                items += [x for x in held if not isinstance(x, SCALARS) and is_item(x)]
    return items
