"""From output folders to a clean data set. ``run.export`` is the way in."""
