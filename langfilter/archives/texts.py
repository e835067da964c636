"""Inputs as documents to train on."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from langfilter.archives.http import reason_to_skip
from langfilter.archives.inputs import Input, read_undamaged
from langfilter.archives.items import Item
from langfilter.archives.streams import CHUNK, Stream
from langfilter.corpus.non_documents import reason_if_code
from langfilter.errors import LangfilterError
from langfilter.page import SIZE_LIMIT, Page
from langfilter.page.formats import Format
from langfilter.verdict import Reason


def read_documents(inputs: Iterable[Input], skipped: Counter[str]) -> Iterator[Iterable[str]]:
    """Yield each file, page or record as pieces of its text, and count the rest by reason."""
    for item in chain.from_iterable(map(read_undamaged, inputs)):
        if reason := reason_to_skip(item):
            skipped[reason] += 1
        elif isinstance(item.content, str):
            yield [item.content]
        elif item.rest:
            yield _long_text(item, Stream(chain([item.content], item.rest)), skipped)
        elif kind := item.page().unreadable or reason_if_code(item.page(), item.url):
            skipped[kind] += 1
        else:
            yield [item.page().text]


def _long_text(item: Item, stream: Stream, skipped: Counter[str]) -> Iterator[str]:
    start = Page(bytes(stream.peek(16 * CHUNK)), item.content_type)
    if not start.encoding:
        skipped[Reason.NOT_TEXT] += 1
        return
    if start.format is not Format.TEXT:
        raise LangfilterError(
            f"{item.name} is over {SIZE_LIMIT >> 20} MiB and not plain text: split it"
        )
    encoding = "utf-8" if start.encoding == "ascii" else start.encoding
    held = ""
    for piece in codecs.iterdecode(stream.pieces(), encoding, "replace"):
        # No word is cut in two.
        end = max(piece.rfind("\n"), piece.rfind(" ")) + 1 or len(piece)
        yield held + piece[:end]
        held = piece[end:]
    yield held
