"""The version of langfilter itself. Each stored format has one of its own."""

__version__ = "0.3.0"
