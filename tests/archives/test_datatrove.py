import gzip
import json
import re
import subprocess
import sys

import pytest

from langfilter.errors import LangfilterError
from tests.commands import ROOT, environment, langfilter, records
from tests.texts import ENGLISH, MANCHU, MENKSOFT, MONGOLIAN, TRADITIONAL, page
from tests.warcs import PACKINGS, japanese_records, parquet, response

pytest.importorskip("datatrove")

MANUAL = (ROOT / "docs" / "archives.md").read_text(encoding="utf-8")
RAY_RECIPE, FINEWEB_RECIPE = re.findall(r"```python\n(.*?)```", MANUAL, re.S)


def documents(folder):
    files = sorted(folder.glob("*.gz"))
    return [
        json.loads(x) for path in files for x in gzip.decompress(path.read_bytes()).splitlines()
    ]


def run(recipe, folder, **env):
    (folder / "recipe.py").write_text(recipe, encoding="utf-8")
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 240}
    result = subprocess.run(
        [sys.executable, "recipe.py"], cwd=folder, env=environment(**env), **options
    )
    assert result.returncode == 0, result.stderr


def test_the_recipe_on_ray_gives_the_records_of_filter(serve, tmp_path, out, ray_on_loopback):
    archives = {
        f"/crawl-data/{n}.warc.gz": PACKINGS["by record"](
            [response(f"/{n}", page(text).encode()), response("/en", page(ENGLISH).encode())]
        )
        for n, text in enumerate([MENKSOFT * 3, MONGOLIAN])
    }
    paths = "/crawl-data/CC-MAIN-2024-10/warc.paths.gz"
    site = serve({**archives, paths: gzip.compress("\n".join(x[1:] for x in archives).encode())})
    recipe = RAY_RECIPE.replace("https://data.commoncrawl.org", site.url)
    assert "://" not in recipe.replace(site.url, "")
    run(recipe.replace("tasks=1000", "tasks=2"), tmp_path, **ray_on_loopback)

    langfilter("filter", site.url + paths, "--base-url", site.url, "--lang", "mn", "-o", out, "-j1")
    found = documents(tmp_path / "mongolian")
    assert [{"id": x["id"], "text": x["text"], **x["metadata"]} for x in found] == records(out)
    assert [x["metadata"]["form"] for x in found] == ["menksoft", ""]
    [reader, _] = json.loads((tmp_path / "logs" / "stats.json").read_bytes())
    assert "dropped_another_language" in reader["stats"]


def test_a_damaged_archive_fails_its_task_unless_it_may_be_skipped(tmp_path):
    from langfilter.datatrove import ArchiveReader

    (tmp_path / "a.warc").write_bytes(b"".join(japanese_records(3))[:-50])
    with pytest.raises(LangfilterError, match=r"a\.warc.*cut short"):
        list(ArchiveReader(str(tmp_path), "ja").run())
    reader = ArchiveReader(str(tmp_path), "ja", skip_damaged=True)
    assert (len(list(reader.run())), reader.stats["error_damaged_input"].total) == (2, 1)
    with pytest.raises(LangfilterError, match="confidence"):
        ArchiveReader(str(tmp_path), min_confidence=2)


def test_the_fineweb_recipe_splits_mongolian_from_the_rest(tmp_path):
    (inputs := tmp_path / "und_Mong" / "train").mkdir(parents=True)
    for number, texts in enumerate([[TRADITIONAL, MANCHU], [MENKSOFT, ENGLISH]]):
        (inputs / f"{number}.parquet").write_bytes(parquet(text=texts))
    run(FINEWEB_RECIPE, tmp_path)
    kept, rest = documents(tmp_path / "mongolian"), documents(tmp_path / "rest")
    assert [(x["text"], x["metadata"]["lang"], x["metadata"]["form"]) for x in kept] == [
        (TRADITIONAL, "mn-Mong", "unicode"),
        (MENKSOFT, "mn-Mong", "menksoft"),
    ]
    reasons = {x["text"]: x["metadata"]["filter_reason"] for x in rest}
    assert reasons == dict.fromkeys([MANCHU, ENGLISH], "another_language")


def test_tag_only_keeps_everything():
    from datatrove.data import Document

    from langfilter.datatrove import LangFilter

    [document] = LangFilter(tag_only=True).run([Document(ENGLISH, "1")])
    assert document.metadata == {"lang": "und", "lang_confidence": 0.0, "form": ""}
