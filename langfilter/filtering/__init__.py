"""Judging stored pages into an output folder."""
