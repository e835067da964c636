"""One document of an input, before it is decoded."""

from datetime import UTC, datetime
from typing import NamedTuple

from langfilter.page import Page


class Item(NamedTuple):
    name: str
    """Where it is, for messages."""
    content: bytes | str
    content_type: str | None = None
    url: str = ""
    date: str = ""
    title: str = ""
    status: int = 200
    robots: tuple[str, ...] = ()
    """Its X-Robots-Tag headers."""

    def page(self) -> Page:
        if isinstance(self.content, str):
            return Page.of_text(self.content)
        return Page(self.content, self.content_type)

    @property
    def fetched_at(self) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.date)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            return None


class Damage(NamedTuple):
    """A part of a file that cannot be read."""

    message: str
