"""Telling responses that are no documents, whatever their language: errors, code and shells."""

import re

from langfilter.detection.scripts import ScriptCounts
from langfilter.page import Page
from langfilter.page.formats import Format

SOFT_404 = "soft 404"
SOURCE_CODE = "source code"
STYLE_SHEET = "style sheet"
NEEDS_FRAMES = "needs frames"
NEEDS_JAVASCRIPT = "needs JavaScript"
ONLY_BOILERPLATE = "only boilerplate"
PDF = "PDF"

# Sizes are in letters of an alphabet, of which a kanji or kana is worth three. They were chosen
# with the saved pages and sites in view, so that a real page of two sentences is kept.
_ONE_SENTENCE = 70
_LONGEST_NOTICE = 1200
_LONGEST_COUNTED = 5000  # So many characters are no notice, even if most are digits.

_CODE_TYPES = re.compile(
    r"(?:text|application)/(?:x-)?(?:(?:java|ecma|type|j|vb|shell)script|c(?:\+\+)?(?:src|hdr)?"
    r"|(?:script\.)?(?:python|perl|ruby|sh|csh|tcl|lisp)|(?:httpd-)?php|java(?:-source)?|go|rust"
    r"|haskell|ocaml|pascal|scala|scheme|csharp|fortran|asm|sql|diff|patch|makefile)(?:$|[;\s])"
)
_CODE_ENDINGS = tuple(
    f".{ending}"
    for ending in "js mjs cjs jsx ts tsx c h cc cpp hpp cs java kt go rs py pl pm rb sh bat el "
    "hs ml lua sql swift diff patch".split()
)
_STYLE_ENDINGS = (".css", ".scss", ".less")
_HTML_START = re.compile(r"\s*<(?:!doctype|!--|\?xml|html|head|body|title|meta|p\b|div|h\d)", re.I)
_CODE_LINE = re.compile(
    r"(?:[;{}]|\*/)$|^(?:/\*|//|#\s*(?:include|define|if|endif)|#!/|<\?php"
    r"|(?:def|class|if|for|while) .*:$|import [\w.]+$|from [\w.]+ import |[\w.]+ = \S)"
)
_LINES_SAMPLED = 200

_NOT_FOUND = re.compile(
    r"(?:ページ|ファイル|記事|コンテンツ|url|商品|情報)[はが、]*(?:見つかり|みつかり|存在し|ござい)ません"
    r"|(?:page|file|url|article|post)(?: was| is)? (?:not|(?:can ?not|can.t|could not) be) found"
    r"|(?:хуудас|хуудсыг|файл|мэдээ|мэдээлэл|нийтлэл)\w* (?:олдсонгүй|олдохгүй|байхгүй)"
    r"|(?:页面|网页)(?:不存在|未找到)|找不到(?:页面|网页)",
    re.I,
)
# A part of a title that says nothing else: "Room 404" and "第404号" are about other things.
_ERROR_TITLE = re.compile(
    r"(?:(?:http|error|エラー|алдаа|page|file|ページ)\W*+)*+"
    r"(?:(?:404|not found|nothing found|見つかりません(?:でした)?|олдсонгүй)\W*+)++"
    r"(?:(?:error|エラー|алдаа|page|ページ)\W*+)*+",
    re.I,
)
_TITLE_SEPARATOR = re.compile(r"[|｜:：«»·•–—()（）\[\]【】]| - ")
_NUMBER_404 = re.compile(r"(?<![\d.,])404(?![\d.,])")

_SENTENCE_END = re.compile(r"\n|(?<=[。！？!?…])|(?<=\.) ")
_FRAMESET = re.compile("<frameset", re.I)
_FRAMES_NOTICE = re.compile(
    r"(?=.*(?:フレーム|frame|фр[еэ]йм))(?=.*(?:ブラウザ|対応|browser|support|хөтөч|дэмж))", re.I
)
_SCRIPT_NOTICE = re.compile(
    r"(?=.*(?:java ?script|ジャバスクリプト))"
    r"(?=.*(?:有効|無効|必要|オンに|enable|disable|require|turn on|идэвх|шаардлага))"
    r"|\W*(?:(?:now )?loading|please wait)\b"
    r"|.*(?:(?:読み?込み?|(?<!ダウン)(?<!アップ)ロード|ローディング)中|読み込んでいます"
    r"|(?:しばらく|少々|少し)お待ち(?:ください|下さい)"
    r"|(?:ачаалл?а?ж|ачаалагдаж|уншиж) байна\W*$|түр хүлээ)",
    re.I,
)


