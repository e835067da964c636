from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest

from langfilter.errors import LangfilterError
from tests.export.folders import Exported, article, day, record, write_folder

SINCE = datetime.fromisoformat(day(2))
FOOTER = "この記事が気に入ったら、友だちにも教えてください。"


def later(url, *parts, **fields):
    return record(url, *parts, fetched_at=day(2), **fields)


@pytest.mark.parametrize("by_time", [True, False])
def test_the_changes_bring_an_index_to_the_current_state(tmp_path, out, small_batches, by_time):
    names = "same changed deleted opts-out shrinks outdone original back long-gone".split()
    old = {name: record(f"/{name}") for name in names}
    copy = record("/copy", old["original"]["text"][:-9])
    with_footer = [record(f"/footer-{n}", article(n), FOOTER) for n in range(2)]
    gone = [(old["back"], day(1)), (old["long-gone"], day(1))]
    write_folder(out, [*old.values(), copy, *with_footer, record("/junk", "短い。")], gone)
    earlier = Exported.of([out], tmp_path / "earlier")

    news = [
        later("/new", article("new"), FOOTER),
        later("/changed", article("change")),
        later("/opts-out", opt_out="noai"),
        later("/shrinks", "準備中です。"),
        later("/fuller", old["outdone"]["text"] + "以上です。"),
        later("/back"),
        later("/junk", "まだ短い。"),
    ]
    write_folder(out, news, [(old["deleted"], day(2)), (old["original"], day(3))])
    changes = Exported.of([out], tmp_path / "changes", since=SINCE if by_time else earlier.path)

    assert changes.gone == {
        "/deleted": "HTTP 404",
        "/original": "HTTP 404",
        "/opts-out": "opted out",
        "/shrinks": "too little text",
        "/outdone": "near-duplicate",
    }
    assert sorted(changes.texts) == sorted(
        ["/new", "/changed", "/fuller", "/back", "/copy", "/footer-0", "/footer-1"]
    )
    index = {url: text for url, text in earlier.texts.items() if url not in changes.gone}
    assert index | changes.texts == Exported.of([out], tmp_path / "now").texts

    nothing = Exported.of([out], changes.path, since=changes.path)
    assert not nothing.rows and not nothing.gone


def test_an_earlier_set_shows_what_was_stored_long_after_it_was_fetched(tmp_path, out):
    moved = write_folder(tmp_path / "moved", [record("/moved")])
    earlier = Exported.of([write_folder(out, [record("/a")]), moved], tmp_path / "earlier")
    write_folder(out, [record("/archived", fetched_at="2019-01-01T00:00:00.000Z")])
    changes = Exported.of([out], tmp_path / "changes", since=earlier.path)
    assert list(changes.texts) == ["/archived"]
    assert changes.gone == {"/moved": "not in the folders"}


def test_a_time_takes_undated_records_and_notes_about_other_folders(exported):
    gone = [(record("/elsewhere"), day(3)), (record("/long-ago"), day(1))]
    changes = exported([record("/a"), record("/undated", fetched_at="")], gone, since=SINCE)
    assert list(changes.texts) == ["/undated"]
    assert changes.gone == {"/elsewhere": "HTTP 404"}


def test_a_new_column_changes_no_old_record(exported):
    earlier = exported([record("/a")]).path
    assert list(exported([record("/a"), later("/b", score=1)], since=earlier).texts) == ["/b"]


def test_an_id_is_not_gone_while_one_of_its_captures_stays(exported):
    records = [record("/a"), later("/a", "準備中です。")]
    assert not exported(records, since=SINCE, keep_old_captures=True).gone


def test_the_earlier_set_must_be_whole(exported, tmp_path):
    earlier = exported([record("/a")]).path
    (earlier / "state.jsonl.gz").write_bytes((earlier / "state.jsonl.gz").read_bytes()[:-9])
    with pytest.raises(LangfilterError, match=r"state\.jsonl\.gz"):
        exported([], since=earlier)
    with pytest.raises(LangfilterError, match="not a finished set"):
        exported([], since=tmp_path)


@pytest.mark.parametrize("steps", range(18))
def test_a_kill_while_changes_replace_their_own_set_loses_no_change(
    tmp_path, out, monkeypatch, steps
):
    class Killed(BaseException):
        pass

    def dying(original):
        def step(path, *arguments, **options):
            if target in (path.parent, *(x.parent for x in arguments)) and not next(left, False):
                raise Killed
            return original(path, *arguments, **options)

        return step

    target, left = tmp_path / "set", iter(steps * [True])
    Exported.of([write_folder(out, [record("/a"), record("/b")])], target)
    write_folder(out, [later("/new")], [(record("/b"), day(2))])
    with monkeypatch.context() as patch, suppress(Killed):
        patch.setattr(Path, "replace", dying(Path.replace))
        patch.setattr(Path, "unlink", dying(Path.unlink))
        Exported.of([out], target, since=target)
        assert steps > 12
        return
    changes = Exported.of([out], target, since=target)
    assert (list(changes.texts), changes.gone) == (["/new"], {"/b": "HTTP 404"})
    assert not Exported.of([out], target, since=target).rows
