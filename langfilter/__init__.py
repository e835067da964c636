"""Find Japanese and Mongolian pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from langfilter.detection.detector import Detector, detect, detect_text
from langfilter.errors import LangfilterError
from langfilter.page import Page, read_page
from langfilter.verdict import Reason, Verdict

if TYPE_CHECKING:
    from langfilter.conversion import to_unicode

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

# So that a program that only judges pages loads neither Scrapy nor the speller.
_LOADED_ON_DEMAND = {"Addon": "langfilter.addon", "to_unicode": "langfilter.conversion"}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(_LOADED_ON_DEMAND[name]), name)
    return globals()[name]
