"""Running a page's scripts in a headless Chromium that has no network of its own.

Only ``downloads`` and ``messages`` can be imported without the ``render`` extra.
"""
