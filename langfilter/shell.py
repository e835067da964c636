"""Writing a command that the user can paste into this system's shell."""

import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """On Windows it is for cmd.exe, to which a single quote is an ordinary character."""
    if sys.platform == "win32":
        import mslex

        return mslex.join(list(words))
    return shlex.join(words)
