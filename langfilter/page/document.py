"""What a parse finds in a page."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Role(Enum):
    """What a stretch of text is to its page."""

    PROSE = "prose"
    QUOTATION = "quotation"
    CODE = "code"
    LONE_LINK = "lone link"
    """A linked heading or the like, amid the content."""
    LINKS = "links"
    """Lists of links, other than the headlines of an index page."""
    LIKELY_CHROME = "likely chrome"
    """Unlinked text in what a class, id or role suggests is a menu, a sidebar or hidden."""
    CHROME = "chrome"
    """Menus, footers and controls."""


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table cell."""

    text: str
    role: Role = Role.PROSE
    links: int = 0
    linked: bool = False
    """Whether most of the text is inside links."""
    named_chrome: int = 0
    """The number of the innermost element whose class or id suggests chrome, if any."""
    in_main: bool = False


class Link(NamedTuple):
    href: str
    text: str = ""
    hreflang: str = ""


@dataclass(slots=True)
class Document:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    links: list[Link] = field(default_factory=list)
    base: str = ""
    refresh: str = ""
    """The content of a meta refresh tag."""
    robots: list[str] = field(default_factory=list)
    """The content of each meta tag addressed to all robots or to this one."""
