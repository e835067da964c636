"""Legacy and loosely spelled Mongolian, turned into standard Unicode."""

from langfilter.conversion.cyrillic import ArialMonConverter, StandInConverter
from langfilter.conversion.speller import Speller, shipped_speller
from langfilter.conversion.traditional import TraditionalConverter


def to_unicode(text: str) -> str:
    """Return the text with its Mongolian in standard Unicode. Everything else stays as it is.

    >>> to_unicode("Ìîíãîë Óëñûí хууль бvх хvнд vйлчилнэ. Déjà vu!")
    'Монгол Улсын хууль бүх хүнд үйлчилнэ. Déjà vu!'
    """
    return text if text.isascii() else Converter().convert(text)


class Converter:
    """Converts one text. A line depends only on those before it, so the text can be a stream."""

    def __init__(self, speller: Speller | None = None) -> None:
        traditional = TraditionalConverter(speller or shipped_speller())
        self._steps = ArialMonConverter(), StandInConverter(), traditional

    def convert(self, lines: str) -> str:
        converted = lines.splitlines(keepends=True)
        for step in self._steps:
            converted = list(map(step, converted))
        return "".join(converted)
