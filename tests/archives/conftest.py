import pytest

from langfilter.archives.files import read_source
from langfilter.archives.sources import Damage, Item, Source


def split(found):
    found = list(found)
    damage = [each.message for each in found if isinstance(each, Damage)]
    return [each for each in found if isinstance(each, Item)], damage


@pytest.fixture
def read(tmp_path):
    """Read bytes as a file, and return its items and the messages about its damage."""

    def read(content, name="input", **options):
        (path := tmp_path / name).write_bytes(content)
        return split(read_source(Source.of_file(path), **options))

    return read
