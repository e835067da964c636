"""The add-on under Scrapy's own commands."""

import ast

from tests.addon.project import Project, output_of
from tests.texts import ENGLISH, JAPANESE, MONGOLIAN, page
from tests.web import linking

LINKS = """
    import scrapy

    class Links(scrapy.Spider):
        name = "links"

        def parse(self, response):
            yield {"path": response.url.rpartition("/")[2]}
            for href in response.css("a::attr(href)").getall():
                yield response.follow(href)
"""


def test_scrapy_parse_gives_each_item_its_pages_tag(serve, tmp_path):
    site = serve(
        {"/ja": linking(JAPANESE, "mn", "en"), "/mn": page(MONGOLIAN), "/en": page(ENGLISH)}
    )
    options = "--spider links --pipelines --depth 2 --verbose --nolinks --nocolour".split()
    output = output_of(Project(tmp_path, LINKS).start("parse", *options, site.url + "/ja"))
    levels = [part.partition("\n")[2].partition(">>>")[0] for part in output.split("# Scraped")[1:]]
    tags = {item["path"]: item["lang"] for level in levels for item in ast.literal_eval(level)}
    assert tags == {"ja": "ja", "mn": "mn-Cyrl", "en": "und"}
