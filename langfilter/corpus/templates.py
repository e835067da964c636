"""The Jinja set-up of every HTML page that langfilter writes. All values are escaped."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from langfilter.detection.scripts import Script, ScriptCounts
from langfilter.units import format_size


def html_templates(*packages: str) -> Environment:
    """Look for templates in the ``data`` folder of each package, and then in this one's."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(x, "data") for x in (*packages, "langfilter.corpus")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(size=format_size, number="{:,}".format)
    environment.tests.update(vertical=is_vertical)
    return environment


def is_vertical(text: str) -> bool:
    return ScriptCounts(text, len(text)).leader is Script.MONGOLIAN
