"""What a site asks of robots: in robots.txt, in headers and in meta tags.

- robots.txt: https://www.rfc-editor.org/rfc/rfc9309
- Content-Usage: https://datatracker.ietf.org/doc/draft-ietf-aipref-attach/
- Content-Signal: https://contentsignals.org/
- TDM reservations: https://www.w3.org/community/reports/tdmrep/CG-FINAL-tdmrep-20240510/
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import quote

from protego import Protego

from langfilter.caches import LruCache
from langfilter.urls import host_of, target_of
from langfilter.version import __version__

AGENT = "langfilter"
TDMREP = "/.well-known/tdmrep.json"
NOINDEX = "noindex"
NOFOLLOW = "nofollow"

# The limits of RFC 9309, sections 2.3 to 2.5.
MAX_AGE = 86400.0  # Seconds.
MOST_REDIRECTS = 5
_PARSED_BYTES = 512 * 1024

_CACHED_FILES = 2000
_ASCII = bytes(range(0x80))
_USER_AGENT = re.compile(r"user[ -]?agent", re.I)
_AGENT_WITH_VERSION = re.compile(r"^([ \t]*user[ -]?agent[ \t]*:[ \t]*[\w-]+)/.*", re.I | re.M)
_SITEMAP = re.compile(r"site-?maps?", re.I)
_HIGH_ESCAPE = re.compile(r"%([89a-f][0-9a-f])", re.I)

# A date may have spaces and colons in it, so its value runs to the next comma.
_DIRECTIVE_WITH_VALUE = re.compile(r"\bmax-[\w-]{1,30}\s*:\s*[\w-]*|\bunavailable_after\s*:[^,]*")
_ADDRESSEE = re.compile(r"\s*([a-z][\w.-]*+)\s*:")

# The names under which these operators collect, or let sites refuse, text for training models.
TRAINING_CRAWLERS = {
    "ai2bot": "Allen Institute for AI",
    "anthropic-ai": "Anthropic",
    "applebot-extended": "Apple",
    "bytespider": "ByteDance",
    "ccbot": "Common Crawl",
    "claudebot": "Anthropic",
    "cohere-training-data-crawler": "Cohere",
    "facebookbot": "Meta",
    "google-extended": "Google",
    "gptbot": "OpenAI",
    "meta-externalagent": "Meta",
    "pangubot": "Huawei",
    "webzio-extended": "Webz.io",
}
_BARS_TRAINING_CRAWLER = "training-crawler"

_TDM_RESERVATION = "tdm-reservation"
# By the name of a header or a robots.txt line: where its value says whether to train.
_PREFERENCES = {
    "content-signal": re.compile(r"(?<![\w-])ai-train\s*=\s*\"?(\w+)", re.I),
    "content-usage": re.compile(r"(?<![\w-])train-ai\s*=\s*\"?(\w+)", re.I),
}
_PREFERENCE_PATH = re.compile(r"\s*([/*][^\s,]*)")

Fields = Sequence[tuple[str, str]]
"""Names and values, of headers or of the lines of a robots.txt."""
MetaTags = Mapping[str, Sequence[str]]
"""The contents of a page's meta tags, by name in lower case."""


def rules_text(body: bytes) -> str:
    """Return a robots.txt in ASCII. Other bytes are escaped as in a URL, in any encoding."""
    if len(body) > _PARSED_BYTES:
        body = body[:_PARSED_BYTES].rpartition(b"\n")[0]
    return quote(body.removeprefix(b"\xef\xbb\xbf"), safe=_ASCII)


def reservations_text(body: bytes) -> str:
    """Return the rules of a tdmrep.json in the form in which they are kept, or ``""``.

    >>> reservations_text(b'[{"location": "/a", "tdm-reservation": 1}, 7]')
    '[["/a", true]]'
    """
    try:
        rules = [
            (quote(rule["location"], safe=_ASCII), rule[_TDM_RESERVATION] in (1, "1"))
            for rule in json.loads(body[:_PARSED_BYTES])
            if isinstance(rule, dict) and rule.keys() >= {"location", _TDM_RESERVATION}
        ]
    except (ValueError, TypeError, RecursionError):
        return ""
    return json.dumps(rules) if rules else ""


