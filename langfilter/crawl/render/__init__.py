"""Running a page's scripts in a headless Chromium that has no network of its own.

Only ``messages`` can be imported without the ``render`` extra.
"""
