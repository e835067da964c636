from itertools import count

import pytest

from tests.export.folders import Exported, write_folder


@pytest.fixture
def exported(tmp_path):
    """Export some records, each time through a new folder."""
    numbers = count()

    def run(records, gone=(), **options):
        number = next(numbers)
        folder = write_folder(tmp_path / f"crawl-{number}", records, gone)
        return Exported.of([folder], tmp_path / f"set-{number}", **options)

    return run


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("langfilter.export.spool._BATCH_RECORDS", 7)
    monkeypatch.setattr("langfilter.export.steps.lines._ROWS_IN_A_PARTITION", 50)
