"""What the readers yield: a document before it is judged, or a part that cannot be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langfilter.page import Page

DAMAGED = "damaged input"
UNSUPPORTED = "unsupported input"


@dataclass(slots=True)
class Item:
    name: str
    """Where it is, for messages."""
    content: bytes | str
    """A body, or text that another tool has extracted."""
    content_type: str | None = None
    url: str = ""
    date: object = None
    """As the input gives it. See ``parse_date``."""
    title: str = ""
    status: int = 200
    http_head: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """What an earlier record says about the page, and its text does not show."""
    left_out: str | None = None
    """A reason for making no record, whatever the content is."""
    rest: Iterable[bytes] | None = None
    """The rest of a file that is too large for a page. Read it before the next item."""
    _page: Page | None = None

    def page(self) -> Page:
        if self._page is None:
            if isinstance(self.content, str):
                self._page = Page.of_text(self.content)
            else:
                self._page = Page(self.content, self.content_type)
        return self._page


class Damage(NamedTuple):
    message: str
    cause: str = DAMAGED
