"""A pytest fixture that starts guessd with any flags. Copy this file beside your tests."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from queue import Empty, Queue
from subprocess import PIPE
from threading import Thread
from typing import IO, Any

import pytest

# The defaults are given as variables, because a test's own flags then win over them.
DEFAULTS = {
    "GUESSD_LISTEN": "127.0.0.1:0",
    "GUESSD_EPHEMERAL": "true",
    "GUESSD_LOG_FORMAT": "json",
    "RUST_LOG": "guessd=debug",
}
# The watchdog reads a pipe from pytest. If pytest is killed, the pipe closes and it stops guessd.
WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 15)"


class Guessd:
    """A running `guessd serve`. Connect to its `address`."""

    def __init__(self, *flags: object) -> None:
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("GUESSD_")
        }
        command = ["guessd", "serve", *map(str, flags)]
        self.process = subprocess.Popen(
            command, env=inherited | DEFAULTS, stdout=PIPE, stderr=PIPE, encoding="utf-8"
        )
        watchdog = [sys.executable, "-S", "-c", WATCHDOG, str(self.process.pid)]
        self._watchdog = subprocess.Popen(watchdog, stdin=PIPE, stderr=subprocess.DEVNULL)
        self._unread: Queue[str] = Queue()
        self._latest: deque[str] = deque(maxlen=20)
        self._reader = Thread(target=self._read_log, args=[self.process.stderr], daemon=True)
        self._reader.start()

        assert self.process.stdout
        ready_line = self.process.stdout.readline()
        if not ready_line.startswith("listening on "):
            self.stop()
            raise RuntimeError("guessd did not start:\n" + "".join(self._latest))
        host, port = ready_line.split()[-1].rsplit(":", 1)
        self.address = (host.strip("[]"), int(port))

    def wait_for(self, kind: str, timeout: float = 30) -> dict[str, Any]:
        """Returns the next event of that kind, and skips those before it."""
        deadline = time.monotonic() + timeout
        while line := self._next_line(deadline):
            if line.startswith("{"):
                event: dict[str, Any] = json.loads(line)
                if event["event"] == kind:
                    return event
        when = f"within {timeout} s" if line is None else "before it stopped"
        latest = "".join(self._latest.copy()) or "(nothing)"
        raise TimeoutError(f"guessd logged no new {kind!r} event {when}. Its log ends:\n{latest}")

    def stop(self) -> None:
        """Stops the server, and waits until its port and its data folder are free."""
        self._watchdog.kill()
        self.process.terminate()
        # The log ends when the server does, and that takes it two seconds at most.
        self._reader.join(timeout=10)
        if self._reader.is_alive():
            self.process.kill()
        self._reader.join()
        # Leaving this block closes each process's pipes, and waits for it to end.
        with self._watchdog, self.process:
            pass

    def _read_log(self, log: IO[str]) -> None:
        for line in log:
            self._latest.append(line)
            self._unread.put(line)
        self._unread.put("")

    def _next_line(self, deadline: float) -> str | None:
        """Returns an empty string if the log has ended, and None if the deadline passes."""
        try:
            line = self._unread.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return None
        if not line:
            # The next call must see the end too.
            self._unread.put(line)
        return line


@pytest.fixture
def guessd() -> Iterator[Callable[..., Guessd]]:
    """A function that starts a server with the given flags. All are stopped after the test."""
    servers: list[Guessd] = []

    def start(*flags: object) -> Guessd:
        servers.append(Guessd(*flags))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