class Rules:
    """What a site's robots.txt and tdmrep.json say to one robot.

    :param agent: Its name, or its whole user agent.
    """

    def __init__(self, text: str, agent: str = AGENT, reservations: str = "") -> None:
        self._reservations = json.loads(reservations or "[]")
        text = _AGENT_WITH_VERSION.sub(r"\1", "\n".join(quote(text, safe=_ASCII).splitlines()))
        self._agent = agent
        self._parsed = Protego.parse(_bytes_kept_apart(text))
        self._preferences = self._read_preferences(text)
        named = {value.lower() for name, value in _fields(text) if _USER_AGENT.fullmatch(name)}
        self._training_crawlers = named & TRAINING_CRAWLERS.keys()
        self.sitemaps = [url for name, url in _fields(text) if url and _SITEMAP.fullmatch(name)]

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(_bytes_kept_apart(url), self._agent)

    @property
    def crawl_delay(self) -> float:
        delay = self._parsed.crawl_delay(self._agent) or 0.0
        return max(0.0, delay) if math.isfinite(delay) else 0.0

    def opt_out(self, url: str) -> str:
        """Return the signal with which the files opt a URL out of training, or ``""``."""
        path = target_of(url)
        if preference := preference_against_training(self._preferences, path):
            return preference
        if next((is_set for rule, is_set in self._reservations if _covers(rule, path)), False):
            return _TDM_RESERVATION
        may_fetch = (
            self._parsed.can_fetch(_bytes_kept_apart(url), x) for x in self._training_crawlers
        )
        return "" if all(may_fetch) else _BARS_TRAINING_CRAWLER

    def _read_preferences(self, text: str) -> Fields:
        """Return the lines that stand before every group, and those of this robot's group."""
        groups: dict[str, list[tuple[str, str]]] = {"": []}
        our_names = re.findall(r"[\w-]+", self._agent.lower())
        agents, is_after_agent = [""], False
        for name, value in _fields(text):
            if _USER_AGENT.fullmatch(name):
                agents = [*agents, value.lower()] if is_after_agent else [value.lower()]
                groups.setdefault(value.lower(), [])
                is_after_agent = True
            elif not _SITEMAP.fullmatch(name):
                is_after_agent = False
                if name.lower() in _PREFERENCES:
                    for agent in {"", "*", *our_names}.intersection(agents):
                        groups[agent].append((name, value))
        ours = max(groups.keys() & our_names, key=len, default="*")
        return groups[""] + groups.get(ours, [])


class RulesCache:
    """The parsed rules of the sites that were asked about last."""

    def __init__(self, agent: str = AGENT) -> None:
        self._agent = agent
        self._parsed: LruCache[tuple[str, object], Rules] = LruCache(_CACHED_FILES)

    def get(self, site: str, version: object = None) -> Rules | None:
        """``version`` is anything that changes when the site's file does."""
        return self._parsed.get((site, version))

    def parse(self, site: str, text: str, reservations: str = "", version: object = None) -> Rules:
        rules = self._parsed[site, version] = Rules(text, self._agent, reservations)
        return rules


class SiteOptOuts:
    """The opt-outs in the files of rules that another crawler has fetched.

    Files go by host, since Scrapy fetches only one for http and https.
    """

    def __init__(self, agent: str = AGENT) -> None:
        self._cache = RulesCache(agent)
        self._texts: dict[str, tuple[str, str]] = {}

    def note(self, url: str, body: bytes) -> None:
        """Take in a response, if it is a site's robots.txt or tdmrep.json."""
        path = target_of(url)
        if path == "/robots.txt":
            self.note_rules(url, body)
        elif path == TDMREP:
            text, _ = self._texts.get(host_of(url), ("", ""))
            self._keep(host_of(url), text, reservations_text(body))

    def note_rules(self, url: str, body: bytes) -> None:
        """Take in the robots.txt of the host that a URL is on."""
        _, reservations = self._texts.get(host_of(url), ("", ""))
        self._keep(host_of(url), rules_text(body) if may_opt_out(body) else "", reservations)

    def _keep(self, host: str, text: str, reservations: str) -> None:
        self._texts.pop(host, None)
        if text or reservations:
            self._texts[host] = text, reservations

    def signal_for(self, url: str) -> str:
        host = host_of(url)
        if not (texts := self._texts.get(host)):
            return ""
        rules = self._cache.get(host, texts) or self._cache.parse(host, *texts, version=texts)
        return rules.opt_out(url)


