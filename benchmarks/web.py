"""A simulated web, served by one loopback server under many names."""

import random
import re
from itertools import cycle

from tests.texts import CHINESE, ENGLISH, MONGOLIAN, RUSSIAN, TRADITIONAL
from tests.web import Hit, Reply

HOSTS = 60
PAGES = 300
_SECTIONS = ("news", "info", "life")
# A section's folder and the text of the link to it, from plain to giving nothing away.
_DOORS = [("mgl", "蒙文版"), ("c2", "ᠮᠡᠳᠡᠭᠡ"), ("sub", "更多")]
_WHOLE_SITES = 3


class Web:
    """One host in ten has Mongolian, half of those only in a section. Every host has traps."""

    def __init__(self, seed: int) -> None:
        chance = random.Random(seed)
        self.wanted = chance.sample(range(1, HOSTS), HOSTS // 10)
        self._doors = dict(zip(self.wanted[_WHOLE_SITES:], cycle(_DOORS)))
        self._texts = [chance.choice([CHINESE, CHINESE, ENGLISH, RUSSIAN]) for _ in range(HOSTS)]
        self._texts = [CHINESE if n in self._doors else x for n, x in enumerate(self._texts)]
        for host in self.wanted[:_WHOLE_SITES]:
            self._texts[host] = chance.choice([MONGOLIAN, TRADITIONAL])
        # The ring makes every host reachable. Other links between hosts are random.
        self._friends = [[(n + 1) % HOSTS, *chance.sample(range(HOSTS), 4)] for n in range(HOSTS)]

    def answer(self, hit: Hit) -> str | Reply:
        host, port = map(int, re.findall(r"\d+", hit.headers["Host"]))
        path, chance = hit.path, random.Random(f"{host}{hit.path}")
        if path in ("/robots.txt", "/sitemap.xml"):
            return Reply(status=404)
        folder, label = self._doors.get(host, ("", ""))
        is_inside = bool(folder) and path.startswith(f"/{folder}/")
        text = TRADITIONAL if is_inside else self._texts[host]
        units = list(text) if text is CHINESE else [f"{word} " for word in text.split(" ")]
        body = "".join(chance.choices(units, k=60))

        sections = [folder] if is_inside else _SECTIONS
        size = PAGES // len(sections)
        hrefs = [f"/{chance.choice(sections)}/{chance.randrange(size)}.html" for _ in range(12)]
        hrefs += [f"/?PHPSESSID={chance.getrandbits(64):x}", f"{hrefs[0]}?utm_source={path}"]
        hrefs += ["/events?month=202001", "/tags/"]
        if month := re.search(r"month=(\d+)", path):
            body, hrefs = f"{text} {month[1]}", [f"?month={int(month[1]) + n}" for n in (1, -1)]
        elif path.startswith("/tags/"):
            body, hrefs = text, ["all/", "new/"]
        links = [(href, "".join(chance.sample(units, 2))) for href in hrefs]
        if path == "/":
            links += [(f"http://h{n}.test:{port}/", f"site {n}") for n in self._friends[host]]
            links += [(f"/{folder}/0.html", label)] * bool(folder)
        chance.shuffle(links)
        menu = "".join(f'<li><a href="{href}">{words}</a>' for href, words in links)
        return f"<html><body><nav><ul>{menu}</ul></nav><main><p>{body}</p></main></body></html>"
