"""Running the examples of a manual."""

import doctest
import json
import re
import shlex
import subprocess
import sys

from tests.commands import environment, langfilter
from tests.texts import ENGLISH, JAPANESE, page

SPIDER = """
import scrapy

class Pages(scrapy.Spider):
    name = "pages"
    start_urls = {urls}

    def parse(self, response):
        yield dict(url=response.url)
"""
TWO_PAGES = {"/ja": page(JAPANESE), "/en": page(ENGLISH)}


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def python(*arguments, cwd, **env):
    command = [sys.executable, *arguments]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 90}
    result = subprocess.run(command, cwd=cwd, env=environment(**env), **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_commands(text, url, cwd):
    """Run the ``langfilter`` lines against a site of our own, and return what they printed."""
    lines = [x for x in "".join(blocks(text, "sh")).splitlines() if x.startswith("langfilter ")]
    assert lines
    printed = ""
    for line in lines:
        arguments = shlex.split(re.sub(r"https://example\.\w+", url, line))[1:]
        assert all(each.startswith(url) for each in arguments if "://" in each)
        arguments += ["--delay", "0", "--max-time", "80"] * (arguments[0] == "crawl")
        result = langfilter(*arguments, cwd=cwd)
        assert result.returncode == 0, result.stderr
        printed += result.stdout
    return printed


def run_library_examples(text):
    source = "\n".join(blocks(text, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, "examples", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def items_of_a_project(site, settings, folder):
    """Crawl a site with a new Scrapy project that has these settings."""
    (folder / "settings.py").write_text(settings)
    (folder / "pages.py").write_text(SPIDER.format(urls=[site.url + path for path in site.pages]))
    arguments = "-m scrapy runspider pages.py -o -:jsonlines".split()
    lines = python(*arguments, cwd=folder, SCRAPY_SETTINGS_MODULE="settings").splitlines()
    return sorted(map(json.loads, lines), key=lambda item: item["url"])
