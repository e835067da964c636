from langfilter.frontier.steering.novelty import FRESH, Novelty
from langfilter.frontier.steering.scorer import Scorer, Trail
from tests.frontier.simulation import HOME, LANGUAGES, english, japanese


def test_a_sections_priority_follows_its_new_text():
    scorer = Scorer(LANGUAGES)
    home = scorer.learn(HOME, Trail(), japanese("home"), True)
    texts = {"new": japanese, "same": lambda n: f"{japanese(0)}{n}", "other": english}
    for section, text in texts.items():
        for n in range(1, 9):
            url = f"{HOME}{section}/{n}"
            scorer.learn(url, scorer.follow(home, url), text(n), section != "other")
    urls = (f"{HOME}{section}/9" for section in texts)
    new, same, other = (scorer.priority(url, scorer.follow(home, url)) for url in urls)
    assert new > 0.8 > 0.3 > same > other


def test_a_links_priority_follows_its_hint():
    scorer = Scorer(LANGUAGES)
    home = scorer.learn(HOME, Trail(), "", False)
    links = ("a", "日本語"), ("b", "more"), ("c", "English"), ("x/x/x/", "日本語")
    found = [scorer.priority(HOME + path, scorer.follow(home, HOME + path, x)) for path, x in links]
    assert found == sorted(set(found), reverse=True)


def test_text_is_new_for_each_host_and_in_proportion():
    novelty, old = Novelty(), japanese("old", 300)
    texts = old, old, f"{old}\nuid=8f3a 12", f"{old}\n赤。", f"{old}\n{japanese('more', 80)}"
    found = [novelty.of("a.test", text, is_wanted=True) for text in texts]
    assert found[:3] == [1, 0, 0]
    assert 0 < found[3] < FRESH < found[4]
    assert novelty.of("b.test", old, is_wanted=True) == 1


def test_tokens_are_no_text_in_other_languages_either():
    novelty = Novelty()
    texts = "Your key is ab12cd.", "Your key is ef34gh.", "Your door is open."
    assert [novelty.of("a.test", text, is_wanted=False) for text in texts] == [1, 0, 1]
