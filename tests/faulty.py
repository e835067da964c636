"""The command, with a bug that one page meets: ``python -m tests.faulty WHERE ARGUMENTS``."""

import sys
from importlib import import_module

MARK = "爆弾"


class PanicException(BaseException):
    """As a library in Rust raises it."""


def broken(function):
    def call(first, *arguments):
        if MARK in (first.decode("utf-8", "ignore") if isinstance(first, bytes) else repr(first)):
            raise PanicException
        return function(first, *arguments)

    return call


if __name__ == "__main__":
    module, _, name = sys.argv.pop(1).rpartition(".")
    setattr(import_module(module), name, broken(getattr(import_module(module), name)))
    import_module("langfilter.cli").main()
