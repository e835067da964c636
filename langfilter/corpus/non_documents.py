"""Telling responses that are no documents, whatever their language: errors, shells and forms."""

import re

from langfilter.detection.scripts import ScriptCounts
from langfilter.languages import any_phrase
from langfilter.page import Page
from langfilter.page.parsing.formats import Format
from langfilter.page.scripted import is_filled_by_script
from langfilter.text import has_sentence, sentences
from langfilter.url_kinds import names_an_action

SOFT_404 = "soft 404"
NEEDS_FRAMES = "needs frames"
NEEDS_JAVASCRIPT = "needs JavaScript"
ONLY_BOILERPLATE = "only boilerplate"
FEED = "feed"
FORM = "form to edit or reply"
CONSENT = "asks for consent"

# Sizes are in letters of an alphabet, of which a kanji or kana is worth three. They were chosen
# with the saved pages and sites in view, so that a real page of two sentences is kept.
_ONE_SENTENCE = 70
_LONGEST_MESSAGE = 1200
_LONGEST_CONSENT = 700
_LONGEST_COUNTED = 5000  # Characters. A longer text is never a message, so it is not counted.

_NOT_FOUND = re.compile(
    any_phrase("not_found")
    + r"|(?:page|file|url|article|post)(?: was| is)? (?:not|(?:can ?not|can.t|could not) be) found"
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

_TEXT_BOX = re.compile("<textarea", re.I)
_FORM_TITLE = re.compile(
    rf"(?:editing|edit (?:page|post|topic)|reply to|post (?:a )?reply|view source for)(?: .*)?"
    rf"|edit|reply|{any_phrase('form')}",
    re.I,
)
_LEAST_SOURCE = 200  # Characters in a box that holds a page's source, and not a hint.
_PROBE = 12  # Characters.

_FRAMESET = re.compile("<frameset", re.I)
_ASKS_FOR_FRAMES = re.compile(
    r"(?=.*(?:フレーム|frame|фр[еэ]йм))(?=.*(?:ブラウザ|対応|browser|support|хөтөч|дэмж))", re.I
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?=.*(?:java ?script|ジャバスクリプト))(?!.*(?:comment|コメント|сэтгэгд))"
    r"(?=.*(?:有効|無効|必要|オンに|enable|disable|require|turn on|идэвх|шаардлага))"
    r"|\W*(?:(?:now )?loading|please wait)\b"
    f"|.*(?:{any_phrase('loading')})",
    re.I,
)


_COOKIES = re.compile("cookie|クッキー|к[үу]+ки", re.I)
_AGREE = re.compile(f"accept|agree|consent|{any_phrase('consent')}", re.I)


def reason_if_no_content(page: Page) -> str | None:
    """Tell a page whose main content is missing, or only says why it is."""
    text = page.text if page.has_main_content else ""
    if not _is_shorter(text, _LONGEST_MESSAGE):
        return None
    if _says_not_found(page):
        return SOFT_404
    if _asks_for_consent(page):
        return CONSENT
    has_frames, has_scripts = bool(page.document.frames), page.document.has_scripts
    if not text:
        is_shell = has_scripts and (_is_waiting(page) or is_filled_by_script(page.document))
        # Many apps have an iframe for a tag manager, so only a frameset outweighs their scripts.
        if has_frames and (not is_shell or _FRAMESET.search(page.source)):
            return NEEDS_FRAMES
        return NEEDS_JAVASCRIPT if is_shell else ONLY_BOILERPLATE
    if has_frames and _says_only(_ASKS_FOR_FRAMES, text, _ONE_SENTENCE):
        return NEEDS_FRAMES
    is_waiting = _says_only(_ASKS_FOR_SCRIPTS, text, _ONE_SENTENCE if has_scripts else 1)
    return NEEDS_JAVASCRIPT if is_waiting and page.format is Format.HTML else None


def is_form(page: Page, url: str) -> bool:
    """Tell a page for editing or replying from an article or a thread that has a form under it."""
    boxes = [x for x in page.document.root.iter_elements("textarea") if x.closest("form")]
    if not boxes:
        return False
    filled = max(
        (len(box.text.strip()) for box in boxes if box.attr("readonly") is None), default=0
    )
    if filled >= max(_LEAST_SOURCE, len(page.text) / 2):
        return True
    titles = _TITLE_SEPARATOR.split(f"{page.document.title}|{page.title}"[:_LONGEST_MESSAGE])
    signs = names_an_action(url), any(_FORM_TITLE.fullmatch(part.strip()) for part in titles)
    return all(signs) or (any(signs) and _is_on_top(page))


def _is_on_top(page: Page) -> bool:
    """Whether little of the main text comes before the first text box."""
    before = _TEXT_BOX.split(page.source, maxsplit=1)[0]
    lines = page.text[:_LONGEST_COUNTED].split("\n")
    above = sum(len(line) for line in lines if line[:_PROBE] in before)
    return above < max(_LEAST_SOURCE, sum(map(len, lines)) / 2)


def needs_javascript(page: Page) -> bool:
    """Whether a page has little content, and signs that a browser would show more."""
    if page.unreadable or not page.document.has_scripts:
        return False
    if reason := reason_if_no_content(page):
        return reason == NEEDS_JAVASCRIPT
    if not _is_shorter(page.text, _LONGEST_MESSAGE):
        return False
    is_short = _is_shorter(page.text, _ONE_SENTENCE)
    return _is_waiting(page) or (is_short and is_filled_by_script(page.document))


def _is_waiting(page: Page) -> bool:
    lines = page.full_text.split("\n")
    return any(len(line) < _ONE_SENTENCE and _ASKS_FOR_SCRIPTS.match(line) for line in lines)


def _asks_for_consent(page: Page) -> bool:
    """A short policy on cookies has no button to agree, and a short article is on other things."""
    said = [each for each in sentences(page.text[:_LONGEST_COUNTED]) if has_sentence(each)]
    on_consent = [each for each in said if _COOKIES.search(each) or _AGREE.search(each)]
    if 2 * len(on_consent) <= len(said) or not _is_shorter(page.text, _LONGEST_CONSENT):
        return False
    buttons = page.document.root.select("button, a, input[type=submit], input[type=button]")
    labels = (button.attr("value") or button.text for button in buttons)
    return bool(_COOKIES.search(page.text)) and any(map(_AGREE.search, labels))


def _says_not_found(page: Page) -> bool:
    titles = f"{page.document.title[:_LONGEST_MESSAGE]}|{page.title[:_LONGEST_MESSAGE]}"
    return bool(
        _NOT_FOUND.search(titles)
        or any(_ERROR_TITLE.fullmatch(part.strip()) for part in _TITLE_SEPARATOR.split(titles))
        or (_NUMBER_404.search(titles) and _NOT_FOUND.search(page.text))
    )


def _says_only(message: re.Pattern[str], text: str, least_rest: int) -> bool:
    """Whether a text has such a message, and beside it less than so many letters."""
    said = sentences(text)
    rest = [each for each in said if not message.match(each[:_LONGEST_MESSAGE])]
    return len(rest) < len(said) and _is_shorter(" ".join(rest), least_rest)


def _is_shorter(text: str, letters: int) -> bool:
    if len(text) > _LONGEST_COUNTED:
        return False
    return sum(ScriptCounts(text, _LONGEST_MESSAGE).letters.values()) < letters
