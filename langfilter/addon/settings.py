"""The add-on's settings, checked once for each crawler."""

import difflib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings

from langfilter.detection.detector import JAPANESE_METHODS, Detector
from langfilter.detection.japanese.detector import DEFAULT_THRESHOLD
from langfilter.errors import LangfilterError
from langfilter.languages import parse_languages
from langfilter.verdict import Policy

DEFAULTS: dict[str, Any] = {
    "LANGFILTER_ENABLED": True,
    "LANGFILTER_ACTION": "tag",
    "LANGFILTER_LANGUAGES": ["ja", "mn"],
    "LANGFILTER_KEEP_UNKNOWN": True,
    "LANGFILTER_DROP_RESPONSES": False,
    "LANGFILTER_MIN_CONFIDENCE": 0.0,
    "LANGFILTER_JAPANESE_THRESHOLD": DEFAULT_THRESHOLD,
    "LANGFILTER_MONGOLIAN_THRESHOLD": None,
    "LANGFILTER_JAPANESE_METHOD": "default",
    "LANGFILTER_PROFILES": [],
    "LANGFILTER_ITEM_FIELDS": [],
    "LANGFILTER_PAGE_ONLY": False,
    "LANGFILTER_LANG_FIELD": "lang",
    "LANGFILTER_CONFIDENCE_FIELD": "lang_confidence",
    "LANGFILTER_TAG": True,
    "LANGFILTER_REPAIR": True,
    "LANGFILTER_CONVERT": False,
    "LANGFILTER_TEXT_FIELD": None,
    "LANGFILTER_STEER": False,
    "LANGFILTER_CORPUS": None,
}
_ONLY_FOR_THE_CRAWL = {"LANGFILTER_CHROMIUM"}

_T = TypeVar("_T")


@dataclass(frozen=True)
class Config:
    enabled: bool
    detector: Detector
    policy: Policy
    drop_items: bool
    drop_responses: bool
    item_fields: list[str]
    page_only: bool
    lang_field: str
    confidence_field: str
    tag: bool
    repair: bool
    convert: bool
    text_field: str | None
    steer: bool
    corpus: Path | None
    """It may have placeholders, as a feed's URI may."""

    def __post_init__(self) -> None:
        if self.page_only and self.item_fields:
            raise LangfilterError(
                "LANGFILTER_PAGE_ONLY judges no field, and LANGFILTER_ITEM_FIELDS no page: set one"
            )

    @property
    def drops(self) -> bool:
        return self.drop_items or self.drop_responses

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        _refuse_unknown_names(settings)

        def read(name: str, convert: Callable[[Any], _T]) -> _T:
            name = f"LANGFILTER_{name}"
            value = settings.get(name, DEFAULTS[name])
            try:
                return convert(value)
            except (ValueError, TypeError) as error:
                raise LangfilterError(f"{name} = {value!r} is wrong: {error}") from None

        options: dict[str, Any] = {
            "japanese_threshold": read("JAPANESE_THRESHOLD", _number),
            "mongolian_threshold": read("MONGOLIAN_THRESHOLD", _optional(_number)),
            "min_confidence": read("MIN_CONFIDENCE", _fraction),
            "japanese_method": read("JAPANESE_METHOD", _one_of(*JAPANESE_METHODS)),
        }
        lang_field = read("LANG_FIELD", _field_name)
        confidence_field = read("CONFIDENCE_FIELD", lambda name: _field_name(name, lang_field))
        tag_fields = lang_field, confidence_field
        return cls(
            enabled=read("ENABLED", parse_boolean),
            page_only=read("PAGE_ONLY", parse_boolean),
            detector=read(
                "PROFILES", lambda paths: Detector(profiles=parse_list(paths), **options)
            ),
            policy=Policy(read("LANGUAGES", parse_languages), read("KEEP_UNKNOWN", parse_boolean)),
            drop_items=read("ACTION", _one_of("tag", "drop")) == "drop",
            drop_responses=read("DROP_RESPONSES", parse_boolean),
            item_fields=read(
                "ITEM_FIELDS", lambda names: list(map(_field_name, parse_list(names)))
            ),
            lang_field=lang_field,
            confidence_field=confidence_field,
            tag=read("TAG", parse_boolean),
            repair=read("REPAIR", parse_boolean),
            convert=read("CONVERT", parse_boolean),
            text_field=read("TEXT_FIELD", _optional(lambda name: _field_name(name, *tag_fields))),
            steer=read("STEER", parse_boolean),
            corpus=read("CORPUS", _optional(lambda path: Path(path).expanduser())),
        )


_configs: WeakKeyDictionary[Crawler, Config] = WeakKeyDictionary()


def config_of(crawler: Crawler) -> Config:
    if crawler not in _configs:
        _configs[crawler] = Config.from_settings(crawler.settings)
    return _configs[crawler]


def enabled_config_of(crawler: Crawler) -> Config:
    """For a component, which a project may have listed by hand."""
    if not (config := config_of(crawler)).enabled:
        raise NotConfigured
    return config


def parse_boolean(value: Any) -> bool:
    return BaseSettings({"value": value}).getbool("value")


def parse_list(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [value] if isinstance(value, Path) else list(value)


def _refuse_unknown_names(settings: BaseSettings) -> None:
    for name in map(str, settings):
        if name.startswith("LANGFILTER_") and name not in DEFAULTS.keys() | _ONLY_FOR_THE_CRAWL:
            [closest] = difflib.get_close_matches(name, DEFAULTS, n=1, cutoff=0)
            raise LangfilterError(f"{name} is not a setting: did you mean {closest}?")


def _number(value: Any) -> float:
    number = float(value)
    if not math.isfinite(number):
        raise ValueError("use a finite number")
    return number


def _optional(convert: Callable[[Any], _T]) -> Callable[[Any], _T | None]:
    return lambda value: None if value in (None, "") else convert(value)


def _fraction(value: Any) -> float:
    number = float(value)
    if not 0 <= number <= 1:
        raise ValueError("use a number from 0 to 1")
    return number


def _one_of(*choices: str) -> Callable[[Any], str]:
    def choose(value: Any) -> str:
        choice = str(value).lower()
        if choice not in choices:
            raise ValueError(f"use {' or '.join(map(repr, choices))}")
        return choice

    return choose


def _field_name(value: Any, *taken: str) -> str:
    if not isinstance(value, str) or not value or value in taken:
        raise ValueError("use a field name of its own")
    return value
