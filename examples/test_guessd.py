import socket

import pytest


def play(server, lines):
    """Sends `lines`, and returns all that the server says. Your client goes here."""
    with socket.create_connection(server.address, timeout=30) as connection:
        connection.sendall(lines.encode())
        return connection.makefile().read()


def test_a_known_number(guessd):
    server = guessd("--game", "seek", "--secret", "42")
    assert "this is: correct" in play(server, "42\nno\n")


def test_what_the_server_saw(guessd):
    server = guessd()
    play(server, "hihg\n/quit\n")
    assert server.wait_for("error")["code"] == "bad-answer"


def test_a_retry_after_a_reset(guessd):
    server = guessd("--fault", "reset@0", "--fault-connections", "1")
    # `play` connects, sends and reads. Any of the three can raise the error.
    with pytest.raises(ConnectionResetError):
        play(server, "correct\nno\n")
    assert "Good game" in play(server, "correct\nno\n")


def test_a_server_that_stalls(guessd):
    server = guessd("--fault", "stall@0")
    with socket.create_connection(server.address, timeout=30) as connection:
        server.wait_for("stall")
        assert not connection.recv(4096).endswith(b"\n")


def test_a_restart(guessd, tmp_path):
    first = guessd("--data-dir", str(tmp_path))
    play(first, "/name Ada\n/quit\n")
    first.stop()

    host, port = first.address
    second = guessd("--data-dir", str(tmp_path), "--listen", f"{host}:{port}")
    assert "name-taken" in play(second, "/name Ada\n/quit\n")
