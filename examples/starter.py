"""A starter client for guessd: it thinks of 42 and answers one classic round.

Run it with: python3 starter.py HOST PORT [CODE]
"""

import socket
import sys
from typing import TextIO

SECRET = 42


def read_reply(server: TextIO) -> list[str]:
    """Reads up to a prompt, which is a line that ends in ':' or '?', or up to the close."""
    lines = []
    for line in server:
        lines.append(line.rstrip("\r\n"))
        print(lines[-1])
        if lines[-1].endswith((":", "?")):
            break
    return lines


def send(server: TextIO, line: str) -> list[str]:
    """Sends one line and returns the reply. The server waits for the newline."""
    print(">", line)
    server.write(line + "\n")
    server.flush()
    return read_reply(server)


def find_guess(reply: list[str]) -> int | None:
    for line in reply:
        if line.startswith("Computer guesses: "):
            return int(line.split(": ")[1])
    return None


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with socket.create_connection((sys.argv[1], int(sys.argv[2])), timeout=30) as connection:
        server = connection.makefile("rw", encoding="utf-8")
        reply = read_reply(server)
        if len(sys.argv) > 3:
            reply = send(server, "/login " + sys.argv[3])
        while (guess := find_guess(reply)) is not None:
            # "high" means that the guess is too high.
            answer = "high" if guess > SECRET else "low" if guess < SECRET else "correct"
            reply = send(server, answer)
        send(server, "no")


if __name__ == "__main__":
    main()
