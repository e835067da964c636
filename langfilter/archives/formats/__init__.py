"""One reader for each kind of stored input. None of them stops at damage."""
