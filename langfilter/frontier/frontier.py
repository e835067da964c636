"""Handing out URLs politely and in the best order, and taking back what became of them.

Each step is one transaction. A URL that is being fetched is leased, and returns to the queue if
its lease ends, so a kill at any moment loses nothing. Every lease ends with one call of
``finish``, ``redirect_robots``, ``store_robots``, ``store_reservations``, ``fail`` or ``release``.
"""

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import fields
from functools import partial

from langfilter import robots
from langfilter.corpus.backlog import Backlog
from langfilter.frontier import explain, placeholders, refresh
from langfilter.frontier.entries import (
    Entry,
    Event,
    Failure,
    Found,
    Hint,
    Kind,
    Lease,
    Listing,
    Outcome,
    Stage,
    Suspicion,
    Visit,
    key_of,
    origin_of,
)
from langfilter.frontier.failures import PERMANENT_FAILURES, Failures
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Hold, LaneKey
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.outcomes import NOTICE, Action, Decision, decide, entry_when_done
from langfilter.frontier.politeness import PATIENCE, Politeness
from langfilter.frontier.queue import Context, Queue
from langfilter.frontier.scheduler import Listener, Scheduler, put_back
from langfilter.frontier.scope import Scope
from langfilter.frontier.steering import traps
from langfilter.frontier.steering.hints import MOST_MISSES
from langfilter.frontier.steering.novelty import Novelty
from langfilter.frontier.store.base import Store, Transaction, batches
from langfilter.frontier.store.upgrade import upgrade
from langfilter.units import retry_after

_NO_PAGE = (Outcome.MISSING, Outcome.SKIPPED, Outcome.LISTING, Outcome.REDIRECT)


