"""The Scrapy project's settings, in place of defaults that are unfit for the open web."""

from scrapy.settings import default_settings

BOT_NAME = "langfilter"
SPIDER_MODULES = ["langfilter.crawl.spider"]
ADDONS = {"langfilter.Addon": 500}
SCHEDULER = "langfilter.crawl.scheduler.FrontierScheduler"
LOG_LEVEL = "INFO"

# The frontier obeys robots.txt, keeps the delay, retries and follows redirects. It does so for
# each hop, and with state that survives a kill and that workers can share.
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
RETRY_ENABLED = False
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
HTTPERROR_ALLOW_ALL = True
REFERER_ENABLED = False
DOWNLOADER_MIDDLEWARES = {
    "langfilter.crawl.guard.AddressGuard": 60,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
}
SPIDER_MIDDLEWARES = {
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
}

DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "s3"])
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
DNS_TIMEOUT = 20
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 8  # Only with no delay. With one, a host gets one at a time.
CONCURRENT_ITEMS = 1  # Scrapy starts this many tasks for each response.
REACTOR_THREADPOOL_MAXSIZE = 32

_RESOLVER = "langfilter.crawl.resolver.SystemResolver"
if hasattr(default_settings, "TWISTED_DNS_RESOLVER"):
    TWISTED_DNS_RESOLVER = _RESOLVER
else:
    DNS_RESOLVER = _RESOLVER
