"""The verdict on an item, and which fields follow from it.

Pipelines never see a response, and many items are under way at once. So everything here is kept
by each item's identity.
"""

import pickle
import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, finalize

import scrapy
from itemadapter import ItemAdapter, is_item
from scrapy.crawler import Crawler
from scrapy.http import Response

from langfilter.addon.fields import Traces, nested, without_field
from langfilter.addon.origins import Provenance
from langfilter.addon.settings import Config, config_of
from langfilter.conversion import to_unicode
from langfilter.detection.detector import detect_text
from langfilter.languages import UNDETERMINED
from langfilter.verdict import Verdict

_V = TypeVar("_V")
_FIRST_SWEEP = 64

_NO_RESPONSE = Verdict(rule="the item has no response, and its strings are in no wanted language")
# Before 2.14, Scrapy chains the pipelines with callbacks, which may run in another item's context.
_CONTEXT_FOLLOWS_ITEM = scrapy.version_info >= (2, 14)
find_provenance: ContextVar[Callable[[Any], Provenance | None] | None] = ContextVar(
    "find", default=None
)
"""Set where items reach the pipelines without passing the spider middleware."""


class IdentityMap(Generic[_V]):
    """A ``WeakKeyDictionary`` by identity, for keys such as dicts that allow no weak reference.

    It holds each key, so that its id is not reused, and forgets those that nobody else holds.
    """

    def __init__(self) -> None:
        self._entries: dict[int, tuple[Any, _V]] = {}
        self._sweep_at = _FIRST_SWEEP

    def __contains__(self, key: Any) -> bool:
        return id(key) in self._entries

    def __setitem__(self, key: Any, value: _V) -> None:
        if len(self._entries) >= self._sweep_at:
            self.sweep()
        self._entries[id(key)] = key, value

    def get(self, key: Any) -> _V | None:
        entry = self._entries.get(id(key))
        return entry[1] if entry else None

    def sweep(self) -> None:
        unused = _holders((object(), None))
        self._entries = {n: entry for n, entry in self._entries.items() if _holders(entry) > unused}
        self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._entries))


def _holders(entry: tuple[Any, Any]) -> int:
    return sys.getrefcount(entry[0])


@dataclass
class Judgement:
    verdict: Verdict
    is_known: bool
    """False if neither a response nor the item's strings gave a verdict."""
    fields: dict[str, Any]
    """The values that the item has yet to take."""


class _Waiting(NamedTuple):
    item: Any  # Holding the item keeps its id from being reused.
    provenance: Provenance
    cleanup: "finalize[..., Response]"


_judgements: IdentityMap[Judgement] = IdentityMap()
_own_values: IdentityMap[None] = IdentityMap()
in_pipelines: ContextVar[tuple[Any, Judgement] | None] = ContextVar("in_pipelines", default=None)
"""The item as it entered the pipelines, for when one of them has replaced it."""


class ItemJudge:
    """Follows a crawler's items from the spider to the feeds."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._waiting: dict[int, list[_Waiting]] = {}  # A spider may yield one item twice.
        self.has_last_pipeline = False

    def expect(self, item: Any, provenance: Provenance, response: Response) -> None:
        # If an earlier pipeline drops or replaces the item, its entry goes with the response.
        cleanup = finalize(response, self._take_provenance, item)
        self._waiting.setdefault(id(item), []).append(_Waiting(item, provenance, cleanup))

    def judge(self, item: Any) -> tuple[Any, Judgement]:
        """Judge an item that enters the pipelines, and remove what it got on an earlier pass."""
        find = find_provenance.get()
        provenance = find(item) if find else self._take_provenance(item)
        if is_item(item):
            for name in self._stale_fields(item, provenance):
                item = without_field(item, name)
        verdict = self._verdict(item, provenance)
        values = self._tags(verdict or _NO_RESPONSE) | self._text(
            provenance.text if provenance else ""
        )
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
            # Our confidence would be read as that of the language which the project has set.
            due.pop(self._config.confidence_field, None)
        return due

    def preview(self, item: Any) -> Verdict | None:
        """Return the verdict on an item that has yet to reach our pipeline."""
        waiting = self._waiting.get(id(item))
        return self._verdict(item, waiting[0].provenance) if waiting else None

    def _take_provenance(self, item: Any) -> Provenance | None:
        queue = self._waiting.get(id(item))
        if queue is None:
            return None
        _, provenance, cleanup = queue.pop(0)
        cleanup.detach()
        if not queue:
            del self._waiting[id(item)]
        return provenance

    def _verdict(self, item: Any, provenance: Provenance | None) -> Verdict | None:
        config, wants = self._config, self._config.policy.wants
        if config.item_fields and is_item(item):
            values = map(ItemAdapter(item).get, config.item_fields)
            return config.detector.detect_text(_joined([*values]))
        if provenance and wants(provenance.own.verdict):
            return provenance.own.verdict
        of_strings = config.detector.detect_text(_joined(item))
        if wants(of_strings):
            return of_strings
        if provenance and provenance.inherited and wants(provenance.inherited.verdict):
            return provenance.inherited.verdict
        return provenance.own.verdict if provenance else None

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

    def _stale_fields(self, item: Any, provenance: Provenance | None) -> set[str]:
        adapter = ItemAdapter(item)
        names = self._tags(_NO_RESPONSE) | self._text("")
        stale = {name for name in names if adapter.get(name) in _own_values}
        if not stale and provenance and (source := provenance.carried_from):
            # A queue on disk or in Redis has copied the item, so our tags are known by value only.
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
    """Find the judgement of an item, or of the item that a pipeline made it from."""
    current = in_pipelines.get()
    if item in _judgements or not current:
        return _judgements.get(item)
    original, judgement = current
    return judgement if is_item(original) and Traces([original]).are_in(item) else None


def _as_own(value: Any) -> Any:
    """Copy a value, so that its identity shows it to be ours, even in a copy of the item."""
    value = pickle.loads(pickle.dumps(value))
    _own_values[value] = None
    return value


def _joined(value: Any) -> str:
    return "\n".join(each for each in nested([value]) if isinstance(each, str))


def _is_unset(value: Any) -> bool:
    """Whether a field holds what a declared field holds until someone sets it."""
    return value in (None, "", UNDETERMINED, 0)
