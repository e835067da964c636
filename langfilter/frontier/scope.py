"""Which URLs a run may fetch at all."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from langfilter import robots
from langfilter.frontier.entries import Entry, Hint, Kind, Origin
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Hold
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.steering.hints import repeats_itself
from langfilter.frontier.store.base import Store, Transaction
from langfilter.url_kinds import names_a_pdf, names_an_action, names_an_office_file
from langfilter.urls import host_of, is_within, site_of


class Scope:
    def __init__(self, store: Store, options: FrontierOptions) -> None:
        self._store = store
        self._options = options
        self._sites = store.read_sites()
        self._started_at = store.now()
        self._include = [re.compile(pattern) for pattern in options.include]
        self._exclude = [re.compile(pattern) for pattern in options.exclude]
        self._rules = robots.RulesCache(options.robots_agent)

    def covers(self, host: str) -> bool:
        return self._options.discover or is_within(host, self._sites)

    def excludes(self, url: str) -> bool:
        return _matches(self._exclude, url)

    def add_seed(self, changes: Transaction, host: Host) -> None:
        """Make a host a seed, and bring its site into the scope."""
        host.queues.make_seed()
        changes.sites.add(site_of(host.name))
        self._sites |= changes.sites

    def catch_up(self, host: str) -> None:
        """Another worker may have followed a seed to a new site."""
        if self._store.is_shared and not self.covers(host):
            self._sites |= self._store.read_sites()

    def hold_for(self, entry: Entry) -> Hold | None:
        """Return what keeps this run from a URL, other than robots.txt."""
        options, url = self._options, entry.url
        is_seed = entry.hint == Hint.SEED
        if not options.pdf and (entry.is_pdf or (not is_seed and names_a_pdf(url))):
            return Hold.PDF
        if not is_seed and names_an_office_file(url):
            return Hold.OFFICE_FILE
        if self.excludes(url):
            return Hold.EXCLUDED
        if not options.render and "#" in url:
            return Hold.NEEDS_JAVASCRIPT
        if is_seed:
            return None
        is_page = entry.kind == Kind.PAGE
        if is_page and not entry.listing and names_an_action(url):
            return Hold.ACTION
        # A site may keep the sitemap that it names on another host.
        if (is_page or entry.hint == Hint.GUESS) and not self.covers(host_of(url)):
            return Hold.OUT_OF_SCOPE
        if is_page and self._include and not _matches(self._include, url):
            return Hold.NOT_INCLUDED
        if options.max_depth is not None and entry.depth > options.max_depth:
            return Hold.TOO_DEEP
        if entry.is_nofollow and not options.follow_nofollow:
            return Hold.NOFOLLOW
        is_trusted = options.follow_traps or entry.listing
        return Hold.REPEATING_PATH if not is_trusted and repeats_itself(url) else None

    def is_full(self, changes: Transaction, host: Host) -> bool:
        """Whether a host has had all the pages that it may, over http and https together."""
        if (most := self._options.max_pages_per_host) is None:
            return False
        return sum(changes.host(twin).queues.pages for twin in twins_of(host)) >= most

    def needs_robots(self, host: Host, now: float) -> bool:
        expiry = host.timing.robots_expire_at
        is_from_before = expiry < self._started_at + robots.MAX_AGE
        is_outdated = expiry <= now or (is_from_before and self._options.refresh is not None)
        return self._options.obey_robots and is_outdated

    def needs_reservations(self, host: Host) -> bool:
        read_at, options = host.timing.reservations_read_at, self._options
        is_outdated = not read_at or (options.refresh is not None and read_at < self._started_at)
        return options.obey_robots and is_outdated

    def rules(self, host: Host) -> robots.Rules:
        origin, read = host.origin, self._store.read_robots
        version = host.timing.robots_expire_at, host.timing.reservations_read_at
        rules = self._rules.get(origin, version)
        return rules or self._rules.parse(
            origin, read(origin), read(origin + robots.TDMREP), version
        )

    def allows(self, host: Host, url: str) -> bool:
        return not self._options.obey_robots or self.rules(host).allows(url)


def twins_of(host: Host) -> list[Origin]:
    return [Origin(f"{scheme}://{host.name}") for scheme in ("http", "https")]


def _matches(patterns: Iterable[re.Pattern[str]], url: str) -> bool:
    # People write /ニュース/ and not its escapes.
    return any(pattern.search(url) or pattern.search(unquote(url)) for pattern in patterns)
