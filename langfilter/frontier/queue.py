"""Which URLs join the frontier, and in which lane they wait."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from langfilter.frontier import refresh
from langfilter.frontier.entries import (
    Entry,
    Found,
    Hint,
    Kind,
    Listing,
    Origin,
    Outcome,
    Stage,
    Suspicion,
    UrlKey,
    key_of,
    origin_of,
)
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Hold, Lane, LaneKey
from langfilter.frontier.options import FrontierOptions
from langfilter.frontier.scope import Scope
from langfilter.frontier.steering.hints import Hinter
from langfilter.frontier.steering.scores import lane_key
from langfilter.frontier.steering.traps import Variants
from langfilter.frontier.store.base import Store, Transaction, batches
from langfilter.url_kinds import names_an_action
from langfilter.urls import host_of, without_noise

MOST_HOPS = 10

_UNTIL_A_BETTER_LINK = (Hold.ACTION, Hold.NOFOLLOW, Hold.REPEATING_PATH, Hold.PDF, Hold.OFFICE_FILE)
_FOR_ONE_RUN = (Hold.FAILED, Hold.FORBIDDEN, Hold.NOTICE)


class Context(NamedTuple):
    """What a page passes on to its links."""

    depth: int
    misses: int
    lacks_new_text: bool
    listing: Listing = Listing.NONE


class Queue:
    def __init__(self, scope: Scope, options: FrontierOptions) -> None:
        self._scope = scope
        self._options = options
        self._hinter = Hinter(options.languages)
        self._variants = Variants()

    def linked(self, source: Entry, context: Context, links: Iterable[Found]) -> list[Entry]:
        """Turn a page's links into entries, less those that leave the scope."""
        entries, home = [], source.origin
        for link in links:
            if link.kind != Kind.SITEMAP and not self._scope.covers(host_of(link.url)):
                continue
            url = without_noise(link.url)
            is_local = origin_of(url) == home
            entries.append(
                Entry(
                    url,
                    key_of(url),
                    link.kind,
                    self._hint(url, link, source, context.misses),
                    depth=context.depth,
                    referrer=source.url,
                    referrer_lane=source.lane if is_local and source.key else None,
                    misses=context.misses if is_local else 0,
                    suspicion=self._suspicion(source, context, url) if is_local else Suspicion.NONE,
                    hops=source.hops + 1 if link.kind == Kind.SITEMAP == source.kind else 0,
                    lastmod=link.lastmod,
                    listing=context.listing,
                    is_nofollow=link.is_nofollow,
                )
            )
        return [entry for entry in entries if entry.hops <= MOST_HOPS]

    def moved(self, source: Entry, target: str, hint: Hint) -> list[Entry]:
        """Return the entry for where a URL redirects to, if that is to be followed."""
        is_anywhere = hint == Hint.SEED or source.kind == Kind.SITEMAP
        if source.hops >= MOST_HOPS or not (is_anywhere or self._scope.covers(host_of(target))):
            return []
        url = without_noise(target)
        is_local = origin_of(url) == source.origin
        leads_to_action = names_an_action(url) and not names_an_action(source.url)
        entry = Entry(
            url,
            key_of(url),
            source.kind,
            hint,
            depth=source.depth,
            referrer=source.url,
            referrer_lane=source.referrer_lane if is_local else None,
            misses=source.misses,
            suspicion=source.suspicion,
            hops=source.hops + 1,
            listing=Listing.NONE if leads_to_action else source.listing,
        )
        return [entry]

    def add(self, changes: Transaction, entries: list[Entry]) -> int:
        """Queue the new URLs and update the known ones. Return how many were new."""
        if not entries:
            return 0
        # Reading the hosts first makes a shared store notice if their entries change meanwhile.
        changes.load(entry.origin for entry in entries)
        stored = changes.read([entry.key for entry in entries])
        lanes: dict[int, Lane] = {}
        count = 0
        for entry, known in zip(entries, stored, strict=True):
            if entry.hint == Hint.SEED:
                self._scope.add_seed(changes, changes.host(entry.origin))
            known = changes.entries.get(entry.key, known)
            if known and known.url:
                self._update(changes, known, entry)
            elif known or entry.fetched_at:
                self._name_old_entry(changes, entry, known or entry)
            else:
                lane = self.place(changes, entry)
                lanes[id(lane)] = lane
                if lane.key.purpose not in (Hold.PDF, Hold.OFFICE_FILE):
                    count += 1
        for lane in lanes.values():
            if lane.key.suspicion:
                lane.count_linking_page()
        return count

    def place(self, changes: Transaction, entry: Entry) -> Lane:
        """Put an entry at the end of the lane where it belongs in this run."""
        if hold := self._scope.hold_for(entry):
            return changes.hold(entry, hold)
        if entry.is_refresh:
            purpose = Again.SOURCE if refresh.is_source(entry) else Again.AGED
            return changes.enqueue(entry, LaneKey(purpose), changes.now)
        host, focus = changes.host(entry.origin), self._options.focus
        key = lane_key(host, entry.url, entry.hint, entry.suspicion, focus=focus)
        return changes.enqueue(entry, key)

    def close_redirect(self, changes: Transaction, entry: Entry, done: Entry) -> None:
        """Go back to a step that may have waited for a cookie, but give up a loop."""
        target, hops = done.moved_to, entry.hops + 1
        if hops > MOST_HOPS or (entry.hops and target and target == entry.moved_to):
            reason = "too many redirects" if hops > MOST_HOPS else "redirect loop"
            changes.enqueue(done._replace(reason=reason), LaneKey(Hold.GIVEN_UP))
        elif target and key_of(target) == entry.key:
            # The server insists on a cookie, or on a spelling that counts as the same URL.
            self.place(changes, entry._replace(url=target, hops=hops, moved_to=target))
        elif target and (known := _stored(changes, target)):
            has_redirected = known.stage == Stage.DONE and known.outcome is Outcome.REDIRECT
            if has_redirected and known.hops < entry.hops:
                self.place(changes, known._replace(hops=hops))

    def no_longer_held(self, store: Store, host: Host) -> Iterator[list[UrlKey]]:
        """Yield batches of the URLs that earlier runs held back, and that this one may fetch."""
        for (hold, _, _), lane in host.queues.lanes.items():
            if not (lane.queued and isinstance(hold, Hold)) or self._lacks_option_for(hold):
                continue
            for keys in batches(store.read_lane(host.origin, lane.number, lane.queued)):
                entries = filter(None, store.read_entries(keys))
                if freed := [x.key for x in entries if self._is_freed(host, x, hold, store.now())]:
                    yield freed

    def release(self, changes: Transaction, origin: Origin, keys: list[UrlKey]) -> None:
        queues = changes.host(origin).queues
        for entry in filter(None, changes.read(keys)):
            hold = queues.purpose_of(entry)
            if not isinstance(hold, Hold):
                continue  # Another worker was first.
            self.place(changes, entry._replace(hops=0) if hold == Hold.GIVEN_UP else entry)

    def _lacks_option_for(self, hold: Hold) -> bool:
        given = {Hold.NEEDS_JAVASCRIPT: self._options.render, Hold.PDF: self._options.pdf}
        return not given.get(hold, True)

    def _is_freed(self, host: Host, entry: Entry, hold: Hold, now: float) -> bool:
        if hold in (*_FOR_ONE_RUN, Hold.NEEDS_JAVASCRIPT):
            return True
        if hold == Hold.GIVEN_UP:
            return entry.hint == Hint.SEED or self._options.refresh is not None
        if hold == Hold.DISALLOWED:
            return self._scope.needs_robots(host, now) or self._scope.allows(host, entry.url)
        return self._scope.hold_for(entry) != hold

    def _suspicion(self, source: Entry, context: Context, url: str) -> Suspicion:
        if context.lacks_new_text:
            return Suspicion.NO_NEW_TEXT
        is_variant = (
            source.kind == Kind.PAGE and not context.listing and self._variants.has_seen_path(url)
        )
        return Suspicion.VARIANT if is_variant else Suspicion.NONE

    def _hint(self, url: str, link: Found, source: Entry, misses: int) -> Hint:
        if source.kind == Kind.PAGE and link.kind != Kind.SITEMAP:
            hint = self._hinter.hint(url, link.text, link.hreflang, source.url, misses)
        else:
            hint = self._hinter.hint(url, link.text, link.hreflang, "", misses=1)
            hint = hint if hint == Hint.STRONG else Hint.SITEMAP
        is_news = source.is_refresh and source.is_listing and hint in (Hint.COLD, Hint.SITEMAP)
        return Hint.WARM if is_news else hint

    def _name_old_entry(self, changes: Transaction, entry: Entry, nameless: Entry) -> None:
        """Take in a URL that was fetched before this frontier knew it by name."""
        entry = entry._replace(
            depth=min(entry.depth, nameless.depth),
            fetched_at=entry.fetched_at or nameless.fetched_at,
            is_listing=entry.kind == Kind.SITEMAP,
        )
        changes.save(entry)
        age = self._options.refresh
        if age is not None and refresh.is_due(entry, age, changes.now):
            refresh.queue(changes, entry)

    def _update(self, changes: Transaction, known: Entry, link: Entry) -> None:
        """Let a known URL gain from another link to it."""
        entry = known._replace(
            hint=min(known.hint, link.hint),
            depth=min(known.depth, link.depth),
            misses=min(known.misses, link.misses),
            suspicion=min(known.suspicion, link.suspicion),
            lastmod=link.lastmod or known.lastmod,
            listing=max(known.listing, link.listing),
            is_nofollow=known.is_nofollow and link.is_nofollow,
        )
        if link.kind == Kind.SITEMAP and not known.fetched_at and known.stage == Stage.QUEUED:
            entry = entry._replace(kind=Kind.SITEMAP)
        if entry != known:
            changes.save(entry)
        purpose = changes.host(entry.origin).queues.purpose_of(entry)
        is_shallower = self._options.max_depth is not None and entry.depth < known.depth

        if isinstance(purpose, Hint):
            if _what_picks_the_lane(entry) != _what_picks_the_lane(known):
                self.place(changes, entry)
        elif purpose in _UNTIL_A_BETTER_LINK:
            if entry != known and self._scope.hold_for(entry) != purpose:
                self.place(changes, entry)
        elif purpose == Hold.TOO_DEEP or (entry.stage == Stage.DONE and not link.lastmod):
            # A page that is nearer than was thought is fetched again, since its links are too.
            if is_shallower or (purpose and entry.hint == Hint.SEED):
                self.place(changes, entry._replace(hops=0))
        elif link.lastmod and self._options.refresh is not None:
            self._heed_lastmod(changes, known, entry, purpose)

    def _heed_lastmod(
        self, changes: Transaction, known: Entry, entry: Entry, purpose: Again | Hold | None
    ) -> None:
        is_aged = purpose in (Again.HUB, Again.AGED, Again.AGED_UNWANTED)
        age = self._options.refresh or 0
        is_old = changes.now - entry.fetched_at >= age
        if refresh.has_changed(known, entry.lastmod):
            if is_aged or (entry.stage == Stage.DONE and is_old and not entry.is_listing):
                refresh.queue(changes, entry, has_changed=True)
        elif is_aged and age and refresh.is_vouched_for(entry, entry.lastmod, changes.now):
            changes.save(changes.dequeue(entry)._replace(is_refresh=False))


def _what_picks_the_lane(entry: Entry) -> tuple[Hint, Suspicion, Listing]:
    return entry.hint, entry.suspicion, entry.listing


def _stored(changes: Transaction, url: str) -> Entry | None:
    changes.host(origin_of(url))
    return changes.read([key_of(url)])[0]
