"""A simulated web, served by one loopback server under many names."""

import random
import re
from itertools import cycle
from typing import NamedTuple

from tests.texts import CHINESE, ENGLISH, MONGOLIAN, RUSSIAN, TRADITIONAL
from tests.web import Hit, Reply

HOSTS = 70
DEAD_HOSTS = 10
NEVER = 20
"""The seconds for which a dead host keeps silent. Crawl with a shorter timeout."""

_PAGES = 300
_WANTED_SIZES = (600, 600, 450, 450, 150, 150, 60, 60, 12, 12, 12, 12)
_SECTIONS = ("news", "info", "life")
_TRAPS = ("/events", "/tags", "/shop", "/guest")


class Door(NamedTuple):
    """The way into a Mongolian section of a Chinese site."""

    folder: str
    label: str
    page: str


# Two give the language away, and the others do not. One is not even on the home page.
_DOORS = [
    Door("mgl", "蒙文版", "/"),
    Door("sub", "更多", "/"),
    Door("c2", "ᠮᠡᠳᠡᠭᠡ", "/"),
    Door("minzu", "民族文化", "/"),
    Door("v2", "", "/"),
    Door("zt", "专题", "/about"),
]


class Web:
    """Twelve hosts have Mongolian, half of them only in a section. Every host has four traps."""

    def __init__(self, seed: int) -> None:
        chance = random.Random(seed)
        chosen = chance.sample(range(1, HOSTS), len(_WANTED_SIZES) + DEAD_HOSTS)
        self.wanted, self._dead = chosen[:-DEAD_HOSTS], chosen[-DEAD_HOSTS:]
        self._sizes = dict(zip(self.wanted, _WANTED_SIZES, strict=True))
        self._doors = dict(zip(self.wanted[1::2], cycle(_DOORS)))
        self._texts = [chance.choice([CHINESE, CHINESE, ENGLISH, RUSSIAN]) for _ in range(HOSTS)]
        for host in self.wanted:
            is_whole = host not in self._doors
            self._texts[host] = chance.choice([MONGOLIAN, TRADITIONAL]) if is_whole else CHINESE
        # A ring makes every live host reachable. Other links between hosts are random.
        live = [host for host in range(HOSTS) if host not in self._dead]
        self._friends = {
            host: [following, *chance.sample(range(HOSTS), 4)]
            for host, following in zip(live, [*live[1:], 0], strict=True)
        }

    @staticmethod
    def is_article(url: str) -> bool:
        """The traps of a Mongolian site are in Mongolian too, but nobody wants their pages."""
        return not any(trap in url for trap in _TRAPS)

    def answer(self, hit: Hit) -> str | Reply:
        host, port = map(int, re.findall(r"\d+", hit.headers["Host"]))
        path, chance = hit.path, random.Random(f"{host}{hit.path}")
        if host in self._dead:
            return Reply(status=504, wait=NEVER)
        door = self._doors.get(host)
        home = f"/{door.folder}" if door and path.startswith(f"/{door.folder}/") else ""
        text = TRADITIONAL if home else self._texts[host]
        units = list(text) if text is CHINESE else [f"{word} " for word in text.split(" ")]

        if trap := _trap(path.removeprefix(home), text, units, chance):
            body, hrefs = trap
        elif re.fullmatch(r"/(about)?|/\w+/\d+\.html", path):
            sections = [home[1:]] if home else _SECTIONS
            pages = self._sizes.get(host, _PAGES) if home or not door else _PAGES
            body = "".join(chance.choices(units, k=60))
            hrefs = [
                f"/{chance.choice(sections)}/{chance.randrange(pages // len(sections))}.html"
                for _ in range(12)
            ]
            hrefs += [f"/?PHPSESSID={chance.getrandbits(64):x}", f"{hrefs[0]}?utm_source={path}"]
            hrefs += ["/about", f"{home}/events?month=202001", f"{home}/tags/", f"{home}/shop?"]
            hrefs += [f"{home}/guest?uid={chance.getrandbits(32):x}"]
        else:
            return Reply(status=404)

        links = [(href, "".join(chance.sample(units, 2))) for href in hrefs]
        if path == "/":
            links += [(f"http://h{n}.test:{port}/", f"site {n}") for n in self._friends[host]]
        if door and path == door.page:
            links.append((f"/{door.folder}/0.html", door.label))
        chance.shuffle(links)
        menu = "".join(f'<li><a href="{href}">{words}</a>' for href, words in links)
        return f"<html><body><nav><ul>{menu}</ul></nav><main><p>{body}</p></main></body></html>"


def _trap(
    path: str, text: str, units: list[str], chance: random.Random
) -> tuple[str, list[str]] | None:
    """Return the text and the links of a page in a trap."""
    if month := re.fullmatch(r"/events\?month=(\d+)", path):
        return f"{text} {month[1]}", [f"?month={int(month[1]) + n}" for n in (1, -1)]
    if path.startswith("/tags/"):
        return text, ["all/", "new/"]
    if path.startswith("/shop"):
        facets = [f"?size={chance.randrange(99)}&colour={chance.randrange(99)}" for _ in range(6)]
        return f"{''.join(chance.sample(units, 2))}</p><p>{text * 3}", facets
    if path.startswith("/guest"):
        return f"{text} {chance.randrange(10**6)}", [f"?uid={chance.getrandbits(32):x}"]
    return None
