"""What people run today on archives: FastWARC, CLD2, then trafilatura. ``LANG OUT FILE...``"""

import json
import sys
from pathlib import Path

import pycld2
import trafilatura
from fastwarc import ArchiveIterator, WarcRecordType
from w3lib.encoding import html_to_unicode


def main() -> None:
    language, out, *files = sys.argv[1:]
    with Path(out).open("w", encoding="utf-8") as kept:
        for path in files:
            with Path(path).open("rb") as file:
                for record in ArchiveIterator(file, record_types=WarcRecordType.response):
                    content_type = record.http_headers.get("Content-Type")
                    _, html = html_to_unicode(content_type, record.reader.read())
                    if language_of(html) == language and (text := trafilatura.extract(html)):
                        url = record.headers["WARC-Target-URI"]
                        print(json.dumps({"url": url, "text": text}), file=kept)


def language_of(html: str) -> str:
    try:
        return str(pycld2.detect(html, isPlainText=False)[2][0][1])
    except pycld2.error:  # It refuses control characters.
        return ""


if __name__ == "__main__":
    main()
