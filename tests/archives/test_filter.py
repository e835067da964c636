import gzip
import json
import lzma
import pickle
import random
from collections import Counter
from contextlib import closing

import pytest

from langfilter.archives.filter import ArchiveFilter
from langfilter.archives.inputs import find_inputs
from langfilter.archives.run import FilterRun
from langfilter.corpus import copies
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.records import completed
from langfilter.corpus.stats import Stats
from langfilter.detection.mongolian.training import count_words
from langfilter.detection.prefilter import Prefilter
from langfilter.languages import parse_languages
from langfilter.urls import url_id
from tests import texts
from tests.commands import ROOT, records
from tests.corpus.pages import absence
from tests.export.folders import Exported, article
from tests.texts import JAPANESE, japanese, page
from tests.warcs import response

JA = frozenset({"ja"})
OF_THE_WARC = "2024-05-06T07:08:09.500Z"
LATER = "2024-06-01T00:00:00.000Z"


def sift(path, languages=JA, **options):
    task = ArchiveFilter(languages, options).batches, find_inputs(str(path), raw=True)
    work, inputs = pickle.loads(pickle.dumps(task))  # As a spawned worker gets them.
    batches = list(work(inputs))
    stats = Stats()
    for batch in batches:
        stats.absorb(batch.stats)
    return [record for batch in batches for record in batch.records], stats


def random_response(chance, number):
    names = "JAPANESE MONGOLIAN TRADITIONAL MENKSOFT CHINESE ENGLISH BURYAT MANCHU".split()
    parts = [
        (getattr(texts, chance.choice(names)) * 3)[: chance.choice([4, 12, 40, 400])]
        for _ in range(chance.choice([1, 1, 2, 3]))
    ]
    if chance.random() < 0.15:  # As a font such as Arial Mon has it.
        parts = [x.encode("cp1251", "ignore").decode("cp1252", "ignore") for x in parts]
    tags = chance.choices(["p", "p", "nav", "article"], k=len(parts))
    markup = page("".join(f"<{tag}>{x}</{tag}>" for tag, x in zip(tags, parts, strict=True)))
    kind, source = chance.choice(
        [("text/html", markup)] * 3
        + [("text/plain", "\n".join(parts)), ("application/json", json.dumps({"body": parts}))]
    )
    encodings = (
        "utf-8 utf-8 ascii cp932 euc_jp iso2022_jp gb18030 cp1251 cp1252 koi8-r utf-16".split()
    )
    body = source.encode(chance.choice(encodings), "xmlcharrefreplace")
    label = chance.choice(["", f"; charset={chance.choice(encodings)}"])
    return response(f"/{number}", body, f"Content-Type: {kind}{label}")


@pytest.mark.parametrize("languages", ["ja", "mn-Cyrl", "mn-Mong"])
def test_refusing_on_the_bytes_never_changes_the_corpus(tmp_path, monkeypatch, languages):
    chance = random.Random(languages)
    cases = [path for path in sorted(ROOT.glob("tests/cases/*")) if path.stat().st_size < 20_000]
    responses = [random_response(chance, n) for n in range(800)]
    responses += [response(f"/case/{n}", path.read_bytes()) for n, path in enumerate(cases)]
    (archive := tmp_path / "a.warc").write_bytes(b"".join(responses))
    wanted, refusals, refuses = parse_languages(languages), [], Prefilter.refuses

    def counting(self, page):
        refusals.append(refuses(self, page))
        return refusals[-1]

    monkeypatch.setattr(Prefilter, "refuses", counting)
    quick, quick_stats = sift(archive, wanted)
    monkeypatch.setattr(Prefilter, "refuses", lambda *_: False)
    full, full_stats = sift(archive, wanted)
    assert quick == full
    assert quick_stats.fetched == full_stats.fetched
    assert len(quick) > 30
    assert sum(refusals) > 200


def test_what_wget_saves_beside_a_page_makes_no_record(tmp_path):
    responses = [
        response("/", page(JAPANESE).encode(), "Content-Signal: ai-train=no"),
        response("/a.css", f"/* {japanese(1)} */ p {{}}".encode(), "Content-Type: text/css"),
        response("/a", f"// {japanese(2)}".encode(), "Content-Type: application/javascript"),
        response("/part", page(japanese(3)).encode(), status="206 Partial Content"),
    ]
    (archive := tmp_path / "a.warc").write_bytes(b"".join(responses))
    [record], stats = sift(archive)
    assert (record["text"], bool(record["opt_out"])) == (JAPANESE, True)
    assert stats.dropped == {"style sheet": 1, "source code": 1, "partial content": 1}


