"""A real HTTP server on loopback, whose pages the tests set."""

import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from typing import NamedTuple

from tests.texts import japanese, page

RULES = ["/robots.txt", "/.well-known/tdmrep.json"]


@dataclass
class Reply:
    body: object = b""
    """Text, bytes, or an iterator of bytes to stream."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = "text/html"
    wait: float = 0


@dataclass
class Raw:
    """A whole response, sent as it is."""

    data: bytes
    closes: bool = True


class Hit(NamedTuple):
    time: float
    path: str
    headers: dict


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def linking(text, *hrefs, head=""):
    links = "".join(f'<li><a href="{href}">&raquo;</a>' for href in hrefs)
    return page(f"{head}<p>{text}</p><nav><ul>{links}</ul></nav>")


def tree(size, wait=0.01, padding=""):
    """Each page is reached only through its parent, so a lost page loses more."""
    return {
        f"/{n}": Reply(
            linking(
                japanese(n) + padding, *(f"/{c}" for c in range(3 * n + 1, min(size, 3 * n + 4)))
            ),
            wait=wait,
        )
        for n in range(size)
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Site(ThreadingHTTPServer):
    """``pages`` maps a path to a body, a Reply, a Raw, or a function of the Hit that gives one."""

    request_queue_size = 128

    def __init__(self, pages=None, *, fallback=None, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages = dict(pages or {})
        self.fallback = fallback
        self.hits = []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    @property
    def gaps(self):
        times = sorted(hit.time for hit in self.hits)
        return [later - earlier for earlier, later in pairwise(times)]

    def named(self, hostname):
        return self.url.replace("127.0.0.1", hostname)

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        hit = Hit(time.monotonic(), self.path, dict(self.headers))
        self.server.hits.append(hit)
        reply = self.server.pages.get(self.path, self.server.fallback)
        reply = reply(hit) if callable(reply) else reply
        if isinstance(reply, Raw):
            self.close_connection = reply.closes
            self.wfile.write(reply.data)
            return
        if not isinstance(reply, Reply):
            reply = Reply("Not found", 404) if reply is None else Reply(reply)
        time.sleep(reply.wait)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": reply.content_type} if reply.content_type else {}
        is_whole = isinstance(body, bytes)
        headers |= {"Content-Length": len(body)} if is_whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [body] if is_whole else body:
                self.wfile.write(piece)

    do_CONNECT = do_GET

    def log_message(self, *args):
        pass
