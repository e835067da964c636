"""The one exception that langfilter raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class LangfilterError(ValueError):
    """A mistake that the user can mend. The message names the cause and the fix."""


@contextmanager
def missing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LangfilterError(
            f'{error.name} is not installed: run pip install ".[{extra}]" in langfilter\'s folder'
        ) from None
