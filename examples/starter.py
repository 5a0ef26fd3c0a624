"""A starter client for guessd: it thinks of 42 and answers one classic round.

It needs Python 3.9 or later. Run it with: python3 starter.py HOST PORT [CODE]
"""

from __future__ import annotations

import socket
import sys
from typing import TextIO

SECRET = 42
TIMEOUT_SECONDS = 10


def read_reply(reader: TextIO) -> list[str]:
    """Reads up to a prompt, which is a line that ends in ':' or '?', or up to the thanks."""
    lines = []
    while (line := reader.readline()).endswith("\n"):
        lines.append(line.rstrip("\r\n"))
        print(lines[-1])
        if lines[-1].endswith((":", "?")) or lines[-1] == "Thanks for playing!":
            return lines
    raise ConnectionError("the server closed the connection before the reply was over")


def send(connection: socket.socket, reader: TextIO, line: str) -> list[str]:
    """Sends one line and returns the reply. The server waits for the newline."""
    print(">", line)
    connection.sendall(f"{line}\n".encode())
    return read_reply(reader)


def find_guess(reply: list[str]) -> int | None:
    for line in reply:
        if line.startswith("Computer guesses: "):
            return int(line.split(": ")[1])
    return None


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with socket.create_connection((sys.argv[1], int(sys.argv[2])), TIMEOUT_SECONDS) as connection:
        # Use this only to read. If you also wrote to it, it would lose what it has read ahead.
        reader = connection.makefile("r", encoding="utf-8")
        reply = read_reply(reader)
        if len(sys.argv) > 3:
            reply = send(connection, reader, "/login " + sys.argv[3])
        while (guess := find_guess(reply)) is not None:
            # "high" means that the guess is too high.
            answer = "high" if guess > SECRET else "low" if guess < SECRET else "correct"
            reply = send(connection, reader, answer)
        send(connection, reader, "no")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
