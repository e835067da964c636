"""As much of S3 as a reader needs, on loopback."""

import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


class Bucket(ThreadingHTTPServer):
    """The bucket ``data``. The environment sends S3 clients here, and nowhere else."""

    breaks = 0
    """How many downloads will end halfway."""

    def __init__(self, files, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            monkeypatch.delenv(name)
        for name, value in {
            "ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}",
            "ACCESS_KEY_ID": "test",
            "SECRET_ACCESS_KEY": "test",
            "DEFAULT_REGION": "us-east-1",
            "EC2_METADATA_DISABLED": "true",
            "CONFIG_FILE": os.devnull,
            "SHARED_CREDENTIALS_FILE": os.devnull,
        }.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if not (key := unquote(url.path).removeprefix("/data").lstrip("/")):
            return self._send(200, self._listing(dict(parse_qsl(url.query)).get("prefix", "")))
        if key not in self.server.files:
            return self._send(404, b"<Error><Code>NoSuchKey</Code></Error>")
        body = self.server.files[key]
        if not (asked := re.findall(r"\d+", self.headers.get("Range", ""))):
            return self._send(200, body)
        body = body[int(asked[0]) : int(asked[1]) + 1 if asked[1:] else None]
        is_broken = self.server.breaks > 0
        self.server.breaks -= is_broken
        return self._send(206, body, len(body) // 2 if is_broken else None)

    do_HEAD = do_GET

    def _listing(self, prefix):
        entries = "".join(
            f'<Contents><Key>{key}</Key><Size>{len(body)}</Size><ETag>"1"</ETag></Contents>'
            for key, body in self.server.files.items()
            if key.startswith(prefix)
        )
        count = f"<KeyCount>{entries.count('<Key>')}</KeyCount>"
        return f"<ListBucketResult>{count}{entries}</ListBucketResult>".encode()

    def _send(self, status, body, sent=None):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", '"1"')
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def log_message(self, *args):
        pass
