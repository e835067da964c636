import random

import numpy as np
import pytest

from langfilter import to_unicode
from langfilter.export.steps.duplicates import HASHES, TwinFinder, signature
from tests.export.folders import article, record
from tests.texts import MENKSOFT, TRADITIONAL

TEXT, MORE = article("text", 20), article("more", 1)


def similarity(this, that, lang):
    return sum(map(int.__eq__, signature(this, lang), signature(that, lang))) / HASHES


@pytest.mark.parametrize("lang", ["ja", "mn-Cyrl"])
def test_the_fullest_copy_is_kept_across_sites(exported, small_batches, lang):
    records = []
    for n in range(20):
        text, more = article(n, 20, lang), article(f"more {n}", 1, lang)
        half = text[: len(text) // 2] + article(f"other {n}", 10, lang)
        for host, body in (("a", text), ("b", text + more), ("c", half)):
            records.append(record(f"https://{host}.example/{n}", body, lang=lang))
    result = exported(records)
    assert result.twins == {f"https://a.example/{n}": f"https://b.example/{n}" for n in range(20)}
    assert len(result.rows) == 40
    assert len(exported(records, keep_near_duplicates=True).rows) == 60


@pytest.mark.parametrize(
    ("of_short", "of_full", "kept"),
    [
        ("", "/short", "/short"),
        ("/short", "", "/short"),
        ("/short", "/full", "/full"),
        ("/elsewhere", "/elsewhere", "/full"),
    ],
)
def test_the_canonical_copy_comes_before_the_fullest(exported, of_short, of_full, kept):
    short = record("/short", TEXT, canonical_url=of_short and f"https://example.jp{of_short}")
    full = record("/full", TEXT, MORE, canonical_url=of_full and f"https://example.jp{of_full}")
    assert list(exported([short, full]).texts) == [kept]


def test_a_canonical_link_to_the_home_page_means_nothing(exported):
    pages = [record("/", TEXT), record("/full", TEXT, MORE), record("/a"), record("/b")]
    result = exported([page | {"canonical_url": "https://example.jp/"} for page in pages])
    assert list(result.texts) == ["/full", "/a", "/b"]


def test_a_good_copy_is_not_lost_to_a_damaged_one(exported):
    result = exported([record("/good", TEXT), record("/damaged", TEXT, "\ue003" * 99, MORE)])
    assert list(result.texts) == ["/good"]


def test_copies_in_two_mongolian_forms_are_duplicates(exported):
    words = MENKSOFT.split()[:5]
    legacy = " ".join(random.Random(1).choices(words, k=200))
    pages = [record("/legacy", legacy), record("/unicode", to_unicode(legacy))]
    result = exported([page | {"lang": "mn-Mong"} for page in pages], as_written=True)
    assert list(result.reasons.values()) == ["near-duplicate"]


def test_spelling_width_case_and_spaces_make_no_difference():
    loose = TRADITIONAL.replace("ᠣ", "ᠤ").replace("ᠡ", "ᠠ").replace("\u202f", " ")
    assert similarity(TRADITIONAL, loose, "mn-Mong") == 1
    assert similarity(f"ＡＢＣ１２３、{MORE}", f"abc 123\n{MORE}", "ja") == 1


def test_long_books_in_one_language_are_not_alike():
    assert similarity(article(1, 3000, "mn-Cyrl"), article(2, 3000, "mn-Cyrl"), "mn-Cyrl") < 0.25


@pytest.mark.parametrize("text", ["", "…", "猫", "\ud800𠮷"])
def test_any_text_has_a_signature(text):
    assert len(signature(text, "ja")) == HASHES


def test_a_chain_of_small_changes_is_not_one_text():
    chance = np.random.default_rng(1)
    signatures = chance.integers(256, size=(200, HASHES), dtype=np.uint8)
    for n in range(1, len(signatures)):
        same = chance.random(HASHES) < 0.95
        signatures[n, same] = signatures[n - 1, same]
    finder = TwinFinder(signatures)
    list(finder.find(np.arange(len(signatures))))
    removed = np.flatnonzero(finder.twins >= 0)
    twins = finder.twins[removed]
    assert 140 < len(removed) < 185
    assert (twins < removed).all() and (finder.twins[twins] == -1).all()
    assert ((signatures[removed] == signatures[twins]).mean(axis=1) >= 0.75).all()


def test_twins_are_found_behind_a_better_record_in_their_bucket():
    signatures = np.random.default_rng(1).integers(256, size=(3, HASHES), dtype=np.uint8)
    signatures[:, :6] = 0
    signatures[2] = signatures[1]
    signatures[2, 6::6] += 1  # They meet only in the first band.
    finder = TwinFinder(signatures)
    list(finder.find(np.arange(3)))
    assert finder.twins.tolist() == [-1, -1, 1]
