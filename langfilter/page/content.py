"""Which blocks are a page's main content."""

import re

from langfilter.page.blocks import Block
from langfilter.page.document import Document

_BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "select", "button", "noscript"})
_NAMES = re.compile(r"(?:^| )(?:sidebar|menu|footer|cookie|comments)", re.I)


def main_blocks(document: Document) -> list[Block]:
    layout = document.layout
    if not document.has_boilerplate:
        return layout.blocks
    left_out = {
        block
        for box in layout.boxes
        if box.hidden or box.tag in _BOILERPLATE_TAGS or _NAMES.search(box.names)
        for block in layout.blocks[box.start : box.end]
    }
    return [block for block in layout.blocks if block not in left_out and block.linked < 0.7]
