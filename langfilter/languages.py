"""What langfilter knows about each language that it names, with one entry a language.

The detection methods are in ``detection``. All else that differs by language is here.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from langfilter.errors import LangfilterError
from langfilter.forms import menksoft, traditional

# Tags follow BCP 47: https://www.rfc-editor.org/rfc/rfc5646
JAPANESE = "ja"
TRADITIONAL = "mn-Mong"
CYRILLIC = "mn-Cyrl"
UNDETERMINED = "und"


class Script(StrEnum):
    CJK = "CJK"
    CYRILLIC = "Cyrillic"
    MONGOLIAN = "Mongolian"
    LATIN = "Latin"
    OTHER = "another"


SCRIPT_LETTERS = {
    Script.CJK: [range(0x3005, 0x3008), range(0x3041, 0x3100), range(0x3400, 0xA000),
                 range(0xAC00, 0xD7A4), range(0xF900, 0xFB00), range(0xFF66, 0xFFA0),
                 range(0x20000, 0x323B0)],
    Script.CYRILLIC: [range(0x0400, 0x0530)],
    Script.MONGOLIAN: [
        range(ord(traditional.BLOCK_LETTERS[0]), ord(traditional.BLOCK_LETTERS[-1]) + 1),
        menksoft.LETTER_CODES,
    ],
}  # fmt: skip
"""The code points of the letters of each script that one of our languages uses."""


def letters_of(*scripts: Script) -> str:
    """Return the letters of some scripts, for use in a character class."""
    ranges = [codes for script in scripts for codes in SCRIPT_LETTERS[script]]
    return "".join(f"{chr(codes[0])}-{chr(codes[-1])}" for codes in ranges)


@dataclass(frozen=True, kw_only=True)
class Signs:
    """Cheap evidence of a language. Each is tuned to its use, since a miss costs each use
    something else: a lost page, a slower verdict, or a later fetch.
    """

    in_source: list[str]
    """For ``detection.prefilter``: patterns, of which a page's source must match one."""
    in_every_sign: list[range]
    """Each match of ``in_source`` has one of these letters. Fewer are found faster."""
    own_letters: str
    """For ``detection.shortcuts``: the letters that its script's other languages lack."""
    frequent_letters: str
    """Also for the shortcuts: letters that every sentence has."""
    frequent_groups: tuple[str, ...] = ()
    """Groups of letters that count as one of the frequent letters."""
    longest_gap: int
    """A sentence never goes this many characters without a frequent letter."""
    in_link: str
    """For ``frontier.steering``: a pattern that shows a link's text to be in the language."""
    in_line: str
    """For the export: a pattern that covers much of any line of prose."""
    share_of_line: float
    """A line with this share of ``in_line``, a third of the usual one, needs no verdict."""


@dataclass(frozen=True, kw_only=True)
class Phrases:
    """Patterns for what a page says about itself. An empty one is not known."""

    not_found: str = ""
    removed: str = ""
    maintenance: str = ""
    """That the site is closed or busy for the moment."""
    form: str = ""
    """The whole title of a page for editing or replying."""
    loading: str = ""
    read_more: str = ""
    read_also: str = ""
    """The label of a link to another article, inside an article."""
    consent: str = ""
    """A word for agreeing to something."""
    age: str = ""
    """How long ago something was posted."""
    published: str = ""
    other_date: str = ""
    """The label of a date that is not that of publication."""


@dataclass(frozen=True, kw_only=True)
class Language:
    tag: str
    script: Script
    labels: tuple[str, ...]
    """What data sets call it, in lower case and without a script or region."""
    common_crawl_code: str
    """What Common Crawl's index calls it: ISO 639-3, as CLD2 answers."""
    names: str
    """A pattern for what a menu of languages calls it."""
    url_codes: str
    """A pattern for what a URL calls it."""
    shingle_length: int
    """The characters in a word or two. Shorter shingles would make any two long books alike."""
    signs: Signs
    phrases: Phrases = Phrases()

    @property
    def base_tag(self) -> str:
        """The tag without its script, as in ``Accept-Language`` and ``hreflang``."""
        return self.tag.partition("-")[0]


