from hypothesis import given, settings
from hypothesis import strategies as st

from langfilter import Detector, Reason, detect, detect_text, read_page
from langfilter.detection.mongolian.words import traditional_words
from tests import texts

quick = settings(max_examples=200)

FRAGMENTS = [
    *"< > <!-- --> <p> </p> <a <script> </html> <rss> <title> <![CDATA[ ]]> &# &#x ;".split(),
    *('{"', '"', "\\u"),
    *(
        "<a href=x>",
        "</a>",
        "<main>",
        "<h1>",
        "<table><th>",
        "<pre>",
        "<rt>",
        "\0",
        "\x1b$B",
        "9" * 50,
        "\ud800",
    ),
    *(texts.JAPANESE, texts.MONGOLIAN, texts.MENKSOFT, texts.ZCODE),
]
soup = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)).map("".join)
content_types = st.sampled_from([None, "text/html", "text/plain", "application/json"]) | st.text()


@quick
@given(st.binary() | soup.map(lambda text: text.encode("utf-8", "surrogatepass")), content_types)
def test_any_bytes_give_a_verdict(body, content_type):
    for detector in (Detector(), Detector(japanese_method="published")):
        verdict = detector.detect(body, content_type)
        assert (verdict.language is None) != (verdict.reason is None)
        assert verdict.reason is not Reason.FAULT
        assert 0 <= verdict.confidence <= 1
        assert 0 <= verdict.share <= 1
    page = read_page(body, content_type)
    assert b"\0" not in (page.text + page.title + page.published + page.excerpt).encode()


@quick
@given(soup)
def test_any_text_gives_a_verdict(text):
    verdict = detect_text(text)
    assert (verdict.language is None) != (verdict.reason is None)
    assert verdict.reason is not Reason.FAULT


PARTS = [
    '<?xml version="1.0" encoding="x"?>', "<!DOCTYPE html>", "<!-- 注 -->", "<title>山</title>",
    '<META http-equiv="Content-Type" content="text/html; charset=sjis">', "<meta charset=euc-jp>",
    '<script type="application/ld+json">{"datePublished": "2024-05-02T22:30:00Z"}</script>',
    "<table><tr><th rowspan=2>港<td colspan=2>10<sup>3</sup><tr><td>&#23665;</table>",
    "<h1><a href=#a>_</a>山</h1>", "<p>令和五年十月八日 <b>3分前</b>", "<pre><div>1</div></pre>",
]  # fmt: skip


@settings(max_examples=12)
@given(
    st.permutations(PARTS), st.sampled_from(["cp932", "euc_jp", "utf-8", "utf-16", "iso2022_jp"])
)
def test_a_page_may_be_cut_at_any_point(parts, encoding):
    whole = f"山{''.join(parts)}".encode(encoding)
    for length in range(len(whole)):
        page = read_page(whole[:length])
        assert Detector().judge(page).reason is not Reason.FAULT
        assert "\0" not in page.text + page.title + page.published


labels = st.sampled_from(
    ["", "utf-8", "Shift_JIS", "EUC-JP", "ISO-2022-JP", "GB2312", "Big5", "EUC-KR", "ISO-8859-1",
     "windows-1251", "UTF-16", "sjis-win", "none"]
)  # fmt: skip
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "ascii"]


SAMPLES = [
    (texts.JAPANESE, "ja", [*UNICODE, "cp932", "euc_jp", "iso2022_jp"]),
    (texts.JAPANESE, "ja", ["cp932", "euc_jp"]),
    (texts.MONGOLIAN, "mn-Cyrl", [*UNICODE, "cp1251"]),
    (texts.TRADITIONAL, "mn-Mong", UNICODE),
    (texts.MENKSOFT, "mn-Mong", UNICODE),
    (texts.CHINESE, None, UNICODE),
    (texts.TRADITIONAL_CHINESE, None, ["big5"]),
    (texts.KOREAN, None, ["euc_kr"]),
]


@settings(max_examples=1000)
@given(st.sampled_from(SAMPLES), st.data(), labels, labels)
def test_encoding_and_labels_change_nothing(sample, data, header, meta):
    text, language, encodings = sample
    markup = f'<html><head><meta charset="{meta}"></head><body><p>{text}</p></body></html>'
    body = markup.encode(data.draw(st.sampled_from(encodings)), "xmlcharrefreplace")
    content_type = f"text/html; charset={header}"
    assert detect(body, content_type).language == language
    assert read_page(body, content_type).text == text.strip()


LOOK_ALIKES = ["ᠠᠡ", "ᠣᠤᠥᠦ", "ᠲᠳ", "ᠬᠭ", "ᠢᠶᠵ", "ᠨ", "ᠪ", "ᠮ", "ᠯ", "ᠷ"]


@quick
@given(st.data(), st.lists(st.sampled_from(LOOK_ALIKES), min_size=1))
def test_look_alike_spellings_share_a_key(data, shapes):
    marks = st.sampled_from(["", "\u180b", "\u180c", "\u200d", "\u180a"])

    def spell():
        return "".join(data.draw(st.sampled_from(shape)) + data.draw(marks) for shape in shapes)

    first = traditional_words(spell())
    assert len(first) == 1
    assert traditional_words(spell()) == first


WRAPPERS = ["<p>{}</p>", "<nav><a href=/>{}</a></nav>", "<footer>{}</footer>", "<pre>{}</pre>",
            "<div class=sidebar>{}</div>", "<main>{}</main>", "<script>{}</script>",
            "<li><a href=/>{}</a>", "<blockquote>{}</blockquote>",
            "<article><h1>2024</h1><p>{}</article>", "<div id=comments>{}</div>"]  # fmt: skip
sections = st.tuples(
    st.sampled_from(WRAPPERS),
    st.sampled_from(
        [texts.JAPANESE, texts.CHINESE, texts.ENGLISH, texts.MONGOLIAN, texts.RUSSIAN,
         texts.TRADITIONAL]
    ),
    st.sampled_from([1, 3, 10, 30]),
)  # fmt: skip


@settings(max_examples=600)
@given(st.lists(sections, min_size=1, max_size=3))
def test_the_shortcut_agrees_with_the_full_path(parts):
    body = texts.page("".join(wrapper.format(text * times) for wrapper, text, times in parts))
    quick, full = detect(body.encode()), Detector().judge(read_page(body.encode()), quick=False)
    assert (quick.language, quick.reason) == (full.language, full.reason)
