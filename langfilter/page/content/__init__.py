"""Which blocks are a page's main content. ``selection.main_blocks`` is the way in."""