_KANA = "\u3041-\u30fa\uff66-\uff9f"
_JAPANESE = Language(
    tag=JAPANESE,
    script=Script.CJK,
    labels=("ja", "jp", "jpn", "japanese"),
    common_crawl_code="jpn",
    names="日本語|にほんご|日[文语語]|japanese|japonais|japanisch|일본어|япон|^(?:ja|jpn?)$",
    url_codes="ja|jp|jpn|japanese",
    shingle_length=5,
    signs=Signs(
        in_source=["[ぁ-ゖ][ぁ-ゖ]"],
        in_every_sign=[range(ord("ぁ"), ord("ゖ") + 1)],
        own_letters=_KANA,
        frequent_letters=_KANA,
        longest_gap=20,
        in_link="[\u3041-\u30fa]{2}",
        in_line="[\u3041-\u309f]+",
        share_of_line=0.15,
    ),
    phrases=Phrases(
        not_found="(?:ページ|ファイル|記事|コンテンツ|url|商品|情報)[はが、]*"
        "(?:見つかり|みつかり|存在し|ござい)ません",
        form="(?:.*[のを])?編集(?:中|する)?|(?:.*(?:への|に))?返信(?:する|[のを]投稿)?|.*のソースを表示",
        removed="削除され|(?:公開|掲載)[をは]?終了|移[動転]しました",
        maintenance="メンテナンス(?:中|の?ため|作業|を[実行])|アクセスが集中|[混込]み合って",
        loading="(?:読み?込み?|(?<!ダウン)(?<!アップ)ロード|ローディング)中|読み込んでいます"
        "|(?:しばらく|少々|少し)お待ち(?:ください|下さい)",
        read_more="続きを読む|もっと見る",
        read_also="関連(?:する)?(?:記事|ニュース)|(?:あわせて|合わせて|併せて)(?:読|お読)\\w{0,6}"
        "|こちら(?:の記事)?も\\w{0,8}|(?:おすすめ|オススメ|注目)の?記事",
        consent="同意|承諾|許可",
        age=r"約? ?\d\d? ?(?:秒|分|時間|日|週間?|[かヶカヵケ]月|年) ?前",
        published="公開|投稿|掲載|配信|発表|公表|作成",
        other_date="更新|改訂|開催|日時|期間|締切|期限|発売|設立|創業|開設|生年|生まれ|誕生",
    ),
)

_MONGOLIAN_LABELS = ("mn", "mon", "khk", "mvf", "mongolian")
_MONGOLIAN_NAMES = "монгол|mongol|蒙古?[文语語]|モンゴル語|몽골어|^(?:mn|mgl|mon|мн|мон)$"
_MONGOLIAN_URL_CODES = "mn|mng|mon|mgl|mongol[a-z]*|meng(?:gu|wen|yu)[a-z]*|mw|mgw"

_TRADITIONAL_LETTERS = letters_of(Script.MONGOLIAN)
_TRADITIONAL = Language(
    tag=TRADITIONAL,
    script=Script.MONGOLIAN,
    labels=_MONGOLIAN_LABELS,
    common_crawl_code="mon",
    names=_MONGOLIAN_NAMES,
    url_codes=_MONGOLIAN_URL_CODES,
    shingle_length=10,
    signs=Signs(
        # Icon fonts use Menksoft's codes too, but never three in a row.
        in_source=[f"[{_TRADITIONAL_LETTERS}]" * 3],
        in_every_sign=SCRIPT_LETTERS[Script.MONGOLIAN],
        own_letters=_TRADITIONAL_LETTERS,
        frequent_letters=_TRADITIONAL_LETTERS,
        longest_gap=20,
        in_link=f"[{_TRADITIONAL_LETTERS}]{{2}}",
        in_line=f"[{traditional.LETTERS}]+",
        share_of_line=0.3,
    ),
    # "Related", with any ending, and then "news" or "article". The classes are look-alikes.
    phrases=Phrases(
        read_also="ᠬ[ᠣᠤ]ᠯᠪ[ᠣᠤ][ᠭᠬ][^ ]{0,12}(?: ᠪ[ᠦᠥ][ᠬᠭ][ᠦᠥ]ᠢ)? "
        "(?:ᠮᠡᠳᠡᠭᠡ|ᠨᠡᠶ?ᠢᠲᠡᠯᠡᠯ)[\u202f\\w]{0,8}"
    ),
)

