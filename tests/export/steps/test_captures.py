from tests.export.folders import Exported, article, contents, day, record, write_folder


def capture(number, **fields):
    return record("/a", article(number), fetched_at=day(number), **fields)


def test_the_newest_capture_is_kept_whichever_folder_has_it(tmp_path, out):
    first = write_folder(tmp_path / "a", [capture(3), capture(1)])
    second = write_folder(tmp_path / "b", [capture(2), record("/a", fetched_at="")])
    result = Exported.of([first, second], out)
    assert [row["text"] for row in result.rows] == [article(3)]
    assert [(x["reason"], x["twin_id"]) for x in result.removed] == 3 * [
        ("older capture", capture(3)["id"])
    ]
    assert len(Exported.of([first, second], out, keep_old_captures=True).rows) == 4


def test_of_two_captures_with_one_time_the_later_stored_is_kept(exported):
    assert exported([record("/a", article(1)), record("/a", article(2))]).texts == {
        "/a": article(2)
    }


def test_a_gone_page_is_left_out_until_it_is_back(tmp_path, out):
    pages = write_folder(tmp_path / "a", [capture(1), capture(2), record("/b")])
    notes = write_folder(tmp_path / "b", [], [(capture(1), day(2)), (capture(1), day(1))])
    for keep in (False, True):
        result = Exported.of([pages, notes], out, keep_old_captures=keep)
        assert list(result.texts) == ["/b"]
        assert [x["reason"] for x in result.removed] == ["gone", "gone"]
    write_folder(pages, [capture(3)])
    assert Exported.of([pages, notes], out).texts["/a"] == article(3)


def test_an_opt_out_covers_the_older_captures_too(exported):
    records = [capture(1), capture(2, opt_out="noai")]
    assert [x["reason"] for x in exported(records).removed] == ["older capture", "opted out"]
    assert not exported(records, keep_old_captures=True).rows
    assert [row["opt_out"] for row in exported(records, keep_opted_out=True).rows] == ["noai"]


def test_an_opt_out_that_was_lifted_removes_nothing(exported):
    assert exported([capture(1, opt_out="noai"), capture(2)]).texts == {"/a": article(2)}


def test_withdrawn_text_is_nowhere_in_the_set(exported):
    records = [capture(1), capture(2, opt_out="noai"), record("/gone")]
    result = exported(records, [(records[2], day(2))])
    everything = b"".join(contents(result.path).values()).decode(errors="ignore")
    assert "example.jp/gone" in everything
    for page in records:
        assert page["text"][:20] not in everything + str(result.removed)
