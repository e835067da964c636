"""The opt-outs in the robots.txt files of an archive, for the pages that follow them."""

from langfilter.corpus.opt_out import PREFERENCE_NAMES
from langfilter.frontier.robots import Rules, rules_text
from langfilter.urls import origin_of


class SiteOptOuts:
    """One serves one input, so that the corpus is the same for any number of jobs."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def note(self, url: str, body: bytes) -> None:
        origin = origin_of(url)
        if url == f"{origin}/robots.txt":
            text = rules_text(body)
            if any(name in text.lower() for name in PREFERENCE_NAMES):
                self._texts[origin] = text
            else:
                self._texts.pop(origin, None)

    def signal_for(self, url: str) -> str:
        text = self._texts.get(origin_of(url))
        return Rules(text).opt_out(url) if text else ""
