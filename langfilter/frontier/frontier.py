"""Handing out URLs politely and in the best order, and taking back what became of them.

Each step is one transaction. A URL that is being fetched is leased, and returns to the queue if
its lease ends, so a kill at any moment loses nothing. Every lease ends with one call of
``finish``, ``redirect``, ``store_robots``, ``fail`` or ``release``.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

from langfilter import robots
from langfilter.corpus.backlog import Backlog
from langfilter.frontier import explain
from langfilter.frontier.entries import (
    Entry,
    Event,
    Failure,
    Found,
    Hint,
    Kind,
    Lease,
    Outcome,
    Suspicion,
    Visit,
    key_of,
    origin_of,
)
from langfilter.frontier.health import Health
from langfilter.frontier.hosts import Host
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.outcomes import Reviewer, Settler
from langfilter.frontier.politeness import PATIENCE, Politeness
from langfilter.frontier.queue import Context, Queue
from langfilter.frontier.scheduler import Scheduler, put_back
from langfilter.frontier.scope import Scope
from langfilter.frontier.starting import Starter
from langfilter.frontier.steering.hints import MOST_MISSES
from langfilter.frontier.steering.traps import lacks_new_text
from langfilter.frontier.store.base import Store, Transaction


class Frontier:
    def __init__(
        self,
        store: Store,
        options: FrontierOptions,
        *,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        self.store = store
        self._options = options
        self._seeds: list[str] = []
        self._scope = scope = Scope(store, options)
        self._queue = queue = Queue(scope, options)
        self._politeness = politeness = Politeness(options)
        self._health = health = Health(queue, options, store.now())
        self._scheduler = Scheduler(store, options, scope, politeness, health, on_event)
        self._settler = Settler(queue, politeness, health)
        self._reviewer = Reviewer(store)

    def start(self, seeds: Iterable[str], records: Iterable[tuple[str, float]] = ()) -> None:
        """Begin a run.

        :param records: The URL and time of each of the folder's records. They are read only to
            refresh a crawl that version 1 began.
        """
        self._seeds = list(seeds)
        starter = Starter(self.store, self._options, self._scope, self._queue, self._scheduler)
        starter.start(self._seeds, records)

    def add(self, links: Iterable[Found], depth: int = 1) -> None:
        """Queue URLs that no page links to."""
        entries = self._queue.linked(Entry(""), Context(depth, 1, lacks_new_text=False), links)
        self._scheduler.transact(partial(self._queue.add, entries=entries))

    def covers(self, host: str) -> bool:
        return self._scope.covers(host)

    def excludes(self, url: str) -> bool:
        return self._scope.excludes(url)

    def robots(self, url: str) -> robots.Rules | None:
        """Return the stored rules of a URL's host."""
        host = self.store.read_host(origin_of(url))
        return self._scope.rules(host) if host.robots_expire_at else None

    def lease(self) -> Lease | None:
        """Lease the best URL that may be fetched now."""
        return self._scheduler.lease()

    def admit(self, lease: Lease, ip_address: str) -> bool:
        """Ask whether a lease may go to an IP ip_address now. If not, the lease has ended."""
        return self._scheduler.admit(lease, ip_address)

    def take_turn(self, url: str) -> float:
        """Count a request that has no lease and return 0, or return the seconds to wait."""
        return self._scheduler.transact(
            lambda changes: self._politeness.take_turn(changes, changes.host(origin_of(url)), url)
        )

    def seconds_to_wait(self) -> float | None:
        """Return how soon there may be work, or ``None`` if this run can end."""
        due = self.store.next_due()
        wait = None if due is None else max(0.0, due - self.store.now())
        return wait if wait is not None and wait <= PATIENCE + self._options.delay else None

    def renew_leases(self) -> None:
        """Call this about once a second."""
        self._scheduler.renew_leases()

    @property
    def outage(self) -> str | None:
        """A sentence for the user, while hosts that were answering are silent."""
        return self._health.outage(self.store.now())

    def review(self, lease: Lease, visit: Visit) -> Visit:
        """Decide what a response means for the corpus. Act on the outcome, then call ``finish``."""
        return self._reviewer.review(self.store.read_host(lease.origin), lease.entry, visit)

    def link_context(self, lease: Lease, visit: Visit) -> Hashable:
        """Pages with equal contexts pass the same on to a link, so it need be given only once."""
        context = _context(lease.entry, visit)
        depth = context.depth if self._options.max_depth is not None else 0
        return depth, min(context.misses, MOST_MISSES + 1), context.lacks_new_text

    def finish(self, lease: Lease, visit: Visit, links: Iterable[Found] = ()) -> None:
        """Mark a URL as done, and queue what it led to."""
        source, links = lease.entry, list(links)
        if visit.outcome == Outcome.LISTING and not visit.is_feed:
            source = source._replace(kind=Kind.SITEMAP)  # A seed or a link may turn out to be one.
        plain = (link for link in links if not link.is_redirect)
        entries = self._queue.linked(source, _context(source, visit), plain)
        # A seed with content of its own has not moved, so it brings in no new site.
        hint = max(source.hint, Hint.STRONG) if visit.digest else source.hint
        moves = [link.url for link in links if link.is_redirect]
        for url in moves:
            entries += self._queue.moved(source, url, hint)
        moved_to = moves[0] if moves and not visit.digest else ""
        work = partial(self._settler.visited, visit=visit, links=entries, moved_to=moved_to)
        self._scheduler.settle(lease, work)

    def redirect(self, lease: Lease, target: str | None) -> None:
        def redirect_robots(changes: Transaction, host: Host, entry: Entry) -> None:
            host.robots_redirect = str(target), entry.hops + 1

        if lease.kind != Kind.ROBOTS:
            self._scheduler.settle(lease, partial(self._settler.redirected, target=target or ""))
        elif target and lease.hops < robots.MOST_REDIRECTS:
            self._scheduler.settle(lease, redirect_robots)
        else:  # A redirect that leads nowhere means that there are no rules.
            self.store_robots(lease, "", 0, [])

    def store_robots(self, lease: Lease, text: str, delay: float, sitemaps: list[str]) -> None:
        listed = [Found(url, kind=Kind.SITEMAP) for url in sitemaps]
        entries = self._queue.linked(lease.entry, Context(1, 1, lacks_new_text=False), listed)
        guess = f"{lease.origin}/sitemap.xml"
        if not self.covers(lease.host):
            entries = []  # It only keeps another site's sitemap.
        elif not entries:
            entries = [Entry(guess, key_of(guess), Kind.SITEMAP, Hint.GUESS, depth=1)]
        self._scheduler.settle(
            lease,
            lambda changes, host, _: self._settler.robots_stored(
                changes, host, text, delay, entries
            ),
        )

    def fail(self, lease: Lease, failure: Failure, cause: str, retry_after: str = "") -> None:
        def work(changes: Transaction, host: Host, entry: Entry) -> None:
            lanes = self._scheduler.open_lanes(changes, host)
            is_last = all(lane.key.purpose == Hint.GUESS for lane in lanes)
            self._settler.failed(changes, host, entry, failure, cause, retry_after, is_last=is_last)

        self._scheduler.settle(lease, work)

    def release(self, lease: Lease) -> None:
        """Return a URL to the queue with nothing held against it."""
        self._scheduler.settle(lease, put_back)

    def backlog(self, command_with: Callable[[str], str]) -> Backlog:
        return explain.backlog(self.store, self._options, self._seeds, command_with)

    def strays(self) -> list[str]:
        """Return the hosts that have queued URLs, and are no longer among the seeds."""
        return explain.strays(self.store, self._options, self._seeds)


def _context(source: Entry, visit: Visit) -> Context:
    if source.kind == Kind.SITEMAP:  # Its pages count as one link from a site's home page.
        return Context(1, 1, lacks_new_text=False)
    misses = 0 if visit.is_wanted else source.misses + 1
    if visit.new_text is None:
        without_new_text = (
            source.suspicion == Suspicion.NO_NEW_TEXT or visit.outcome == Outcome.SOFT_404
        )
    else:
        without_new_text = lacks_new_text(source.url, visit.new_text)
    return Context(source.depth + 1, misses, without_new_text)
