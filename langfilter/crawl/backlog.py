"""What a run has left, with the command that fetches it."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence

from langfilter.corpus.backlog import Backlog, Left
from langfilter.crawl.options import CrawlOptions
from langfilter.frontier.backlog import LIMITS
from langfilter.frontier.frontier import Frontier

_MOST_HOSTS = 200  # For each reason.
_SECRET = re.compile(
    r"(://[^/:@\s]*:)[^/\s]*(?=@)|([?&]password=)[^&]*"
    r"|^((?:--set=|-s)?\w*(?:PASS|SECRET|TOKEN|_KEY|_PARAMS|_HEADERS)\w*=).*",
    re.S,
)


def backlog_of(frontier: Frontier, options: CrawlOptions) -> Backlog:
    backlog = Backlog(empty_seeds=frontier.empty_seeds(options.seeds))
    groups = defaultdict(list)
    for row in sorted(frontier.left(), key=lambda row: -row.count):
        groups[row.reason, row.option].append(row)
        if row.option is not None:
            backlog.hosts_queued[row.host] += row.count
    for (reason, option), rows in groups.items():
        command = "" if option is None else command_with(options.arguments, option)
        named, others = rows[:_MOST_HOSTS], rows[_MOST_HOSTS:]
        backlog.left += [Left(x.host, reason, x.count, x.examples, command) for x in named]
        if others:
            backlog.left.append(Left("", reason, sum(row.count for row in others), [], command))
    backlog.hosts_queued = Counter(dict(backlog.hosts_queued.most_common(_MOST_HOSTS)))
    return backlog


def command_with(arguments: Sequence[str], option: str) -> str:
    """Return the user's command with a limit lifted or a flag added, and with no password.

    >>> command_with(["a.mn", "--max-depth", "2", "--redis=redis://:x@h"], "--max-depth")
    "langfilter crawl a.mn '--redis=redis://:***@h'"
    """
    words = list(arguments)
    if option in LIMITS:
        pairs = zip(["", *words], words, strict=False)
        words = [x for before, x in pairs if option not in (before, x.partition("=")[0])]
    elif option and option not in words:
        words.append(option)
    hidden = [_SECRET.sub(r"\1\2\3***", word) for word in words]
    return shlex.join(["langfilter", "crawl", *hidden])
