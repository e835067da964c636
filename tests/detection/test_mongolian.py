import json
import random

import pytest

from langfilter import Detector, LangfilterError, detect_text
from langfilter.detection.mongolian.matcher import Matcher
from langfilter.detection.mongolian.profile import Profile, shipped_profile
from langfilter.detection.mongolian.rivals import RIVALS_TABLE, Rivals, trigrams
from langfilter.detection.mongolian.training import count_words
from langfilter.detection.mongolian.words import (
    CYRILLIC_WRITING,
    UNICODE_WRITING,
    cyrillic_words,
    traditional_words,
)
from langfilter.detection.ngrams import NgramTable
from langfilter.forms.menksoft import to_unicode_letters
from tests import texts


@pytest.mark.parametrize("gap", [" ", "\u202f", "\u180e"])
def test_a_suffix_is_a_word_whatever_precedes_it(gap):
    assert traditional_words(f"ᠤᠯᠤᠰ{gap}ᠤᠨ") == ["ᠣᠯᠣᠰ", "ᠣᠨ"]


def test_a_detached_final_vowel_stays_in_its_word():
    assert traditional_words("ᠪᠠᠶᠢᠨ\u180eᠠ ᠰᠢᠨ\u180eᠡ") == ["ᠪᠠᠢᠨᠠ", "ᠰᠢᠨᠠ"]


def test_menksoft_letters():
    assert to_unicode_letters(texts.MENKSOFT) == texts.MENKSOFT_LETTERS
    assert to_unicode_letters("\ue2fd\ue27e\ue2b6\ue274") == "ᠰᠢᠨ\u180eᠡ"
    assert to_unicode_letters("\ue2b1\ue289\ue2f3" * 2) == "ᠨᠣᠮ ᠨᠣᠮ"


def test_words_rank_by_counts_and_weigh_by_rates():
    documents = [["морь " * 6 + "ном"], ["ном"], ["ном гэр"]]
    profile = count_words(documents)[CYRILLIC_WRITING].profile(n=2)
    # ном: TF 3, DF 3, F 3. морь: TF 6, DF 1, F 12/7.
    assert list(profile.weights) == ["ном", "морь"]
    assert profile.weights["ном"] == pytest.approx(2 * 0.3 * 1 / 1.3)
    assert profile.threshold == pytest.approx(profile.s1 - CYRILLIC_WRITING.floor)
    assert (profile.words_read, profile.documents_read) == (10, 3)


@pytest.fixture
def profile_file(tmp_path):
    path = tmp_path / "profile.json"
    count_words([["номын сан", texts.BURYAT]])[CYRILLIC_WRITING].profile().save(path)
    return path


def test_a_custom_profile_replaces_one_and_the_rivals_stay(profile_file):
    detector = Detector(profiles=[profile_file])
    assert detector.detect_text(texts.MONGOLIAN).s1 == Profile.load(profile_file).s1
    assert detector.detect_text(texts.TRADITIONAL).s1 == shipped_profile(UNICODE_WRITING).s1
    buryat = detector.detect_text(texts.BURYAT)
    assert (buryat.s2, buryat.language) == (1, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "newer"), ({"fold": "other"}, "fold"), ({"words": 3}, "not a profile")],
)
def test_unusable_profile(profile_file, change, message):
    profile_file.write_text(json.dumps(json.loads(profile_file.read_bytes()) | change))
    with pytest.raises(LangfilterError, match=message):
        Profile.load(profile_file)


@pytest.mark.parametrize("writing", [UNICODE_WRITING, CYRILLIC_WRITING])
def test_shipped_profiles_had_a_million_words(writing):
    assert shipped_profile(writing).words_read > 1_000_000


def test_decomposed_cyrillic_gives_the_same_words():
    assert cyrillic_words("саи\u0306н е\u0308с бі\u0308х") == ["сайн", "ёс", "бүх"]


def test_confidence_falls_with_the_evidence():
    sure, brief, mixed = (
        detect_text(text).confidence
        for text in (texts.MONGOLIAN, "Номын сангийн", texts.MONGOLIAN * 3 + texts.RUSSIAN)
    )
    assert 0.5 < mixed < brief < 0.99 < sure


