"""An ``item_filter`` for ``FEEDS``, so that each language can go to its own file."""

from typing import Any

from scrapy.extensions.feedexport import ItemFilter

from langfilter.addon.items import verdict_of
from langfilter.addon.settings import parse_list
from langfilter.errors import LangfilterError
from langfilter.verdict import UNDETERMINED, parse_languages


class LanguageFilter(ItemFilter):
    """Accepts the items in a feed's ``languages`` option, where ``und`` stands for all the rest."""

    def __init__(self, feed_options: dict[str, Any] | None) -> None:
        super().__init__(feed_options)
        names = parse_list((feed_options or {}).get("languages") or [])
        if not names:
            raise LangfilterError(
                'a feed with LanguageFilter needs its languages: add "languages": ["ja"] to it'
            )
        self._languages: set[str] = set()
        for name in names:
            is_the_rest = str(name).lower() == UNDETERMINED
            self._languages |= {UNDETERMINED} if is_the_rest else parse_languages([name])

    def accepts(self, item: Any) -> bool:
        language = verdict_of(item).language or UNDETERMINED
        return language in self._languages and super().accepts(item)
