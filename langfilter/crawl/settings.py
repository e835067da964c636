"""The Scrapy project's settings, in place of defaults that are unfit for the open web.

The user may change any of them. The components that a crawl cannot do without are in
``components.py``.
"""

from scrapy.settings import default_settings

BOT_NAME = "langfilter"
SPIDER_MODULES = ["langfilter.crawl.spider"]
LOG_LEVEL = "INFO"

ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1.0
RETRY_ENABLED = False
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
REFERER_ENABLED = False

DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_FAIL_ON_DATALOSS = False  # CutBodies decides.
DNS_TIMEOUT = 20
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 8  # Only with no delay. With one, a host gets one at a time.
CONCURRENT_ITEMS = 1  # Scrapy starts this many tasks for each response.
# A thread for each name that may be looked up at once, so that dead names hold up no live one.
REACTOR_THREADPOOL_MAXSIZE = 512

_RESOLVER = "langfilter.crawl.network.resolver.SystemResolver"
if hasattr(default_settings, "TWISTED_DNS_RESOLVER"):
    TWISTED_DNS_RESOLVER = _RESOLVER
else:
    DNS_RESOLVER = _RESOLVER
