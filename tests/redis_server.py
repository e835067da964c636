"""A real Redis on a free loopback port."""

import subprocess

from tests.commands import wait_until
from tests.web import free_port


class RedisServer:
    password = "open-sesame"

    def __init__(self, folder, *, is_durable=True):
        self._folder = folder
        self._is_durable = is_durable
        self.port = free_port()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}"

    def start(self):
        import redis

        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {self.password} "
        options += "--appendonly yes" * self._is_durable
        command = ["redis-server", *options.split()]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)
        self.client = redis.from_url(self.url)

        def answers():
            try:
                return self.client.ping()
            except redis.RedisError:
                return False

        wait_until(answers)

    def stop(self):
        self._process.terminate()
        self._process.wait()
