import socket

import pytest


def play(server, lines):
    """Sends `lines`, and returns all that the server says. Your client goes here."""
    with socket.create_connection(server.address, timeout=30) as connection:
        connection.sendall(lines.encode())
        return connection.makefile().read()


def test_a_retry_after_a_reset(guessd):
    server = guessd("--fault", "reset@1", "--fault-connections", "1")
    with pytest.raises(ConnectionResetError):
        play(server, "correct\nno\n")
    assert "Good game" in play(server, "correct\nno\n")


def test_a_known_number(guessd):
    server = guessd("--game", "seek", "--secret", "42")
    assert "this is: correct" in play(server, "42\nno\n")


def test_what_the_server_saw(guessd):
    server = guessd()
    play(server, "hihg\n/quit\n")
    assert server.wait_for("error")["code"] == "bad-answer"
