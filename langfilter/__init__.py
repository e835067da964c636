"""Find Japanese and Mongolian pages."""

from typing import Any

from langfilter.conversion import to_unicode
from langfilter.detection.detector import Detector, detect, detect_text
from langfilter.errors import LangfilterError
from langfilter.page import Page, read_page
from langfilter.verdict import Reason, Verdict

__version__ = "0.2.0"
__all__ = [
    "Detector",
    "LangfilterError",
    "Page",
    "Reason",
    "Verdict",
    "detect",
    "detect_text",
    "read_page",
    "to_unicode",
]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that the library alone never imports Scrapy.
    if name == "Addon":
        from langfilter.addon import Addon

        return Addon
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
