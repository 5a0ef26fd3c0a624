"""A pytest fixture that starts guessd with any flags. Copy this file beside your tests."""

import json
import subprocess
from collections.abc import Callable, Iterator
from queue import Queue
from threading import Thread
from typing import IO, Any

import pytest


class Guessd:
    def __init__(self, *flags: str) -> None:
        command = ["guessd", "serve", "--listen=127.0.0.1:0", "--ephemeral", "--log-format=json"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*command, *flags], stdout=pipe, stderr=pipe, text=True)
        assert self.process.stdout and self.process.stderr
        ready = self.process.stdout.readline()
        assert ready, self.process.stderr.read()
        self.address = ("127.0.0.1", int(ready.rsplit(":", 1)[1]))
        self.events: Queue[dict[str, Any]] = Queue()
        self.reader = Thread(target=self.read_log, args=[self.process.stderr])
        self.reader.start()

    def read_log(self, log: IO[str]) -> None:
        for line in log:
            self.events.put(json.loads(line))

    def wait_for(self, kind: str) -> dict[str, Any]:
        """Returns the next event of that kind, and skips those before it."""
        while (event := self.events.get(timeout=30))["event"] != kind:
            pass
        return event


@pytest.fixture
def guessd() -> Iterator[Callable[..., Guessd]]:
    servers: list[Guessd] = []

    def start(*flags: str) -> Guessd:
        servers.append(Guessd(*flags))
        return servers[-1]

    yield start
    for server in servers:
        server.process.terminate()
        server.reader.join()
        server.process.communicate()