def test_a_date_is_read_or_its_loss_is_counted(tmp_path):
    dates = ["2020/03/04", "03/04/2020", None]
    rows = [
        {"text": japanese(n), "date": date, "published_at": date} for n, date in enumerate(dates)
    ]
    (path := tmp_path / "a.json").write_text(json.dumps(rows))
    kept, stats = sift(path)
    assert [record["fetched_at"] for record in kept] == ["2020-03-04T00:00:00.000Z", "", ""]
    assert all(record["published_at"] == record["fetched_at"] for record in kept)
    assert stats.errors == {"unclear date": 2}


@pytest.fixture
def stored(tmp_path):
    """An output folder, to which ``add`` writes the record of a page."""
    with closing(OutputFolder(tmp_path / "stored", JA, shard_size=1000)) as folder:

        def add(number, text=None, fetched_at=OF_THE_WARC, **more):
            url = f"http://a.test/{number}"
            fields = {"id": url_id(url), "url": url, "text": text or japanese(number)}
            folder.log_text(completed({**fields, "fetched_at": fetched_at, **more}))

        folder.add_page = add
        yield folder


def test_the_logs_of_a_folder_are_read_once_for_all_its_shards(stored, monkeypatch):
    for number in range(9):
        stored.add_page(number)
        stored.add_page(f"{number}/alias", japanese(number))
    whole_reads, read_log = [], copies.read_log

    def counting(log, start=None):
        whole_reads.append(start is None)
        return read_log(log, start or 0)

    monkeypatch.setattr(copies, "read_log", counting)
    assert len(list(stored.path.glob("corpus/*"))) > 2
    assert (len(sift(stored.path)[0]), sum(whole_reads)) == (18, 1)
    assert len(sift(stored.path)[0]) == 18
    stored.add_page("new/alias", japanese(0))
    assert len(sift(stored.path)[0]) == 19


@pytest.mark.parametrize("moved", [slice(0), slice(1), slice(-1, None), slice(None)])
def test_a_copy_whose_shard_was_moved_away_is_counted(stored, moved):
    for number in range(9):
        stored.add_page(number)
        stored.add_page(f"{number}/alias", japanese(number))
    stored.add_page("spaced", japanese(0).replace("。", "。 ", 1))
    missing = 0
    for shard in sorted(stored.path.glob("corpus/*"))[moved]:
        missing += shard.read_bytes().count(b"\n")
        shard.unlink()
    kept, stats = sift(stored.path)
    assert len(kept) == 19 - 2 * missing
    assert stats.dropped == Counter({"text is not in the folders": missing})


def test_a_copy_whose_shard_was_moved_away_is_read_from_its_response(stored):
    stored.add_page(1)
    stored.add_page("alias", japanese(1), opt_out="noai")
    (stored.path / "corpus/part-00000.jsonl").unlink()
    (stored.path / "warc").mkdir()
    (stored.path / "warc/a.warc").write_bytes(response("/alias", page(japanese(1)).encode()))
    kept, stats = sift(stored.path)
    assert ([record["opt_out"] for record in kept], stats.dropped) == (["noai"], {})


def test_an_output_folder_with_compressed_shards_keeps_its_fields(stored):
    fields = {
        "opt_out": "noai",
        "published_at": "2019-03-01T00:00:00.000Z",
        "canonical_url": "http://a.test/",
        "encoding": "euc_jp",
        "lang_share": 0.5,
        "title": "案内",
    }
    for number in range(9):
        stored.add_page(number, **fields)
    for shard in sorted(stored.path.glob("corpus/*"))[:-1]:
        shard.with_suffix(".jsonl.gz").write_bytes(gzip.compress(shard.read_bytes()))
        shard.unlink()
    kept, _ = sift(stored.path)
    assert [record["text"] for record in kept] == [japanese(n) for n in range(9)]
    assert all(record.items() >= fields.items() for record in kept)


def test_an_output_folder_with_some_of_its_responses(stored):
    stored.add_page(0)
    stored.add_page(1, f"{japanese(1)} As an older reader saw it.", opt_out="Content-Signal")
    stored.add_page(2)
    stored.add_page(2, japanese(22), LATER)
    stored.add_page(3)
    bodies = {n: page(japanese(n)) for n in (1, 2)} | {
        3: "<div id=app></div><script src=a></script>"
    }
    (stored.path / "warc").mkdir()
    archive = b"".join(response(f"/{n}", body.encode()) for n, body in bodies.items())
    (stored.path / "warc" / "part-0.warc.gz.open").write_bytes(gzip.compress(archive))
    kept, _ = sift(stored.path)
    assert [record["text"] for record in kept] == [japanese(n) for n in (1, 2, 0, 22, 3)]
    assert [record["opt_out"] for record in kept] == ["Content-Signal", "", "", "", ""]


