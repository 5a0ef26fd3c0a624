"""A pytest fixture that starts guessd with any flags. Copy this file beside your tests."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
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
# The input of this program ends when pytest does, even if pytest is killed. It then stops guessd.
WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 15)"


class Guessd:
    """A running `guessd serve`. Connect to its `address`."""

    def __init__(self, *flags: str) -> None:
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("GUESSD_")
        }
        command = ["guessd", "serve", *flags]
        self.process = subprocess.Popen(
            command, env=inherited | DEFAULTS, stdout=PIPE, stderr=PIPE, encoding="utf-8"
        )
        watchdog = [sys.executable, "-S", "-c", WATCHDOG, str(self.process.pid)]
        self._watchdog = subprocess.Popen(watchdog, stdin=PIPE, stderr=subprocess.DEVNULL)
        self._log: Queue[str] = Queue()
        self._reader = Thread(target=self._read_log, args=[self.process.stderr], daemon=True)
        self._reader.start()

        assert self.process.stdout
        ready_line = self.process.stdout.readline()
        if not ready_line.startswith("listening on "):
            self.stop()
            raise RuntimeError("guessd did not start:\n" + "".join(self._log.queue))
        host, port = ready_line.split()[-1].rsplit(":", 1)
        self.address = (host.strip("[]"), int(port))

    def wait_for(self, kind: str, timeout: float = 30) -> dict[str, Any]:
        """Returns the next event of that kind, and skips those before it."""
        deadline = time.monotonic() + timeout
        skipped: list[str] = []
        while line := self._next_line(deadline):
            if line.startswith("{"):
                event: dict[str, Any] = json.loads(line)
                if event["event"] == kind:
                    return event
            skipped.append(line)
        when = f"within {timeout} s" if self._reader.is_alive() else "before it stopped"
        latest = "".join(skipped[-20:]) or "(nothing)"
        raise TimeoutError(f"guessd logged no {kind!r} event {when}. It logged this:\n{latest}")

    def stop(self) -> None:
        """Stops the server, and waits until its port and its data folder are free."""
        self._watchdog.kill()
        self.process.terminate()
        self._reader.join()
        # Leaving this block closes each process's pipes, and waits for it to end.
        with self._watchdog, self.process:
            pass

    def _read_log(self, log: IO[str]) -> None:
        for line in log:
            self._log.put(line)

    def _next_line(self, deadline: float) -> str:
        """Returns an empty string if the deadline passes, or if the log has ended."""
        while time.monotonic() < deadline and (self._reader.is_alive() or not self._log.empty()):
            with suppress(Empty):
                return self._log.get(timeout=0.1)
        return ""


@pytest.fixture
def guessd() -> Iterator[Callable[..., Guessd]]:
    """A function that starts a server with the given flags. All are stopped after the test."""
    servers: list[Guessd] = []

    def start(*flags: str) -> Guessd:
        servers.append(Guessd(*flags))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
