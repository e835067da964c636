"""The verdict on an item, and which fields follow from it.

Pipelines never see a response, and many items are under way at once. So everything here is kept
by each item's identity.
"""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, finalize

import scrapy
from scrapy.crawler import Crawler
from scrapy.http import Response

from langfilter.addon import memory
from langfilter.addon.fields import Traces, fields_of, is_item, nested, without_field
from langfilter.addon.memory import Judgement
from langfilter.addon.origins import Provenance
from langfilter.addon.rule import judge_item
from langfilter.addon.settings import Config, config_of
from langfilter.conversion import to_unicode
from langfilter.detection.detector import Detector
from langfilter.languages import UNDETERMINED
from langfilter.verdict import Policy, Verdict

_NO_RESPONSE = Verdict(rule="the item has no response, and no text of its own that tells")
# Before 2.14, Scrapy chains the pipelines with callbacks, which may run in another item's context.
_CONTEXT_FOLLOWS_ITEM = scrapy.version_info >= (2, 14)
_DEFAULTS = Detector(), Policy()

find_provenance: ContextVar[Callable[[Any], Provenance | None] | None] = ContextVar(
    "find", default=None
)
"""Set where items reach the pipelines without passing the spider middleware."""
in_pipelines: ContextVar[Judgement | None] = ContextVar("in_pipelines", default=None)
"""The judgement of this task's item. It is still found if a pipeline replaces the item."""


class _Waiting(NamedTuple):
    item: Any  # Holding the item keeps its id from being reused.
    provenance: Provenance
    cleanup: "finalize[..., Response]"


class ItemJudge:
    """Follows a crawler's items from the spider to the feeds."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._waiting: dict[int, list[_Waiting]] = {}  # A spider may yield one item twice.
        self._own_names = [*self._tags(_NO_RESPONSE), *self._text("")]
        self.has_last_pipeline = False

    def expect(self, item: Any, provenance: Provenance, response: Response) -> None:
        # If an earlier pipeline replaces the item, its entry goes with the response.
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
        fields = self._tags(verdict or _NO_RESPONSE)
        for name, text in self._text(provenance.text if provenance else "").items():
            fields[name] = memory.own_text(text)
        judgement = Judgement(verdict or _NO_RESPONSE, verdict is not None, fields)
        memory.follow(item, judgement)
        in_pipelines.set(judgement)
        return item, judgement

    def due_fields(self, item: Any, judgement: Judgement) -> dict[str, Any]:
        """Return the values to write. What the project has set stays."""
        if not judgement.fields:
            return {}
        fields = fields_of(item)
        due = {name: v for name, v in judgement.fields.items() if _is_unset(fields.get(name))}
        language = fields.get(self._config.lang_field)
        if not _is_unset(language) and language != judgement.verdict.language:
            # Our confidence would be read as that of the language which the project has set.
            due.pop(self._config.confidence_field, None)
        return due

    def preview(self, item: Any) -> Verdict | None:
        """Return the verdict on an item that has yet to reach our pipeline."""
        waiting = self._waiting.get(id(item))
        return self._verdict(item, waiting[0].provenance) if waiting else None

    def finish(self, item: Any) -> None:
        """Let go of an item that was dropped, that failed, or that has passed all pipelines."""
        if judgement := last_judgement(item):
            memory.let_go(item, judgement)
        else:
            self._take_provenance(item)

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
        config = self._config
        if config.item_fields and is_item(item):
            values = [*map(fields_of(item).get, config.item_fields)]
            return config.detector.detect_text("\n".join(_strings(values)))
        page = provenance.verdict(config.policy) if provenance else None
        if config.page_only:
            return page
        return judge_item(_strings(item), page, config.detector, config.policy)

    def _tags(self, verdict: Verdict) -> dict[str, Any]:
        if not self._config.tag:
            return {}
        return {
            self._config.lang_field: memory.own_tag(verdict.language or UNDETERMINED),
            self._config.confidence_field: memory.own_tag(verdict.confidence),
        }

    def _text(self, text: str) -> dict[str, str]:
        name = self._config.text_field
        return {name: to_unicode(text) if self._config.convert else text} if name else {}

    def _stale_fields(self, item: Any, provenance: Provenance | None) -> set[str]:
        fields = fields_of(item)
        stale = {name for name in self._own_names if memory.is_own(fields.get(name))}
        if provenance and (source := provenance.carried_from):
            # A queue on disk or in Redis has copied the item, so our tags are known by value only.
            for given in (self._tags(source.verdict), self._text(source.text)):
                is_given = all(fields.get(name) == value for name, value in given.items())
                if is_given and stale.isdisjoint(given):
                    stale |= given.keys()
        return stale


_judges: WeakKeyDictionary[Crawler, ItemJudge] = WeakKeyDictionary()


def item_judge_of(crawler: Crawler) -> ItemJudge:
    if crawler not in _judges:
        _judges[crawler] = ItemJudge(config_of(crawler))
    return _judges[crawler]


def last_judgement(item: Any) -> Judgement | None:
    """Return the judgement of an item that leaves the pipelines, whatever they made of it."""
    current = in_pipelines.get()
    return current if current and current.items and _CONTEXT_FOLLOWS_ITEM else _recall(item)


def verdict_of(item: Any) -> Verdict:
    """Return the verdict on an item, whether or not it could take the tags.

    An item that has not passed through a crawl is judged by its strings.
    """
    for judge in _judges.values():
        if verdict := judge.preview(item):
            return verdict
    if judgement := _recall(item):
        return judgement.verdict
    verdict = memory.finished_verdict(item) or judge_item(_strings(item), None, *_DEFAULTS)
    return verdict or _NO_RESPONSE


def _recall(item: Any) -> Judgement | None:
    """Find the judgement of an item, or of the item that a pipeline made it from."""
    if judgement := memory.judgement_under_way(item):
        return judgement
    current = in_pipelines.get()
    return current if current and Traces(filter(is_item, current.items)).are_in(item) else None


def _strings(value: Any) -> Iterator[str]:
    """Yield the strings in a value. An item inside it may have fields that we added."""
    return (each for each in nested([value]) if isinstance(each, str) and not memory.is_own(each))


def _is_unset(value: Any) -> bool:
    """Whether a field holds what a declared field holds until someone sets it."""
    return value in (None, "", UNDETERMINED, 0)
