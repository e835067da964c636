"""Legacy and loosely spelled Mongolian, turned into standard Unicode."""

from langfilter.forms import menksoft


def to_unicode(text: str) -> str:
    """Return the text with its Mongolian in standard Unicode. Everything else stays as it is."""
    if menksoft.is_written_as_words(menksoft.LETTER_RUN.findall(text)):
        return menksoft.to_unicode_letters(text)
    return text