def test_a_page_that_is_gone_stays_out_until_it_is_back(stored):
    for number in range(3):
        stored.add_page(number)
    for number in (1, 2):
        stored.log_absence(absence(f"http://a.test/{number}", "HTTP 404"))
    stored.add_page(2, japanese(22), "2999-01-01T00:00:00.000Z")
    kept, stats = sift(stored.path)
    assert [record["text"] for record in kept] == [japanese(0), japanese(22)]
    assert stats.dropped == {"gone": 2}


def test_an_input_is_read_again_when_it_or_a_threshold_changes(tmp_path, out):
    def run(**options):
        with closing(OutputFolder(out, JA)) as folder:
            work = FilterRun(folder, ArchiveFilter(JA, options), find_inputs(str(path)))
            list(work.batches(jobs=1))
            folder.checkpoint()
        assert work.bytes_read == work.size
        return folder.run.fetched

    (path := tmp_path / "a.txt").write_text(JAPANESE, encoding="utf-8")
    assert [run(), run(), run(min_confidence=0.1)] == [1, 0, 1]
    path.write_text(japanese(1), encoding="utf-8")
    assert (run(), len(records(out))) == (1, 2)

    [counts] = [each for each in count_words([[texts.MONGOLIAN]]).values() if each.words]
    for words in (3, 4):
        counts.profile(words).save(profile := tmp_path / "profile.json")
        assert [run(profiles=[profile]), run(profiles=[profile])] == [1, 0]

    path.write_bytes(response("/", b"") + b"damage")
    assert [run(), run()] == [1, 1]


def test_what_version_1_misread_is_read_again(tmp_path, out):
    (inputs := tmp_path / "in").mkdir()
    (inputs / "a.txt").write_text(japanese(0), encoding="utf-8")
    (inputs / "b.txt.xz").write_bytes(lzma.compress(japanese(1).encode()))
    with closing(OutputFolder(out, JA)) as folder:
        for path in inputs.iterdir():
            state = str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns
            folder.mark_finished(json.dumps([[state], {}]))
        list(FilterRun(folder, ArchiveFilter(JA, {}), find_inputs(str(inputs))).batches(jobs=1))
    assert [record["text"] for record in records(out)] == [japanese(1)]


def test_an_archived_robots_txt_opts_its_site_out(tmp_path):
    rules = response("/robots.txt", b"User-agent: *\nContent-Usage: /closed/ train-ai=n\n")
    paths = ["/closed/a", "/open/a"]
    pages = [response(path, page(japanese(n)).encode()) for n, path in enumerate(paths)]
    (tmp_path / "a.warc").write_bytes(b"".join([rules, *pages]))
    assert [each["opt_out"] for each in sift(tmp_path / "a.warc")[0]] == ["content-usage", ""]


@pytest.mark.parametrize("seed", range(6))
def test_the_order_of_an_archives_captures_does_not_change_the_set(tmp_path, out, seed):
    def capture(path, month, text, status="200 OK"):
        block = response(path, page(text).encode(), status=status)
        return block.replace(b"2024-05", b"2024-0%d" % month)

    one, two, three = (article(n, 6) for n in range(3))
    captures = [
        *(capture("/returns", month, x) for month, x in enumerate([one, two, one], 1)),
        *(capture("/deleted", 1, three), capture("/deleted", 2, "", "404 Not Found")),
        *(capture("/renamed", 2, three), capture("/renamed", 3, "メンテナンス中です。")),
        *(capture("/english", 1, two), capture("/english", 2, texts.ENGLISH * 40)),
    ]
    random.Random(seed).shuffle(captures)
    (path := tmp_path / "a.warc").write_bytes(b"".join(captures))
    with closing(OutputFolder(out, JA)) as folder:
        list(FilterRun(folder, ArchiveFilter(JA, {}), find_inputs(str(path))).batches(jobs=1))
    found = Exported.of([out], tmp_path / "set").texts
    assert {url[13:]: text[:20] for url, text in found.items()} == {
        "/returns": one[:20],
        "/renamed": three[:20],
    }
