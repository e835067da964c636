"""Find Japanese and Mongolian pages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from langfilter.version import __version__

if TYPE_CHECKING:
    from langfilter.conversion import to_unicode
    from langfilter.conversion.search import search_key
    from langfilter.detection.detector import Detector, detect, detect_text
    from langfilter.errors import LangfilterError
    from langfilter.page import Page, read_page
    from langfilter.verdict import Reason, Verdict

__all__ = [
    "Detector",
    "LangfilterError",
    "Page",
    "Reason",
    "Verdict",
    "__version__",
    "detect",
    "detect_text",
    "read_page",
    "search_key",
    "to_unicode",
]

# So that a program loads only what it uses: not Scrapy, say, if it only judges pages.
_MODULES = {
    "addon": ["Addon"],
    "conversion": ["to_unicode"],
    "conversion.search": ["search_key"],
    "detection.detector": ["Detector", "detect", "detect_text"],
    "errors": ["LangfilterError"],
    "page": ["Page", "read_page"],
    "verdict": ["Reason", "Verdict"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
