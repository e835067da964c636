from contextlib import closing

from langfilter.corpus.folder import OutputFolder
from langfilter.corpus.logs import Absence
from langfilter.languages import ALL
from tests.export.folders import EVERY_TEXT, Exported, article, contents, day, record, write_folder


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


def busy(url, number):
    return record(url, f"ただいまアクセスが集中しております。受付番号 {number}", fetched_at=day(2))


def test_a_page_that_ten_urls_show_replaces_nothing(exported):
    pages = [record(f"/{n}") for n in range(10)]
    stand_in = [record(f"/{n}", f"少々お待ちください。{n}", fetched_at=day(2)) for n in range(10)]
    assert len(exported(pages + stand_in).rows) == 10
    assert len(exported(pages + stand_in[:9]).rows) == 1


def test_at_fewer_urls_a_notice_says_so_and_is_much_shorter(exported):
    short_page = record("/short", "本日は晴れです。午後から風が出ます。")
    records = [record("/long"), short_page, busy("/long", 1), busy("/short", 2)]
    texts = exported(records, min_chars=0).texts
    assert texts == {"/long": records[0]["text"], "/short": records[3]["text"]}


def test_a_page_that_changes_only_its_figures_is_no_notice(exported):
    def prices(number):
        return [
            record(f"/{n}", f"本日の値段は{number}{n}円です。", fetched_at=day(number))
            for n in range(10)
        ]

    assert exported(prices(1) + prices(2), **EVERY_TEXT).texts["/3"] == "本日の値段は23円です。"


def test_a_small_line_gives_a_text_to_its_url_and_changes_no_record(out, tmp_path):
    original, again = record("/a"), record("/a", fetched_at=day(2))
    with closing(OutputFolder(out, ALL)) as folder:
        for each in (original, again, record("/copy", original["text"], title="写し")):
            folder.log_text(each)
        assert Exported.of([out], tmp_path / "set").texts.keys() == {"/copy"}
        folder.log_absence(Absence("https://example.jp/copy", day(3), "noindex"))
    changes = Exported.of([out], tmp_path / "set", since=tmp_path / "set")
    assert [(row["id"], row["fetched_at"]) for row in changes.rows] == [(original["id"], day(1))]
    assert changes.gone == {"/copy": "noindex"}


def test_a_small_line_whose_shard_was_moved_away_is_counted(out, tmp_path):
    with closing(OutputFolder(out, ALL)) as folder:
        for url in ("/a", "/b"):
            folder.log_text(record(url, article(1)))
    (out / "corpus/part-00000.jsonl").unlink()
    assert Exported.of([out], tmp_path / "set").reasons == {"/b": "text is not in the folders"}
