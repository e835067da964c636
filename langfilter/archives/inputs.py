"""From what users name on the command line to what is read: the same for every command."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from langfilter.archives.access import Access
from langfilter.archives.files import check_readable, read_source
from langfilter.archives.remote import file_system, find_remote, is_url, remote_source
from langfilter.archives.sources import STDIN, Damage, Item, Source
from langfilter.archives.stored import StoredCorpus, parts_of, read_stored
from langfilter.corpus.manifest import is_output_folder
from langfilter.errors import LangfilterError

Input = Source | StoredCorpus

_LIST_NAME = re.compile(r"\.paths(?:\.\w+)?$", re.I)
_LONGEST_LIST = 64 << 20


def find_inputs(
    name: str,
    base_url: str | None = None,
    *,
    raw: bool = False,
    outside: Path | None = None,
    access: Access | None = None,
) -> list[Input]:
    """Return the inputs that a name stands for, in an order that never changes.

    :param base_url: The name is a list of paths under this URL or folder.
    :param raw: Prefer an output folder's WARC files to its records.
    :param outside: A folder to leave out.
    """
    access = access or Access(base_url or "")
    if base_url:
        lists = _found(name, raw, outside, access)
        return [each for paths in lists for each in _listed(paths, base_url, access)]
    if _LIST_NAME.search(name):
        raise LangfilterError(f"{name} is a list of paths: give the --base-url that they are under")
    return _found(name, raw, outside, access)


def read_input(
    source: Input,
    on_read: Callable[[int], None] | None = None,
    *,
    json_pages: bool = False,
    with_copies: bool = False,
) -> Iterator[Item | Damage]:
    """Yield what an input holds. ``on_read`` gets the length of each piece that is read."""
    if isinstance(source, StoredCorpus):
        return read_stored(source, on_read, with_copies=with_copies)
    return read_source(source, on_read, json_pages=json_pages)


def read_undamaged(source: Input, *, json_pages: bool = False) -> Iterator[Item]:
    """Yield what an input holds, for work that must not go on with a part of it."""
    for item in read_input(source, json_pages=json_pages):
        if isinstance(item, Damage):
            raise LangfilterError(f"{item.message}: mend it, or leave it out")
        yield item


def _found(name: str, raw: bool, outside: Path | None, access: Access) -> list[Input]:
    if name == STDIN:
        return [Source.of_stdin()]
    if is_url(name):
        return [*find_remote(name, access)]
    path = Path(name)
    if not name or not path.exists():
        raise LangfilterError(f"{name} does not exist: check the path")
    if path.is_file():
        check_readable(Source.of_file(path))
    return list(_walk([path], raw, outside and outside.resolve()))


def _walk(paths: Iterable[Path], raw: bool, outside: Path | None) -> Iterator[Input]:
    for path in paths:
        if outside and path.resolve().is_relative_to(outside):
            continue
        if not path.is_dir():
            yield Source.of_file(path)
        elif is_output_folder(path):
            yield from parts_of(path, raw=raw)
        else:
            inside = (each for each in sorted(path.iterdir()) if not each.name.startswith("."))
            # A link to a folder may lead in a circle.
            wanted = (x for x in inside if x.is_file() or (x.is_dir() and not x.is_symlink()))
            yield from _walk(wanted, raw, outside)


def _listed(paths: Input, base_url: str, access: Access) -> Iterator[Input]:
    if is_url(base_url):
        file_system(base_url)
    for line in _lines(paths):
        location = line if is_url(line) else f"{base_url.rstrip('/')}/{line.lstrip('/')}"
        if is_url(location):
            # Asking after 100,000 files would take hours, so assume that they never change.
            yield remote_source(location, version="listed", access=access)
        else:
            yield from _found(location, False, None, access)


def _lines(paths: Input) -> list[str]:
    advice = "with --base-url, each input is a list of paths in UTF-8, one a line"
    if isinstance(paths, StoredCorpus):
        raise LangfilterError(f"{paths.name} is an output folder: {advice}")
    stream = paths.open()
    data = stream.read(_LONGEST_LIST)
    if stream.gap:
        raise LangfilterError(f"{paths.name} cannot be read in full ({stream.gap.cause})")
    text = data.decode("utf-8-sig", "replace")
    if len(data) == _LONGEST_LIST or re.search(r"[\0\ufffd<{]|\AWARC/", text):
        raise LangfilterError(f"{paths.name} is no list of paths: {advice}")
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
