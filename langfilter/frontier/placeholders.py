"""Learning which of a host's pages only stand in for others: its soft 404, and its notices.

``corpus.notices`` has the rule. Here the answers are counted, and the URLs are kept for later.
"""

from langfilter.corpus.notices import MANY_URLS, Sketch, is_notice
from langfilter.frontier.entries import Entry, Failure, Outcome, Stage, UrlKey, Visit
from langfilter.frontier.failures import Failures, hold_against
from langfilter.frontier.hosts import Host
from langfilter.frontier.hosts.queues import Again, Hold, LaneKey
from langfilter.frontier.outcomes import NOTICE, Action, Decision
from langfilter.frontier.store.base import Transaction

# So many URLs with one page are too few for a notice, but it may have been one that soon ended.
_FEW_URLS = 5
# The host is checked when so many URLs have shown one page, in case the whole site now does.
_CHECKED_AT = {MANY_URLS << doublings for doublings in range(20)}


def made_up_url(host: Host) -> str:
    return f"{host.origin}/langfilter-checks-that-this-page-is-missing"


def take_probe(changes: Transaction, failures: Failures, entry: Entry, sketch: Sketch) -> None:
    """Take in the answer to the made-up URL, or to a page that was asked for as a check."""
    host = changes.host(entry.origin)
    is_known_notice = sketch.may_be_notice and sketch.fingerprint == host.answers.notice
    if not entry.key:
        host.answers.note_probe(None if is_known_notice or sketch.says_so else sketch.fingerprint)
        return
    urls = host.answers.urls_showing(sketch.fingerprint, entry.key)
    if is_known_notice or is_notice(sketch, Sketch(entry.fingerprint, entry.size), urls):
        _declare(changes, host, sketch)
        host.queues.lower_empty_answers(0)  # No pattern was to blame.
        failures.of_host(changes, host, Failure.NOTICE, NOTICE)
    else:
        failures.answered(host, changes.now)


def count_answer(
    changes: Transaction, before: Entry, visit: Visit, decision: Decision, new_links: int
) -> None:
    """Count a short page that is new to its URL, and act once many URLs have shown it."""
    host, sketch = changes.host(before.origin), visit.sketch
    is_logged = decision.action in (Action.LOG_TEXT, Action.LOG_ABSENCE)
    if not sketch.may_be_notice or (is_logged and visit.needs_javascript):
        return
    is_dead_end = not (before.depth or new_links or before.led_to)
    if is_logged and is_dead_end and sketch.says_so and is_notice(sketch, None, MANY_URLS):
        _keep_for_later(changes, host, (before.key,))  # Or the crawl would end at its seed.
    if sketch.fingerprint in (before.fingerprint, host.answers.notice):
        return
    repeat = host.answers.count(sketch.fingerprint, before.key, has_new_links=new_links > 0)
    if not repeat:
        return
    # A wiki shows one noindex page, such as its login form, at many URLs.
    is_usual = decision.outcome in (Outcome.SOFT_404, Outcome.NOINDEX) and not sketch.says_so
    is_page = is_logged and sketch.size and not is_usual
    looks_like_one = is_page and not repeat.has_own_links and is_notice(sketch, None, MANY_URLS)
    if repeat.urls < MANY_URLS:
        if looks_like_one and repeat.urls >= _FEW_URLS:
            keys = repeat.first_keys if repeat.urls == _FEW_URLS else (before.key,)
            _fetch_again(changes, keys)
        return
    if decision.action is Action.NOTICE:
        _declare(changes, host, sketch)
        return
    if repeat.urls in _CHECKED_AT and host.answers.control():
        host.health.ask_for_check()
    if looks_like_one:
        # It has replaced nothing, and may be the pages' real text. The next run will tell.
        keys = repeat.first_keys if repeat.urls == MANY_URLS else (before.key,)
        _keep_for_later(changes, host, keys)


def _fetch_again(changes: Transaction, keys: tuple[UrlKey, ...]) -> None:
    for entry in filter(None, changes.read(list(keys))):
        if entry.stage == Stage.DONE:
            to_confirm = entry.without_validators()._replace(needs_confirming=True)
            changes.enqueue(to_confirm, LaneKey(Again.CONFIRM))


def _declare(changes: Transaction, host: Host, sketch: Sketch) -> None:
    if sketch.fingerprint != host.answers.notice:
        changes.notices.append((f"{host.origin}/", sketch.fingerprint))
    keys = host.answers.declare_notice(sketch.fingerprint)
    _keep_for_later(changes, host, keys)
    for key in keys:
        host.health.suspect(key)


def _keep_for_later(changes: Transaction, host: Host, keys: tuple[UrlKey, ...]) -> None:
    for entry in filter(None, changes.read(list(keys))):
        if entry.stage != Stage.LEASED and not isinstance(host.queues.purpose_of(entry), Hold):
            hold_against(changes, entry.without_validators(), Failure.NOTICE, NOTICE)
