"""``LANGFILTER_STEER``: ordering a spider's own requests by the crawl's hints and yields."""

import logging
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import Settings
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from w3lib.url import safe_url_string

from langfilter.addon.middlewares import response_judged
from langfilter.addon.origins import completes_wanted_item
from langfilter.addon.responses import main_text_of, page_of
from langfilter.addon.settings import enabled_config_of
from langfilter.addon.stats import count
from langfilter.caches import LruCache
from langfilter.errors import OnePage
from langfilter.frontier.steering.scorer import LinkingPage, Scorer, Trail
from langfilter.page.parsing.document import Link
from langfilter.urls import without_noise
from langfilter.verdict import Verdict

logger = logging.getLogger(__name__)

TRAIL_KEY = "langfilter_trail"

# Priorities run from -100 to 0, so start requests and a spider's positive priorities go first.
# With JOBDIR, each priority in use holds files open.
_PRIORITIES = 100
_MOST_URLS = 50_000


def choose_queue(settings: Settings) -> None:
    """Replace the default queue, which takes turns among hosts whatever the priorities are."""
    state = Path(settings["JOBDIR"] or "", "requests.queue", "active.json")
    if settings["JOBDIR"] and state.exists() and state.read_bytes().startswith(b'{"'):
        # Another queue would find none of the requests that wait there, host by host.
        logger.warning(
            "The job in %s began with a queue that takes turns among hosts, so LANGFILTER_STEER "
            "orders requests only within each host. Use a new JOBDIR to order them across hosts.",
            settings["JOBDIR"],
        )
    else:
        settings.set("SCHEDULER_PRIORITY_QUEUE", "scrapy.pqueues.ScrapyPriorityQueue", "addon")


class SteeringMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        config = enabled_config_of(crawler)
        if not config.steer:
            raise NotConfigured
        self._policy = config.policy
        self._scorer = Scorer(config.policy.languages)
        self._sources: WeakKeyDictionary[Request, LinkingPage] = WeakKeyDictionary()
        self._links: WeakKeyDictionary[Response, dict[str, Link]] = WeakKeyDictionary()
        self._spellings: LruCache[str, str] = LruCache(_MOST_URLS)
        # The signal also tells of responses that are dropped before they reach the spider.
        crawler.signals.connect(self._learn, response_judged)

    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        inherited = request.meta.pop(TRAIL_KEY, None)
        if not (response and (parent := response.request)):
            return request
        # response.request.replace() passes on our priority, which the spider did not choose.
        is_ours = inherited and inherited["is_steered"] and request.priority == parent.priority
        is_steered = bool(is_ours or not request.priority)

        if source := self._sources.get(parent):
            url = request.url.partition("#")[0]
            link = self._link(response, url) or Link(
                url, str(request.meta.get("link_text", "")), ""
            )
            trail = self._scorer.follow(source, url, link.text, link.hreflang)
            score = 0 if self._is_respelled(url) else self._scorer.priority(url, trail)
            priority = round(_PRIORITIES * (score - 1))
        else:  # An error or a redirect says nothing, so its links inherit its priority.
            trail, priority = _trail_of(parent), min(0, parent.priority)
        request.meta[TRAIL_KEY] = {"trail": list(trail), "is_steered": is_steered}
        if is_steered:
            request.priority = priority
            count(self.crawler, "requests/steered")
        return request

    def _link(self, response: Response, url: str) -> Link | None:
        if response not in self._links:
            self._links[response] = {}
            with OnePage():  # Links are steered without their labels too.
                self._links[response] = _links_by_url(response)
        return self._links[response].get(url)

    def _is_respelled(self, url: str) -> bool:
        """Whether a URL is one that was followed, but for a session id or tracking parameter."""
        plain = without_noise(url)
        first_spelling = self._spellings[plain] = self._spellings.get(plain) or url
        return url not in (first_spelling, plain)

    def _learn(self, request: Request, response: Response, verdict: Verdict) -> None:
        if (
            200 <= response.status < 300
            and request.callback is not NO_CALLBACK
            and not completes_wanted_item(request, response, self._policy)
        ):
            trail, is_wanted = _trail_of(request), self._policy.wants(verdict)
            text = main_text_of(response, self.crawler) if is_wanted else ""
            self._sources[request] = self._scorer.learn(response.url, trail, text, is_wanted)


def _trail_of(request: Request) -> Trail:
    note = request.meta.get(TRAIL_KEY)
    return Trail(*note["trail"]) if note else Trail()


def _links_by_url(response: Response) -> dict[str, Link]:
    """Give each link the URL that Scrapy makes of it. Of two links, the one that says more wins."""
    encoding = response.encoding if isinstance(response, TextResponse) else "utf-8"
    links = {}
    for link in sorted(page_of(response).document.links, key=lambda x: (x.hreflang, len(x.text))):
        with suppress(ValueError):
            url = safe_url_string(response.urljoin(link.href.strip()), encoding)
            links[url.partition("#")[0]] = link
    return links
