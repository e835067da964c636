import gzip
import json

import pytest

from tests.texts import ENGLISH, MANCHU, MENKSOFT, TRADITIONAL

pytest.importorskip("datatrove")


def documents(folder):
    lines = [
        x for path in folder.glob("*.gz") for x in gzip.decompress(path.read_bytes()).split(b"\n")
    ]
    return {record["text"]: record["metadata"] for record in map(json.loads, filter(None, lines))}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_local_pipeline_splits_mongolian_from_the_rest(tmp_path, workers):
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter

    from langfilter.datatrove import LangFilter

    (tmp_path / "in").mkdir()
    for number, text in enumerate([TRADITIONAL, MENKSOFT, MANCHU, ENGLISH]):
        (tmp_path / "in" / f"{number}.jsonl").write_text(json.dumps({"text": text}))
    steps = [
        JsonlReader(str(tmp_path / "in")),
        LangFilter("mn", min_confidence=0.5, exclusion_writer=JsonlWriter(str(tmp_path / "rest"))),
        JsonlWriter(str(tmp_path / "mongolian")),
    ]
    LocalPipelineExecutor(steps, tasks=2, workers=workers, logging_dir=str(tmp_path / "log")).run()

    kept, rest = documents(tmp_path / "mongolian"), documents(tmp_path / "rest")
    assert {text: (about["lang"], about["form"]) for text, about in kept.items()} == {
        TRADITIONAL: ("mn-Mong", "unicode"),
        MENKSOFT: ("mn-Mong", "menksoft"),
    }
    reasons = {text: about["filter_reason"] for text, about in rest.items()}
    assert reasons == dict.fromkeys([MANCHU, ENGLISH], "another_language")


def test_tag_only_keeps_everything():
    from datatrove.data import Document

    from langfilter.datatrove import LangFilter

    [document] = LangFilter(tag_only=True).run([Document(ENGLISH, "1")])
    assert document.metadata == {"lang": "und", "lang_confidence": 0.0, "form": ""}
