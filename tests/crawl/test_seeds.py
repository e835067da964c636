from contextlib import closing

import pytest

from langfilter import LangfilterError
from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.records import completed
from langfilter.crawl.seeds import read_seeds
from langfilter.languages import ALL

WANTED = frozenset({"ja"})
SEEDS = ["https://example.mn/", "http://b.test/x"]


def read(path, text):
    path.write_bytes(text.encode())
    return read_seeds([], path, WANTED).named


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# sites\r\n\r\n https://example.mn \r\nb.test/x#top  # news\r\nhttps://example.mn/",
        "https://example.mn/,,\nb.test/x,,\n,,\n",
        '"https://example.mn/"\n"b.test/x"\n',
        "My sites;;\nname;url;note\nNews.mn;https://example.mn/;a, b\nB;b.test/x;\n",
        "https://example.mn/\tNews site\nb.test/x\t\n",
        'url,note\nhttps://example.mn/,"two\nlines"\nb.test/x,\n',
    ],
)
def test_a_seeds_file_works_as_people_save_it(tmp_path, name, text):
    assert read(tmp_path / name, text) == SEEDS


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
def test_a_url_may_hold_commas(tmp_path, name):
    quote = '"' * name.endswith("csv")
    assert read(tmp_path / name, f"{quote}http://a.test/0,1,2.html{quote}") == [
        "http://a.test/0,1,2.html"
    ]


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize("line", ["two words", "mailto:a@b.test", "file:///etc/hosts", "url"])
def test_a_line_that_is_no_url_is_reported_by_its_number(tmp_path, name, line):
    with pytest.raises(LangfilterError, match="line 3"):
        read(tmp_path / name, f"example.test\n\n{line}\n")


def test_an_output_folder_gives_the_hosts_that_had_wanted_pages(tmp_path):
    found = {
        "https://a.test/1": "ja",
        "https://a.test/2": "ja",
        "http://b.test/": "mn-Cyrl",
        "": "ja",
    }
    with closing(OutputFolder(tmp_path, ALL)) as folder:
        for url, language in found.items():
            folder.log_text(completed({"url": url, "lang": language, "text": f"{url}."}))
    assert read_seeds([], tmp_path, WANTED) == ([], ["https://a.test/", "https://a.test/1"])
    with pytest.raises(LangfilterError, match="no record in mn-Mong"):
        read_seeds([], tmp_path, frozenset({"mn-Mong"}))