_FRONT_VOWELS = "өүєїӨҮЄЇ"  # Old fonts and keyboards have є and ї in place of ө and ү.
_CYRILLIC = Language(
    tag=CYRILLIC,
    script=Script.CYRILLIC,
    labels=_MONGOLIAN_LABELS,
    common_crawl_code="mon",
    names=f"{_MONGOLIAN_NAMES}|西里尔|基里尔|кирилл",
    url_codes=_MONGOLIAN_URL_CODES,
    shingle_length=10,
    signs=Signs(
        # Long vowels, endings and words that are rare in Russian, Kazakh and Ukrainian. 99.8% of
        # single lines of Mongolian have one. A pattern that starts with a letter is found fastest.
        in_source=[
            r"э(?:э|[гжй]\b|нэ|(?<=тэ)р\b|(?<=[сдлмх]э)[нх]\b|(?<=хэ)[рдвн])",
            r"ө(?:ө|(?<=хө))",
            r"ү(?:ү|(?<=хү)|(?<=гү)й)",
            r"є(?:є|(?<=хє))",
            r"ї(?:ї|(?<=хї)|(?<=гї)й)",
            r"й(?<=ий)[нг]\b",
            r"ы(?:г|(?<=[гх]ы)н)\b",
            r"у(?:у|лс)",
            r"аа(?:[грнсд]|\b)",
            r"оо(?<=[лгнд]оо)[рнсд]?\b",
            r"нь(?<!\wнь)\b",
            r"ж(?<=[лр]ж)\b",
            r"б(?:ай(?:н|в|гаа|даг|сан)а?|ол(?:он|сон))\b",
        ],
        in_every_sign=[range(ord("А"), ord("п") + 1)],
        own_letters=_FRONT_VOWELS,
        frequent_letters=f"{_FRONT_VOWELS}эЭ",
        frequent_groups=("аа", "оо", "уу", "ын ", "ийн"),  # For words with only back vowels.
        longest_gap=35,
        in_link="[өү]|ийн|ээ|уу",
        in_line="аа|ээ|оо|уу|өө|үү|ийн",
        share_of_line=0.03,
    ),
    phrases=Phrases(
        not_found=r"(?:хуудас|хуудсыг|файл|мэдээ|мэдээлэл|нийтлэл)\w* "
        "(?:олдсонгүй|олдохгүй|байхгүй)",
        form="(?:.* )?(?:засварлах|засварлаж байна|хариулах|хариу бичих)",
        removed="устгагдсан|устсан",
        maintenance="засвар(?:ын ажил|тай| үйлчилгээ хий)|ачаалал (?:их|хэт)",
        loading=r"(?:ачаалл?а?ж|ачаалагдаж|уншиж) байна\W*$|түр хүлээ",
        read_more="дэлгэрэнгүй",
        read_also=r"(?:холбоотой|холбогдох|төстэй|санал болгох) (?:мэдээ(?:лэл)?|нийтлэл)\w{0,4}"
        r"|(?:мөн|бас|давхар|үүнийг) унш\w+",
        consent="зөвшөөр",
        age=r"\d\d? ?(?:секунд|минут|цаг|өд[өр]+|(?:долоо |7 )?хоног|сар|жил)\w{0,3} өмнө",
        published="нийтэл|нийтлэ|огноо",
        other_date="шинэчл|засвар|т[өє]рс[өє]н|байгуулагд",
    ),
)

LANGUAGES = {language.tag: language for language in (_JAPANESE, _TRADITIONAL, _CYRILLIC)}
ALL = frozenset(LANGUAGES)


def any_phrase(kind: str) -> str:
    """Return a pattern for one of the ``Phrases`` in any of our languages.

    >>> any_phrase("read_more")
    '続きを読む|もっと見る|дэлгэрэнгүй'
    """
    patterns = (getattr(language.phrases, kind) for language in LANGUAGES.values())
    return "|".join(filter(None, patterns))


def base_tags(tags: Iterable[str]) -> list[str]:
    """
    >>> base_tags(ALL)
    ['ja', 'mn']
    """
    return sorted({LANGUAGES[tag].base_tag for tag in tags})


def parse_languages(names: str | Iterable[str]) -> frozenset[str]:
    """Return the tags that a list or a comma-separated string asks for.

    >>> sorted(parse_languages("JA, mn"))
    ['ja', 'mn-Cyrl', 'mn-Mong']
    """
    listed = names if isinstance(names, str) else ",".join(map(str, names))
    tags: set[str] = set()
    for name in listed.replace(",", " ").split() or [""]:
        meant = {x.tag for x in LANGUAGES.values() if name.lower() in (x.tag.lower(), x.base_tag)}
        if not meant:
            *others, last = dict.fromkeys([*base_tags(ALL), *LANGUAGES])
            raise LangfilterError(f"unknown language {name!r}: use {', '.join(others)} or {last}")
        tags |= meant
    return frozenset(tags)
