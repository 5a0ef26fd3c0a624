"""Tests of the pytest fixture in examples/conftest.py. They need guessd on the PATH."""

import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURE = Path(__file__).parent.parent / "examples" / "conftest.py"
Guessd = runpy.run_path(str(FIXTURE))["Guessd"]


def test_the_variables_of_the_shell_change_nothing(monkeypatch):
    monkeypatch.setenv("RUST_LOG", "warn")
    monkeypatch.setenv("GUESSD_GAME", "casino")
    server = Guessd("--seed", 1)
    with socket.create_connection(server.address) as connection:
        assert connection.recv(6) == b"Player"
    assert server.wait_for("connect")["session"] == 1
    server.stop()


def test_a_wait_that_fails_says_what_was_awaited_and_what_came():
    server = Guessd()
    with pytest.raises(TimeoutError, match=r"no new 'bet' event within 0.1 s(.|\n)*nothing"):
        server.wait_for("bet", timeout=0.1)
    with socket.create_connection(server.address) as connection:
        connection.recv(1)
    server.stop()
    assert server.wait_for("disconnect", timeout=0)
    for _ in range(2):
        with pytest.raises(TimeoutError, match=r'before it stopped(.|\n)*"connect"'):
            server.wait_for("connect")


def test_a_bad_flag_is_explained_and_leaves_nothing_open():
    open_files = os.listdir("/dev/fd")
    with pytest.raises(RuntimeError, match="--no-such-flag") as _kept_alive:
        Guessd("--no-such-flag")
    assert os.listdir("/dev/fd") == open_files


def test_the_server_stops_if_pytest_is_killed():
    start = "import runpy, sys; server = runpy.run_path(sys.argv[1])['Guessd']()"
    script = f"{start}; print(server.address[1]); input()"
    command = [sys.executable, "-u", "-c", script, FIXTURE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as test_run:
        port = int(test_run.stdout.readline())
        with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
            connection.recv(1)
            test_run.kill()
            with connection.makefile() as lines:
                assert "Goodbye [shutdown]" in lines.read()
