"""The verdict on an item, and which fields follow from it.

Pipelines never see a response, and many items are under way at once. So everything here is kept
by each item's identity.
"""

import pickle
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, finalize

import scrapy
from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler
from scrapy.http import Response

from langfilter.addon.fields import Traces, nested, without_field
from langfilter.addon.identity import IdentityMap
from langfilter.addon.origins import Origin
from langfilter.addon.settings import Config, config_of
from langfilter.conversion import to_unicode
from langfilter.detection.detector import detect_text
from langfilter.verdict import UNDETERMINED, Verdict

_NO_RESPONSE = Verdict(rule="the item has no response, and its strings are in no wanted language")
# Earlier versions chain the pipelines with callbacks, which may run in another item's context.
_CONTEXT_FOLLOWS_ITEM = scrapy.version_info >= (2, 14)


@dataclass
class Judgement:
    verdict: Verdict
    is_known: bool
    """False if neither a response nor the item's strings gave a verdict."""
    fields: dict[str, Any]
    """The values that the item has yet to take."""


class _Waiting(NamedTuple):
    item: Any  # Holding the item keeps its id from being reused.
    origin: Origin
    cleanup: "finalize[..., Response]"


_judgements: IdentityMap[Judgement] = IdentityMap()
_own_values: IdentityMap[None] = IdentityMap()
in_pipelines: ContextVar[tuple[Any, Judgement] | None] = ContextVar("in_pipelines", default=None)
"""The item as it entered the pipelines, for when one of them has replaced it."""
find_origin: ContextVar[Callable[[Any], Origin | None] | None] = ContextVar("find", default=None)
"""Set where items reach the pipelines without passing the spider middleware."""


class ItemJudge:
    """Follows a crawler's items from the spider to the feeds."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._waiting: dict[int, list[_Waiting]] = {}  # A spider may yield one item twice.
        self.has_last_pipeline = False

    def expect(self, item: Any, origin: Origin, response: Response) -> None:
        # If an earlier pipeline drops or replaces the item, its entry goes with the response.
        cleanup = finalize(response, self._take_origin, item)
        self._waiting.setdefault(id(item), []).append(_Waiting(item, origin, cleanup))

    def judge(self, item: Any) -> tuple[Any, Judgement]:
        """Judge an item that enters the pipelines, and remove what it got on an earlier pass."""
        find = find_origin.get()
        origin = find(item) if find else self._take_origin(item)
        if is_item(item):
            for name in self._stale_fields(item, origin):
                item = without_field(item, name)
        verdict = self._verdict(item, origin)
        values = self._tags(verdict or _NO_RESPONSE) | self._text(origin.text if origin else "")
        fields = {name: _as_own(value) for name, value in values.items()}
        judgement = Judgement(verdict or _NO_RESPONSE, verdict is not None, fields)
        remember(item, judgement)
        in_pipelines.set((item, judgement))
        return item, judgement

    def due_fields(self, item: Any, judgement: Judgement) -> dict[str, Any]:
        """Return the values to write. What the project has set stays."""
        adapter = ItemAdapter(item)
        due = {name: v for name, v in judgement.fields.items() if _is_unset(adapter.get(name))}
        language = adapter.get(self._config.lang_field)
        if not _is_unset(language) and language != judgement.verdict.language:
            due.pop(self._config.confidence_field, None)  # It belongs to our language alone.
        return due

    def preview(self, item: Any) -> Verdict | None:
        """Return the verdict on an item that has yet to reach our pipeline."""
        waiting = self._waiting.get(id(item))
        return self._verdict(item, waiting[0].origin) if waiting else None

    def _take_origin(self, item: Any) -> Origin | None:
        if (queue := self._waiting.get(id(item))) is None:
            return None
        _, origin, cleanup = queue.pop(0)
        cleanup.detach()
        if not queue:
            del self._waiting[id(item)]
        return origin

    def _verdict(self, item: Any, origin: Origin | None) -> Verdict | None:
        config, wants = self._config, self._config.policy.wants
        if config.item_fields and is_item(item):
            values = map(ItemAdapter(item).get, config.item_fields)
            return config.detector.detect_text(_joined([*values]))
        if origin and wants(origin.own.verdict):
            return origin.own.verdict
        if wants(of_strings := config.detector.detect_text(_joined(item))):
            return of_strings
        if origin and origin.inherited and wants(origin.inherited.verdict):
            return origin.inherited.verdict
        return origin.own.verdict if origin else None

    def _tags(self, verdict: Verdict) -> dict[str, Any]:
        if not self._config.tag:
            return {}
        return {
            self._config.lang_field: verdict.language or UNDETERMINED,
            self._config.confidence_field: verdict.confidence,
        }

    def _text(self, text: str) -> dict[str, Any]:
        name = self._config.text_field
        return {name: to_unicode(text) if self._config.convert else text} if name else {}

    def _stale_fields(self, item: Any, origin: Origin | None) -> set[str]:
        adapter = ItemAdapter(item)
        names = self._tags(_NO_RESPONSE) | self._text("")
        stale = {name for name in names if adapter.get(name) in _own_values}
        if not stale and origin and (source := origin.carried_from):
            # A queue on disk or in Redis has made new objects, so only their values can tell.
            for given in (self._tags(source.verdict), self._text(source.text)):
                if all(adapter.get(name) == value for name, value in given.items()):
                    stale |= given.keys()
        return stale


_judges: WeakKeyDictionary[Crawler, ItemJudge] = WeakKeyDictionary()


def item_judge_of(crawler: Crawler) -> ItemJudge:
    if crawler not in _judges:
        _judges[crawler] = ItemJudge(config_of(crawler))
    return _judges[crawler]


def remember(item: Any, judgement: Judgement) -> None:
    _judgements[item] = judgement


def forget_unused() -> None:
    _judgements.sweep()
    _own_values.sweep()


def last_judgement(item: Any) -> Judgement | None:
    """Return the judgement of an item that leaves the pipelines, whatever they made of it."""
    current = in_pipelines.get()
    return current[1] if current and _CONTEXT_FOLLOWS_ITEM else _recall(item)


def verdict_of(item: Any) -> Verdict:
    """Return the verdict on an item, whether or not it could take the tags.

    An item that has not passed through a crawl is judged by its strings.
    """
    for judge in _judges.values():
        if verdict := judge.preview(item):
            return verdict
    judgement = _recall(item)
    return judgement.verdict if judgement else detect_text(_joined(item))


def _recall(item: Any) -> Judgement | None:
    if item in _judgements or not (current := in_pipelines.get()):
        return _judgements.get(item)
    original, judgement = current
    return judgement if is_item(original) and Traces([original]).are_in(item) else None


def _as_own(value: Any) -> Any:
    """Make a new object, which can be told from the spider's values in any copy of the item."""
    value = pickle.loads(pickle.dumps(value))
    _own_values[value] = None
    return value


def _joined(value: Any) -> str:
    return "\n".join(each for each in nested([value]) if isinstance(each, str))


def _is_unset(value: Any) -> bool:
    """Whether a field holds what a declared field holds until someone sets it."""
    return value in (None, "", UNDETERMINED, 0)
