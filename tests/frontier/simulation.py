"""Whole crawls of a real frontier, with a clock and a web that are only data."""

import hashlib
import heapq
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple
from urllib.parse import urljoin

from langfilter.corpus.notices import Sketch, sketch_of, sketch_of_redirect
from langfilter.frontier.entries import NO_TEXT, Failure, Found, Kind, Outcome, Visit
from langfilter.frontier.frontier import Frontier
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.outcomes import Action
from langfilter.frontier.refresh import StoredPage
from langfilter.frontier.scheduler import Listener
from langfilter.robots import Rules, reservations_text
from langfilter.urls import url_id

LANGUAGES = frozenset({"ja"})
HOME = "http://a.test/"
DAY = 86400
TIMEOUT = 30


def japanese(name, length=60):
    return "".join(random.Random(name).choices("あいうえおかきくけこさしすせそ", k=length)) + "。"


def english(name):
    return "".join(random.Random(name).choices("abcdefgh ", k=80)) + "."


@dataclass
class Page:
    text: str = ""
    links: tuple = ()
    status: int = 200
    location: str = ""
    retry_after: str = ""
    etag: str = ""
    takes: float = 0.05
    outcome: Outcome | None = None
    needs_javascript: bool = False
    failure: Failure | None = None
    forwards_to: str = ""
    is_rendered: bool = False


MISSING = Page(status=404)
SILENT = Page(failure=Failure.NO_ANSWER, takes=TIMEOUT)
REFUSED = Page(failure=Failure.NO_ANSWER, takes=0.001)


def wanted(name, *links, **more):
    return Page(japanese(name), links, **more)


def other(name, *links, **more):
    return Page(english(name), links, **more)


def star(count, home=HOME, folder="p"):
    """A home page that links to so many wanted pages."""
    urls = [f"{home}{folder}/{n}" for n in range(count)]
    return {home: wanted(home, *urls)} | {url: wanted(url) for url in urls}


def chain(count, home=HOME):
    urls = [home, *(f"{home}{n}" for n in range(1, count))]
    return {url: wanted(url, *urls[n + 1 : n + 2]) for n, url in enumerate(urls)}


class Request(NamedTuple):
    url: str
    kind: Kind
    start: float
    end: float
    status: int