def test_confidence_falls_as_the_threshold_nears():
    s1 = shipped_profile(UNICODE_WRITING).s1
    near = Detector(mongolian_threshold=s1 - detect_text(texts.TRADITIONAL).s2)
    assert 0.5 < near.detect_text(texts.TRADITIONAL).confidence < 0.9
    assert detect_text(texts.TRADITIONAL).confidence > 0.99


def test_a_rival_that_the_table_lacks_is_refused_for_its_strange_words():
    table = NgramTable.load(RIVALS_TABLE)
    against_russian = NgramTable(["mn", "ru"], {g: row[:4:3] for g, row in table.rows.items()})
    rivals = Rivals(against_russian, shipped_profile(CYRILLIC_WRITING).weights)
    buryat = cyrillic_words("Үдэшэ бүхэндэ хүүгэдынь гэртээ ерэжэ, сайгаа уугаад унтадаг гээшэ.")
    assert against_russian.margin(against_russian.scores(trigrams("_".join(buryat)))) > 10
    assert rivals.vote(buryat).likelihood < 0.5
    assert rivals.vote(cyrillic_words(texts.MONGOLIAN)).likelihood > 0.99


def test_a_custom_profile_makes_its_words_familiar(tmp_path):
    jargon = "гүүхэдэй хөөмийдэгч дэлэнцэгэй үүрэнхэгч хөхүүрдэгэ"
    count_words([[jargon]])[CYRILLIC_WRITING].profile().save(tmp_path / "profile.json")
    assert detect_text(jargon).language is None
    detector = Detector(profiles=[tmp_path / "profile.json"])
    assert detector.detect_text(jargon).language == "mn-Cyrl"


def test_a_text_needs_known_words_as_well_as_the_right_letters():
    text = "ᠪᠷᠰᠲᠯ ᠮᠯᠷᠭ ᠰᠰᠷᠪ ᠯᠮᠲᠷ " * 5
    match = Matcher().match_traditional(text)
    assert (match.beats_rivals, match.is_mongolian) == (True, False)


def noise(seed):
    """Half of its words are so short that they are known."""
    chance = random.Random(seed)
    letters = [each for each in texts.TRADITIONAL if each.isalpha()]
    return " ".join("".join(chance.choices(letters, k=size)) for size in [2, 7] * 30)


def test_noise_in_traditional_letters_is_refused_unless_the_threshold_allows_anything():
    for seed in range(5):
        assert "long words" in detect_text(noise(seed)).rule
        assert Detector(mongolian_threshold=9).detect_text(noise(seed)).language == "mn-Mong"


def test_a_word_with_a_known_ending_is_not_strange():
    rivals = Rivals(NgramTable(["mn", "ru"], {"йн_": b"\xff\0"}), ["хэлний", "хэрэгтэйн"])
    assert rivals.vote(["зүйлтэйн", "өнгөтэйн", "үнэтэйн"]).likelihood > 0.5
    assert rivals.vote(["зүйлийн", "өнгийн", "үнийн"]).likelihood < 0.5


def test_foreign_names_are_not_strange_words():
    text = "Багт Мбаппе, Левандовски, Кейн, Холанд, Модрич, Неймар нар тоглоно."
    rivals = Rivals(NgramTable(["mn", "ru"], {"нар": b"\xff\0"}), ["нар", "тоглоно"])
    matcher = Matcher(rivals=rivals)
    assert matcher.match_cyrillic(text).beats_rivals
    assert not matcher.match_cyrillic(text.lower()).beats_rivals


@pytest.mark.parametrize(("foreign_letters", "is_mongolian"), [(4, True), (6, False)])
def test_the_limit_on_manchu_and_todo_letters(foreign_letters, is_mongolian):
    words = ["ᠮᠣᠩᠭᠣᠯ"] * 6 + ["\u185d" * foreign_letters]  # 10% and 14% of the letters.
    assert Matcher().match_traditional(" ".join(words)).is_mongolian == is_mongolian
