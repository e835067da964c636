"""Putting the crawl's components into Scrapy, so that no ``-s`` removes one by accident."""

from fnmatch import fnmatchcase
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings, overridden_settings

from langfilter.crawl import settings as project_settings
from langfilter.crawl.network.handler import check_private_names
from langfilter.crawl.options import CrawlOptions
from langfilter.crawl.secrets import hide_in_log
from langfilter.errors import LangfilterError
from langfilter.pdf import PDF_SIZE_LIMIT
from langfilter.robots import user_agent

_ABOVE_THE_USER = SETTINGS_PRIORITIES["cmdline"] + 1
_HANDLER = "langfilter.crawl.network.handler.BrowserLikeHandler"
# These go into Scrapy's *_BASE settings. A user's dict adds to those, and cannot replace them.
_NETWORK: dict[str, dict[str, Any]] = {
    "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER}
    | dict.fromkeys(["data", "file", "ftp", "s3"]),
    "DOWNLOADER_MIDDLEWARES": {
        "langfilter.crawl.network.cookies.SiteCookies": 700,
        "langfilter.crawl.network.proxies.EnvironmentProxies": 749,
        "langfilter.crawl.network.bodies.CutBodies": 940,
        # Last, so that it sees the request as it will be sent.
        "langfilter.crawl.network.guard.AddressGuard": 1_000_000,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    },
}
_CRAWL: dict[str, dict[str, Any]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    },
    "SPIDER_MIDDLEWARES": {
        "langfilter.crawl.pipeline.OutputWatcher": -1_000_000,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
    },
    "ITEM_PIPELINES": {"langfilter.crawl.pipeline.CorpusWriter": 1_000_000},
}
REPLACED_SETTINGS = {
    "SCHEDULER* DUPEFILTER_*": "the frontier schedules. Use --redis to share a crawl",
    "DOWNLOADER": "use DOWNLOADER_MIDDLEWARES or DOWNLOAD_HANDLERS",
    "JOBDIR": "the folder of --out holds the state, so the same command resumes",
    "DEPTH_PRIORITY DEPTH_STATS_VERBOSE": "the frontier picks the order. See --no-focus",
    "URLLENGTH_LIMIT": "use --exclude",
    "RETRY_*": "the frontier retries, and the next run with the same --out tries again",
    "REDIRECT_* METAREFRESH_*": "redirects are queued like links. Use --exclude to refuse some",
    "HTTPERROR_*": "every status is noted in fetches.jsonl, in the folder of --out",
    "RANDOMIZE_DOWNLOAD_DELAY DOWNLOAD_DELAY_JITTER CONCURRENT_REQUESTS_PER_IP": "use --delay",
    "ROBOTSTXT_PARSER": "the frontier reads robots.txt. See ROBOTSTXT_USER_AGENT",
    "REFERER_ENABLED REFERRER_*": "set the header in DEFAULT_REQUEST_HEADERS",
    "LANGFILTER_LANGUAGES LANGFILTER_ACTION LANGFILTER_KEEP_UNKNOWN": "use --lang",
    "LANGFILTER_TAG LANGFILTER_*_FIELD* LANGFILTER_CONVERT": "edit records in ITEM_PIPELINES",
    "LANGFILTER_REPAIR": "the crawl always finds a page's true encoding",
    "LANGFILTER_STEER": "the crawl steers unless you give --no-focus",
    "LANGFILTER_CORPUS": "use --out",
    "LANGFILTER_ENABLED LANGFILTER_PAGE_ONLY": "it is the add-on's, and the crawl judges pages",
}
"""Patterns for the names of settings that a crawl ignores, and what to do instead."""


def install_network(settings: BaseSettings, options: CrawlOptions) -> None:
    """Set up the downloader, as a crawl and the fetch of one page both need it."""
    check_private_names()
    wishes = {
        "USER_AGENT": user_agent(options.contact),
        "DEFAULT_REQUEST_HEADERS": {
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.5",
            "Accept-Language": ", ".join([*options.tags_to_ask_for, "*;q=0.1"]),
        },
        "DOWNLOAD_VERIFY_CERTIFICATES": options.verify,
    }
    settings.setdict(wishes, priority="spider")
    _install(settings, _NETWORK)


def install_crawl(settings: BaseSettings, options: CrawlOptions) -> None:
    install_network(settings, options)
    _install(settings, _CRAWL)
    fixed = {
        "SCHEDULER": "langfilter.crawl.scheduler.FrontierScheduler",
        "DOWNLOADER": "langfilter.crawl.scheduler.LeaseKeepingDownloader",
        "JOBDIR": None,
        "LANGFILTER_LANGUAGES": sorted(options.languages),
        # The frontier has read the user's values, and keeps them.
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS": options.most_leases,
    }
    settings.setdict(fixed, priority=_ABOVE_THE_USER)
    if options.pdf:  # Scrapy stops all downloads while responses of this size are being read.
        settings.set("SCRAPER_SLOT_MAX_ACTIVE_SIZE", 3 * PDF_SIZE_LIMIT, priority="spider")
    hide_in_log(dict(overridden_settings(settings)))


def ignored_settings(settings: BaseSettings) -> list[str]:
    """Return a warning for each setting that the user has changed in vain."""
    usual = vars(default_settings) | vars(project_settings)
    changed = [
        name
        for name in map(str, settings)
        if settings.getpriority(name)
        and (name not in vars(project_settings) or settings[name] != usual[name])
    ]
    return [
        f"The crawl ignores the setting {name}: {advice}."
        for patterns, advice in REPLACED_SETTINGS.items()
        for name in changed
        if any(fnmatchcase(name, pattern) for pattern in patterns.split())
    ]


def _install(settings: BaseSettings, components: dict[str, dict[str, Any]]) -> None:
    for name, ours in components.items():
        for path in settings.getdict(name):
            if isinstance(ours.get(path), int):
                raise LangfilterError(f"the crawl needs {path} where it is: take it out of {name}")
        base = settings.getdict(f"{name}_BASE") | ours
        settings.set(f"{name}_BASE", base, priority=_ABOVE_THE_USER)
