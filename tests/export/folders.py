"""Output folders of made-up articles, and reading what an export makes of them."""

import gzip
import json
import random
from functools import cache

from langfilter.corpus.files import to_line
from langfilter.corpus.logs import GONE_LOG
from langfilter.corpus.manifest import claim_folder
from langfilter.corpus.records import completed
from langfilter.corpus.shards import shard_path
from langfilter.export.options import ExportOptions
from langfilter.export.run import export
from langfilter.languages import ALL
from langfilter.urls import url_id
from tests.commands import ROOT

EVERY_TEXT = {
    "keep_junk": True,
    "keep_near_duplicates": True,
    "keep_repeated_lines": True,
    "min_chars": 0,
}
_KANJI = (
    "山川町村学校先生電車時間天気会社仕事料理音楽写真旅行病院公園図書館新聞野菜海空花道店朝夜春夏"
)
_PARTICLES = "の を に が と は から まで への での".split()
_ENDINGS = "について調べました。 を利用できます。 が変わります。 は休みになるそうです。".split()


def day(number):
    return f"2026-03-{number:02}T00:00:00.000Z"


@cache
def _mongolian_words():
    profile = ROOT / "langfilter/detection/mongolian/data/mn-Cyrl.json"
    return list(json.loads(profile.read_bytes())["words"])[:2000]


def sentence(chance, lang="ja"):
    if lang == "ja":
        words = ["".join(chance.choices(_KANJI, k=2)) for _ in range(9)]
        linked = map(str.__add__, words, chance.choices(_PARTICLES, k=8))
        return "".join(linked) + words[-1] + chance.choice(_ENDINGS)
    return " ".join(chance.choices(_mongolian_words(), k=9)).capitalize() + " байна. "


def article(seed, lines=8, lang="ja"):
    """Return lines of about 80 characters in Japanese, which no other seed gives."""
    chance = random.Random(str(seed))
    return "\n".join(
        (sentence(chance, lang) + sentence(chance, lang)).strip() for _ in range(lines)
    )


def record(url, *parts, **fields):
    """A URL that is only a path is on one site. The text is by default the URL's own article."""
    url = f"https://example.jp{url}" if url.startswith("/") else url
    text = "\n".join(parts) or article(url)
    own = {"id": url_id(url), "url": url, "fetched_at": day(1), "lang": "ja", "text": text}
    return completed(own | fields)


def write_folder(folder, records, gone=(), shard=0):
    """``gone`` has pairs of a record and the time at which its page was found gone."""
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    claim_folder(folder, ALL)
    with shard_path(folder, shard).open("ab") as file:
        file.writelines(map(to_line, records))
    for page, time in gone:
        note = {"id": page["id"], "url": page["url"], "gone_at": time, "reason": "HTTP 404"}
        with (folder / GONE_LOG).open("ab") as file:
            file.write(to_line(note))
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def short(url):
    return url.removeprefix("https://example.jp")


class Exported:
    def __init__(self, path):
        self.path = path
        self.rows = self._lines("data/*/*.jsonl.gz")
        self.removed = self._lines("removed/*.jsonl.gz")
        self.texts = {short(row["url"]): row["text"] for row in self.rows}
        self.reasons = {short(row["url"]): row["reason"] for row in self.removed}
        self.twins = {short(x["url"]): short(x["twin_url"]) for x in self.removed if x["twin_id"]}

    @classmethod
    def of(cls, folders, out, jobs=1, **options):
        export(folders, out, ExportOptions(**options), jobs)
        return cls(out)

    @property
    def gone(self):
        lines = (self.path / "gone.jsonl").read_bytes().splitlines()
        pairs = [(short(page["url"]), page["reason"]) for page in map(json.loads, lines)]
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    def _lines(self, pattern):
        files = sorted(self.path.glob(pattern))
        return [json.loads(x) for f in files for x in gzip.decompress(f.read_bytes()).splitlines()]