def may_opt_out(robots_txt: bytes) -> bool:
    """Whether a file names any of the signals. Most do not, and need not be kept."""
    text = robots_txt.decode("latin-1").lower()
    return any(name in text for name in (*_PREFERENCES, *TRAINING_CRAWLERS))


def user_agent(contact: str = "") -> str:
    """Return the header by which a server's owner knows us, and whom to write to."""
    contact = quote(contact, safe=" @:/?=&+#%,;<>")
    return f"{AGENT}/{__version__} ({f'+{contact}' if contact else 'corpus crawler'})"


def directives(headers: Fields, meta: MetaTags) -> set[str]:
    """Return what a response asks of all robots or of this one, such as ``noindex``.

    >>> sorted(directives([("X-Robots-Tag", "NONE"), ("X-Robots-Tag", "otherbot: noai")], {}))
    ['nofollow', 'noindex', 'none']
    >>> directives([], {"robots": ["max-image-preview: none noai"]})
    {'noai'}
    """
    values = [*_values(headers, "x-robots-tag"), *meta.get("robots", ()), *meta.get(AGENT, ())]
    found: set[str] = set()
    for value in values:
        addressee = AGENT
        for part in _DIRECTIVE_WITH_VALUE.sub("", value.lower()).replace(";", ",").split(","):
            if named := _ADDRESSEE.match(part):
                addressee, part = named[1], part[named.end() :]
            if addressee == AGENT:
                found.update(part.split())
    return found | {NOINDEX, NOFOLLOW} if "none" in found else found


def opt_out_of_response(url: str, headers: Fields, meta: MetaTags) -> str:
    """Return the signal with which a response opts out of training, or ``""``."""
    if "noai" in directives(headers, meta):
        return "noai"
    reservations = [*_values(headers, _TDM_RESERVATION), *meta.get(_TDM_RESERVATION, ())]
    if "1" in map(str.strip, reservations):
        return _TDM_RESERVATION
    return preference_against_training(headers, target_of(url))


def preference_against_training(lines: Iterable[tuple[str, str]], path: str) -> str:
    """Return the name of the header or robots.txt line that refuses training on a path, or "".

    Of the lines with one name, that with the longest matching path decides. A tie refuses.

    >>> lines = [("Content-Usage", "train-ai=n"), ("Content-Usage", "/open/ train-ai=y")]
    >>> preference_against_training(lines, "/a"), preference_against_training(lines, "/open/a")
    ('content-usage', '')
    """
    deciding: dict[str, tuple[int, bool]] = {}
    for given_name, value in lines:
        name = given_name.lower()
        answers = _PREFERENCES[name].findall(value) if name in _PREFERENCES else []
        if not answers:
            continue
        scope = _PREFERENCE_PATH.match(value)
        rule = scope[1] if scope else "/"
        if _covers(rule, path):
            claim = len(rule), answers[-1].lower() in ("n", "no")
            deciding[name] = max(claim, deciding.get(name, claim))
    return next((name for name, (_, refuses) in sorted(deciding.items()) if refuses), "")


def _covers(rule: str, path: str) -> bool:
    """A rule is a prefix, with ``*`` and a final ``$`` as in robots.txt."""
    glob = re.sub(r"[?\[]", r"[\g<0>]", rule)
    return fnmatchcase(path or "/", glob[:-1] if glob.endswith("$") else f"{glob}*")


def _values(fields: Fields, name: str) -> list[str]:
    return [value for key, value in fields if key.lower() == name]


def _fields(text: str) -> Iterator[tuple[str, str]]:
    for line in text.splitlines():
        name, colon, value = line.partition("#")[0].partition(":")
        if colon:
            yield name.strip(), value.strip()


def _bytes_kept_apart(text: str) -> str:
    """Turn each escaped byte outside ASCII into a character of its own, in rules and URLs alike.

    Protego reads escapes as UTF-8, so it would take all paths in Shift_JIS for the same.
    """
    return _HIGH_ESCAPE.sub(lambda match: chr(0xE000 + int(match[1], 16)), text)