@dataclass
class World(Listener):
    """``pages`` maps a URL to a Page, or to a function of the URL. ``override`` answers first."""

    open_store: object
    now: float = 1_800_000_000.0
    pages: dict = field(default_factory=dict)
    fallback: object = lambda url: MISSING
    override: object = lambda url: None
    ip_address_of: object = lambda host: host
    requests: list = field(default_factory=list)
    records: list = field(default_factory=list)
    current: dict = field(default_factory=dict)
    gone: list = field(default_factory=list)
    events: list = field(default_factory=list)
    outages: set = field(default_factory=set)

    def frontier(self, *seeds, records=(), **options):
        self.now += 1
        options = FrontierOptions(languages=LANGUAGES, **{"delay": 0} | options)
        frontier = Frontier(self.open_store(lambda: self.now), options, self)
        frontier.start(seeds or [HOME], [StoredPage(*record) for record in records])
        return frontier

    def event(self, event):
        self.events.append(event)

    def withdrawn(self, entry, reason):
        self.withdraw(entry.url)

    def withdraw(self, url):
        if self.current.pop(url, None):
            self.gone.append(url)

    def crawl(self, *seeds, most=5000, **options):
        """Run to the end, or for ``most`` fetches. ``requests`` then holds this run's."""
        frontier = self.frontier(*seeds, **options)
        self.requests, self.began_at = [], self.now
        end, under_way, numbers = self.now + options.get("max_time", 10 * DAY), [], count()
        while True:
            while most and self.now < end and (lease := frontier.lease()):
                if frontier.admit(lease, self.ip_address_of(lease.host)):
                    most -= not lease.is_for_rules
                    page = self._answer(lease)
                    heapq.heappush(under_way, (self.now + page.takes, next(numbers), lease, page))
            wait = frontier.seconds_to_wait() if most and self.now < end else None
            if wait is None and not under_way:
                return frontier
            nap = 5 if wait is None else min(5, wait or 0.25) + 1e-6
            if under_way and under_way[0][0] <= self.now + nap:
                self.now, _, lease, page = heapq.heappop(under_way)
                self.settle(frontier, lease, page)
            else:
                self.now += nap if under_way or not wait else wait + 1e-6
            frontier.renew_leases()
            self.outages |= {frontier.outage} - {None}

    def fetched(self, kind=Kind.PAGE):
        return [request.url for request in self.requests if request.kind == kind]

    def fetch_counts(self):
        return Counter(request.url for request in self.requests)

    @property
    def seconds(self):
        return self.now - self.began_at

    def settle(self, frontier, lease, page):
        """Do what the crawl does with a response."""
        if lease.kind == Kind.TDMREP and not page.failure:
            frontier.store_reservations(lease, reservations_text(page.text.encode()))
        elif failure := page.failure or Failure.of_status(page.status):
            cause = "no answer" if page.failure else f"HTTP {page.status}"
            frontier.fail(lease, failure, cause, page.retry_after)
        elif page.location and lease.kind == Kind.ROBOTS:
            frontier.redirect_robots(lease, urljoin(lease.url, page.location))
        elif lease.kind == Kind.ROBOTS:
            rules = Rules(page.text)
            frontier.store_robots(lease, page.text, rules.crawl_delay, rules.sitemaps)
        else:
            visit = self.visit(lease, page)
            decision = frontier.review(lease, visit)
            if decision.action is Action.LOG_TEXT:
                if self.current.get(lease.url) == page.text:
                    decision = decision._replace(outcome=Outcome.UNCHANGED, reason="unchanged")
                elif visit.is_copy and lease.url not in self.records:
                    decision = decision._replace(outcome=Outcome.DUPLICATE, reason="duplicate")
                else:
                    self.records.append(lease.url)
                self.current[lease.url] = page.text
            elif decision.action is Action.LOG_ABSENCE:
                self.withdraw(lease.url)
            links = (link if isinstance(link, Found) else Found(link) for link in page.links)
            links = [x._replace(url=urljoin(lease.url, x.url)) for x in links]
            frontier.finish(lease, visit, decision, links)

    def _answer(self, lease):
        page = self.override(lease.url) or self.pages.get(lease.url)
        page = page or (
            MISSING if lease.url.endswith(("robots.txt", ".json", ".xml")) else self.fallback
        )
        page = page(lease.url) if callable(page) else page
        if page.etag and page.etag == lease.validators.get("If-None-Match"):
            page = Page(status=304)
        status = 0 if page.failure else page.status
        self.requests.append(
            Request(lease.url, lease.kind, self.now, self.now + page.takes, status)
        )
        return page

    def visit(self, lease, page):
        url, text = lease.url, page.text
        is_wanted = not text.isascii()
        if page.location:
            target = urljoin(url, page.location)
            visit = Visit(Outcome.REDIRECT, target=target)
            if url_id(target) != url_id(url):
                sketch = Sketch() if page.status == 301 else sketch_of_redirect(target)
                visit = visit._replace(version=NO_TEXT, sketch=sketch)
        elif page.status == 304:
            visit = Visit(Outcome.UNCHANGED)
        elif page.status != 200:
            visit = Visit(Outcome.MISSING, version=NO_TEXT)
        elif page.outcome is Outcome.LISTING or lease.kind == Kind.SITEMAP:
            visit = Visit(page.outcome or Outcome.LISTING, is_feed="feed" in url)
        else:
            outcome = page.outcome or (Outcome.KEPT if is_wanted else Outcome.OTHER_LANGUAGE)
            version = hashlib.sha256(text.encode()).hexdigest()[:16]
            version = version if outcome is Outcome.KEPT else NO_TEXT
            visit = Visit(outcome, "", version, sketch_of(url, text), text, is_wanted)
        return visit._replace(
            etag="" if page.needs_javascript else page.etag,
            needs_javascript=page.needs_javascript,
            is_rendered=page.is_rendered,
            target=visit.target or page.forwards_to,
            is_copy=text in self.current.values(),
            logged=sketch_of(url, self.current[url]) if url in self.current else None,
        )


def left(frontier):
    counts = Counter()
    for row in frontier.backlog(lambda option: f"with {option}").left:
        counts[row.reason, row.command.removeprefix("with ") if row.command else None] += row.count
    return dict(counts)
