"""A Scrapy project on disk, run with Scrapy's own commands."""

import subprocess
import sys
import textwrap

from tests.addon.crawling import BASE_SETTINGS
from tests.commands import environment


class Project:
    def __init__(self, folder, spider, **settings):
        self.folder = folder
        settings = BASE_SETTINGS | {"SPIDER_MODULES": ["spiders"], "LOG_LEVEL": "ERROR"} | settings
        lines = [f"{name} = {value!r}\n" for name, value in settings.items()]
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = settings\n")
        (folder / "settings.py").write_text("".join(lines))
        (folder / "spiders.py").write_text(textwrap.dedent(spider))

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "scrapy", *map(str, arguments)],
            cwd=self.folder,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )


def output_of(process):
    output, errors = process.communicate(timeout=90)
    assert (process.returncode, errors) == (0, "")
    return output
