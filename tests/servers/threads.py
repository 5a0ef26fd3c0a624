"""A sound server with a thread for each client. bugs.rs makes its servers by editing this one."""

import socket
import sys
import threading

PROMPT = "Player responds, this is (high, low, correct):"


class Client:
    def __init__(self, connection):
        self.connection = connection
        self.unread = b""

    def send(self, line):
        self.connection.sendall((line + "\r\n").encode())

    def read_line(self):
        while b"\n" not in self.unread:
            data = self.connection.recv(4096)
            if not data:
                raise ConnectionError("the client has left")
            self.unread += data
        line, self.unread = self.unread.split(b"\n", 1)
        return line.decode(errors="replace").strip().lower()


def play_round(client):
    low, high = 1, 100
    client.send("Player is thinking of a number between 1 and 100.")
    while low <= high:
        guess = (low + high) // 2
        while True:
            client.send(f"Computer guesses: {guess}")
            client.send(PROMPT)
            answer = client.read_line()
            if answer in ("high", "h"):
                high = guess - 1
                break
            if answer in ("low", "l"):
                low = guess + 1
                break
            if answer in ("correct", "c"):
                client.send("Computer says: Good game, Dave!")
                return
            client.send("Error: say high, low or correct.")
    client.send("Computer says: That cannot be right.")


def play(client):
    while True:
        play_round(client)
        client.send("Play again?")
        if not client.read_line().startswith("y"):
            client.send("Thanks for playing!")
            return


def serve(connection):
    with connection:
        try:
            play(Client(connection))
        except OSError:
            pass


listener = socket.socket()
listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
listener.bind(("127.0.0.1", int(sys.argv[-1])))
listener.listen(5)
while True:
    connection, address = listener.accept()
    threading.Thread(target=serve, args=(connection,)).start()
