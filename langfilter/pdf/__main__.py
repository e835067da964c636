"""The reader's process. It takes one PDF from standard input, and answers in JSON."""

import json
import sys
from contextlib import suppress

from langfilter.pdf import MOST_MEMORY, MOST_SECONDS, Unread
from langfilter.pdf.document import NoText, text_and_title


def main() -> None:
    _limit_this_process()
    try:
        answer = [*text_and_title(sys.stdin.buffer.read()), None]
    except NoText as error:
        answer = ["", "", error.reason]
    except MemoryError:
        answer = ["", "", Unread.TOO_LARGE]
    print(json.dumps(answer))


def _limit_this_process() -> None:
    """The limit on CPU time also ends a reader whose parent was killed."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_AS: MOST_MEMORY,
            resource.RLIMIT_CPU: MOST_SECONDS + 1,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # A lower limit is in force already.
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    main()