class Frontier:
    def __init__(
        self, store: Store, options: FrontierOptions, listener: Listener | None = None
    ) -> None:
        self.store = store
        self._options = options
        self._seeds: list[str] = []
        self._novelty = Novelty()
        self._scope = scope = Scope(store, options)
        self._queue = Queue(scope, options)
        self._politeness = politeness = Politeness(options)
        self._failures = failures = Failures(self._queue, options, store.now())
        self._scheduler = Scheduler(
            store, options, scope, politeness, failures, listener or Listener()
        )

    def start(self, seeds: Iterable[str], pages: Iterable[refresh.StoredPage] = ()) -> None:
        """Begin a run, and look again at all that earlier runs have left.

        :param pages: Those of the folder. A refresh also asks for the ones that no crawl fetched.
        """
        self._seeds, transact = list(seeds), self._scheduler.transact
        upgrade(self.store, self._scope, self._queue)
        self.store.check_whole()
        transact(self._note_options)
        for batch in batches(Entry(url, key_of(url), hint=Hint.SEED) for url in self._seeds):
            transact(partial(self._queue.add, entries=batch))
        for hosts in batches(filter(_has_urls, self.store.all_hosts())):
            transact(partial(self._scheduler.wake, origins=[host.origin for host in hosts]))
            for host in hosts:
                for keys in self._queue.no_longer_held(self.store, host):
                    transact(partial(self._queue.release, origin=host.origin, keys=keys))
        if self._options.refresh is not None:
            for batch in batches(refresh.unknown_pages(self.store, self._scope, pages)):
                transact(partial(self._queue.add, entries=batch))
            for batch in batches(refresh.due_entries(self.store, self._options.refresh)):
                transact(partial(refresh.queue_due, entries=batch))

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
        return self._scope.rules(host) if host.timing.robots_expire_at else None

    def lease(self) -> Lease | None:
        """Lease the best URL that may be fetched now."""
        return self._scheduler.lease()

    def admit(self, lease: Lease, ip_address: str) -> bool:
        """Ask whether a lease may go to an IP address now. If not, the lease has ended."""
        return self._scheduler.admit(lease, ip_address)

    def note_answered(self, lease: Lease) -> None:
        """Let the host's other URLs go on, while this one's answer takes long to read."""
        self._scheduler.transact(
            lambda changes: self._politeness.note_answered(
                changes, changes.host(lease.origin), lease.url
            )
        )

    def take_turn(self, url: str) -> float:
        """Count a request that has no lease and return 0, or return the seconds to wait."""
        return self._scheduler.transact(
            lambda changes: self._politeness.take_turn(changes, changes.host(origin_of(url)), url)
        )

    def seconds_to_wait(self) -> float | None:
        """Return how soon there may be work, or ``None`` if this run can end."""
        due = self.store.next_due()
        wait = None if due is None else max(0.0, due - self.store.now())
        is_soon = wait is not None and wait <= PATIENCE + self._options.delay_seconds
        return wait if is_soon else None

    def renew_leases(self) -> None:
        """Call this about once a second."""
        self._scheduler.renew_leases()

    @property
    def outage(self) -> str | None:
        """A sentence for the user, while hosts that were answering are silent."""
        return self._failures.outage(self.store.now())

    def review(self, lease: Lease, visit: Visit) -> Decision:
        """Decide what a response means. Log what the decision says, and then call ``finish``."""
        host = self.store.read_host(lease.origin)
        lacks_rules = self._scope.needs_reservations(host)
        decision = decide(host, lease.entry, visit, lacks_rules=lacks_rules)
        is_logged = decision.action in (Action.LOG_TEXT, Action.LOG_ABSENCE)
        if not is_logged or visit.outcome in _NO_PAGE or lease.entry.is_refresh:
            return decision
        if decision.outcome is Outcome.SOFT_404:
            return decision
        new_text = self._novelty.of(lease.host, visit.text, is_wanted=visit.is_wanted)
        return decision._replace(new_text=0.0 if visit.is_copy else new_text)

    def link_context(self, lease: Lease, visit: Visit, decision: Decision) -> Hashable | None:
        """Pages with equal contexts pass the same on to a link, so it need be given only once.

        It is ``None`` if the page's links will not be queued.
        """
        if decision.action in (Action.PROBE, Action.PROBE_FIRST):
            return None
        context = _context(lease.entry, visit, decision)
        depth = context.depth if self._options.max_depth is not None else 0
        return (
            depth,
            min(context.misses, MOST_MISSES + 1),
            context.lacks_new_text,
            context.listing,
        )

    def finish(
        self, lease: Lease, visit: Visit, decision: Decision, links: Iterable[Found] = ()
    ) -> None:
        """Take in a response, and queue what it led to."""
        source = lease.entry
        if visit.outcome is Outcome.LISTING and not visit.is_feed:
            source = source._replace(kind=Kind.SITEMAP)  # A seed or a link may turn out to be one.
        entries = self._queue.linked(source, _context(source, visit, decision), links)
        if visit.target:
            # A seed with content of its own has not moved, so it brings in no new site.
            hint = max(source.hint, Hint.STRONG) if visit.has_record else source.hint
            entries += self._queue.moved(source, visit.target, hint)

        def update(changes: Transaction, host: Host, entry: Entry) -> None:
            if decision.action is Action.PROBE:
                placeholders.take_probe(changes, self._failures, entry, visit.sketch)
            elif decision.action is Action.PROBE_FIRST:
                host.answers.ask_for_probe()
                put_back(changes, host, entry)
            elif decision.action is Action.FETCH_BODY:
                put_back(changes, host, entry.without_validators())
            else:
                if visit.outcome is not Outcome.UNCHANGED:
                    entry = entry._replace(is_listing=_is_source(entry, visit, entries))
                self._take_page(changes, entry, visit, decision, entries)

        self._scheduler.settle(lease, update)

    def redirect_robots(self, lease: Lease, target: str | None) -> None:
        """Follow a redirect of robots.txt, or of tdmrep.json."""
        if target and lease.entry.hops < robots.MOST_REDIRECTS:
            redirect = target, lease.entry.hops + 1
            self._scheduler.settle(lease, lambda _, host, __: host.timing.redirect_robots(redirect))
        elif lease.kind == Kind.TDMREP:
            self.store_reservations(lease, "")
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

        def update(changes: Transaction, host: Host, entry: Entry) -> None:
            changes.robots[host.origin] = text
            host.timing.note_robots(changes.now, delay)
            self._failures.answered(host, changes.now, is_well=host.health.is_robots_failing)
            self._wait(changes, host, "Crawl-delay", delay)
            self._queue.add(changes, entries)

        self._scheduler.settle(lease, update)

    def store_reservations(self, lease: Lease, text: str | None) -> None:
        """``None`` is for a file that could not be read, which leaves the earlier one in force."""

        def update(changes: Transaction, host: Host, entry: Entry) -> None:
            host.timing.note_reservations(changes.now)
            if text is not None:
                changes.robots[host.origin + robots.TDMREP] = text

        self._scheduler.settle(lease, update)

    def fail(
        self,
        lease: Lease,
        failure: Failure,
        cause: str,
        retry_header: str = "",
        *,
        is_pdf: bool = False,
    ) -> None:
        """:param is_pdf: It is noted, since the next try of a PDF gets more time."""

        def update(changes: Transaction, host: Host, entry: Entry) -> None:
            if is_pdf:
                entry = entry._replace(is_pdf=True)
            self._wait(changes, host, "Retry-After", retry_after(retry_header, changes.now))
            if failure == Failure.NO_ANSWER:
                host.timing.note_speed(is_prompt=False)
            if entry.kind == Kind.ROBOTS:
                host.timing.redirect_robots(None)
                label = f"robots.txt: {cause}"
                self._failures.of_host(changes, host, failure, label, is_robots=True)
            elif entry.kind == Kind.TDMREP and failure in PERMANENT_FAILURES:
                self._failures.of_host(changes, host, failure, cause)
            elif entry.kind == Kind.TDMREP:
                host.timing.note_reservations(changes.now)
            elif failure == Failure.NOT_RENDERED:  # The host did its part.
                changes.enqueue(entry._replace(reason=cause), LaneKey(Hold.NEEDS_JAVASCRIPT))
            elif entry.kind != Kind.PROBE:
                lanes = self._scheduler.open_lanes(changes, host)
                is_last = all(lane.key.purpose == Hint.GUESS for lane in lanes)
                self._failures.of_url(changes, entry, failure, cause, is_last=is_last)
            elif entry.key:  # It was a check.
                self._failures.of_host(changes, host, failure, cause)
            else:
                host.answers.note_probe(None)

        self._scheduler.settle(lease, update)

    def release(self, lease: Lease) -> None:
        """Return a URL to the queue with nothing held against it."""
        self._scheduler.settle(lease, put_back)

    def backlog(self, command_with: Callable[[str], str]) -> Backlog:
        return explain.backlog(self.store, self._options, self._seeds, command_with)

    def strays(self) -> list[str]:
        """Return the hosts that have queued URLs, and are no longer among the seeds."""
        return explain.strays(self.store, self._options, self._seeds)

    def _take_page(
        self,
        changes: Transaction,
        entry: Entry,
        visit: Visit,
        decision: Decision,
        links: list[Entry],
    ) -> None:
        changes.save(entry._replace(stage=Stage.LEASED))
        new_links = self._queue.add(changes, links)
        entry = changes.entries[entry.key]  # It may link to itself.
        if decision.action is Action.NOTICE:
            self._failures.of_url(changes, entry, Failure.NOTICE, NOTICE, is_last=False)
            # A trap may consist of notices, too.
            lane = changes.host(entry.origin).queues.lane_at(entry.lane)
            traps.note_no_new_text(lane, entry.url, is_wanted=True)
        elif decision.action is Action.CONFIRM:
            changes.enqueue(entry._replace(needs_confirming=True), LaneKey(Again.CONFIRM))
        else:
            self._mark_done(changes, entry, visit, decision, new_links)
        if entry.kind == Kind.PAGE:
            placeholders.count_answer(changes, entry, visit, decision, new_links)

    def _mark_done(
        self, changes: Transaction, entry: Entry, visit: Visit, decision: Decision, new_links: int
    ) -> None:
        host = changes.host(entry.origin)
        # A page that many URLs show may be why the host is to be checked.
        is_repeat = host.answers.urls_showing(visit.sketch.fingerprint, entry.key) > 1
        self._failures.answered(
            host, changes.now, is_well=not (is_repeat and host.health.needs_check)
        )
        done = entry_when_done(entry, visit, decision, changes.now)
        done = done._replace(led_to=entry.led_to // 2 + new_links)
        if entry.is_refresh:
            is_same = done.version == entry.version and not new_links
            done = done._replace(unchanged=entry.unchanged + 1 if is_same else 0)
        changes.save(done)
        if visit.needs_javascript:
            changes.enqueue(done, LaneKey(Hold.NEEDS_JAVASCRIPT))
        elif visit.is_pdf and not self._options.pdf:
            changes.enqueue(done.without_validators(), LaneKey(Hold.PDF))
        if visit.outcome is Outcome.REDIRECT:
            self._queue.close_redirect(changes, entry, done)

        if done.has_text:
            host.answers.note_text(is_home=entry.is_home)
        if entry.kind == Kind.PAGE and visit.outcome not in _NO_PAGE:
            host.answers.note_page(entry.key, done.fingerprint)
        if entry.kind == Kind.PAGE:
            is_missing = decision.outcome is Outcome.SOFT_404
            outcome = decision.outcome if is_missing else visit.outcome
            traps.note_answer(host, entry, done, outcome, is_copy=visit.is_copy)
        _learn_yield(host, entry, visit, decision, new_links)

    def _wait(self, changes: Transaction, host: Host, source: str, seconds: float) -> None:
        self._politeness.rest(host, changes.now, seconds)
        if seconds > PATIENCE:
            detail = f"{source} asks for {seconds:,.0f} s"
            changes.events.append(Event(f"{host.origin}/", explain.LONG_WAIT, detail))

    def _note_options(self, changes: Transaction) -> None:
        """Keep this run's options, so that ``explain`` can tell why it left a URL."""
        names = [each.name for each in fields(FrontierOptions) if each.name != "languages"]
        noted = {name: getattr(self._options, name) for name in names}
        changes.notes[explain.OPTIONS_NOTE] = json.dumps(noted)


def _has_urls(host: Host) -> bool:
    return bool(host.timing.leases) or any(lane.queued for lane in host.queues.lanes.values())


def _is_source(entry: Entry, visit: Visit, links: list[Entry]) -> bool:
    """Whether it lists a site's new pages. The feed of a post's comments lists only that post."""
    if visit.is_feed:
        return entry.depth <= 1 or len({link.key for link in links} - {entry.key}) > 1
    return visit.outcome is Outcome.LISTING


def _context(source: Entry, visit: Visit, decision: Decision) -> Context:
    if source.kind == Kind.SITEMAP:  # Its pages count as one link from a site's home page.
        return Context(1, 1, lacks_new_text=False, listing=Listing.SITEMAP)
    misses = 0 if visit.is_wanted else source.misses + 1
    if visit.is_feed:
        return Context(source.depth + 1, misses, lacks_new_text=False, listing=Listing.FEED)
    if decision.new_text is not None:
        lacks_new_text = traps.lacks_new_text(source.url, decision.new_text)
    else:
        is_placeholder = decision.outcome is Outcome.SOFT_404 or decision.action is Action.NOTICE
        lacks_new_text = is_placeholder or source.suspicion == Suspicion.NO_NEW_TEXT
    return Context(source.depth + 1, misses, lacks_new_text)


def _learn_yield(
    host: Host, entry: Entry, visit: Visit, decision: Decision, new_links: int
) -> None:
    lane = host.queues.lane_at(entry.lane)
    if lane.key.purpose == Again.HUB:
        lane.count_page(1 if new_links else 0)
    if decision.outcome is Outcome.SOFT_404:  # A trap may answer any URL with the front page.
        traps.note_no_new_text(lane, entry.url, is_wanted=True)
    if decision.new_text is None or not isinstance(lane.key.purpose, Hint):
        return
    if traps.lacks_new_text(entry.url, decision.new_text):
        lane.count_page(0)
        traps.note_no_new_text(lane, entry.url, is_wanted=visit.is_wanted)
        return
    lane.count_page(decision.new_text if decision.action is Action.LOG_TEXT else 0)
    lane.note_new_text()
    if entry.referrer_lane is not None:  # A list of articles is no trap.
        host.queues.lane_at(entry.referrer_lane).note_new_text()