def reason_if_code(page: Page, url: str) -> str | None:
    """Tell code and style sheets, by type, name or lines. A page named like a file is a page."""
    if page.format in (Format.FEED, Format.JSON) or _HTML_START.match(page.source):
        return None
    media_type = (page.content_type or "").strip().lower()
    name = "" if page.format is Format.HTML and "html" in media_type else _file_name(url)
    if media_type.startswith("text/css") or name.endswith(_STYLE_ENDINGS):
        return STYLE_SHEET
    if _CODE_TYPES.match(media_type) or name.endswith(_CODE_ENDINGS):
        return SOURCE_CODE
    is_listing = page.format is Format.TEXT and _has_lines_of_code(page.source)
    return SOURCE_CODE if is_listing else None


def reason_if_notice(page: Page) -> str | None:
    """Tell a page whose main content is missing, or only says why it is."""
    text = page.text if page.has_main_content else ""
    if not _is_shorter(text, _LONGEST_NOTICE):
        return None
    if _says_not_found(page):
        return SOFT_404
    has_frames, has_scripts = bool(page.document.frames), page.document.has_scripts
    if not text:
        # Many apps have an iframe for a tag manager, so only a frameset outweighs scripts.
        if has_frames and (not has_scripts or _FRAMESET.search(page.source)):
            return NEEDS_FRAMES
        return NEEDS_JAVASCRIPT if has_scripts else ONLY_BOILERPLATE
    if has_frames and _says_only(_FRAMES_NOTICE, text, _ONE_SENTENCE):
        return NEEDS_FRAMES
    is_waiting = _says_only(_SCRIPT_NOTICE, text, _ONE_SENTENCE if has_scripts else 1)
    return NEEDS_JAVASCRIPT if is_waiting and page.format is Format.HTML else None


def needs_javascript(page: Page) -> bool:
    """Whether a page has scripts and too little content, so that a browser may show more."""
    if page.unreadable or not page.document.has_scripts:
        return False
    if reason := reason_if_notice(page):
        return reason == NEEDS_JAVASCRIPT
    if not _is_shorter(page.text, _LONGEST_NOTICE):
        return False
    lines = page.full_text.split("\n")
    is_waiting = any(len(line) < _ONE_SENTENCE and _SCRIPT_NOTICE.match(line) for line in lines)
    return is_waiting or _is_shorter(page.text, _ONE_SENTENCE)


def _file_name(url: str) -> str:
    """Return the path in lower case, without the host: example.pl is no Perl script."""
    return url.partition("?")[0].partition("//")[2].partition("/")[2].lower()


def _has_lines_of_code(text: str) -> bool:
    stripped = map(str.strip, text.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED])
    lines = [line for line in stripped if line]
    code = [line for line in lines if _CODE_LINE.search(line[-_LONGEST_NOTICE:])]
    return len(code) > 2 and 3 * len(code) > 2 * len(lines)


def _says_not_found(page: Page) -> bool:
    titles = f"{page.document.title[:_LONGEST_NOTICE]}|{page.title[:_LONGEST_NOTICE]}"
    return bool(
        _NOT_FOUND.search(titles)
        or any(_ERROR_TITLE.fullmatch(part.strip()) for part in _TITLE_SEPARATOR.split(titles))
        or (_NUMBER_404.search(titles) and _NOT_FOUND.search(page.text))
    )


def _says_only(notice: re.Pattern[str], text: str, least_rest: int) -> bool:
    """Whether a text has such a notice, and beside it less than so many letters."""
    sentences = _SENTENCE_END.split(text)
    rest = [each for each in sentences if not notice.match(each[:_LONGEST_NOTICE])]
    return len(rest) < len(sentences) and _is_shorter(" ".join(rest), least_rest)


def _is_shorter(text: str, letters: int) -> bool:
    if len(text) > _LONGEST_COUNTED:
        return False
    return sum(ScriptCounts(text, _LONGEST_NOTICE).letters.values()) < letters
