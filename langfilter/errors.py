"""The one exception that langfilter raises on purpose, and what to do with the others."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

logger = logging.getLogger(__name__)


class LangfilterError(ValueError):
    """A mistake that the user can mend. The message names the cause and the fix."""


def is_fault(error: BaseException) -> bool:
    """Whether an error is a bug. A panic in a library written in Rust is no ``Exception``."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


class OnePage:
    """A ``with`` block in which a bug costs one page, and not the run.

    >>> with OnePage() as work:
    ...     1 / 0
    >>> work.fault
    "ZeroDivisionError('division by zero')"
    """

    fault = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if error is None or not is_fault(error) or isinstance(error, LangfilterError | OSError):
            return False
        logger.debug("A page could not be read.", exc_info=error)
        self.fault = repr(error)
        return True


@contextmanager
def missing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LangfilterError(
            f'{error.name} is not installed: run pip install ".[{extra}]" in langfilter\'s folder'
        ) from None
