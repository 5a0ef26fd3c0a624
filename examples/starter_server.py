"""A starter server for the server lab. It greets one client, and then it stops.

It needs Python 3.9 or later. Run it with: python3 starter_server.py PORT
"""

import socket
import sys


def send(connection: socket.socket, line: str) -> None:
    """Sends one whole line, with its line end."""
    connection.sendall(f"{line}\r\n".encode())


def serve(connection: socket.socket) -> None:
    """Talks to one client."""
    send(connection, "Player is thinking of a number between 1 and 100.")
    send(connection, "Computer guesses: 50")
    send(connection, "Player responds, this is (high, low, correct):")


def main() -> None:
    port = int(sys.argv[-1])
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
    listener.bind(("127.0.0.1", port))
    listener.listen()
    connection, _address = listener.accept()
    with connection:
        serve(connection)


if __name__ == "__main__":
    main()
