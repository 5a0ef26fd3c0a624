"""Sits the exam with sound logic and one of several ways to read: reader.py PORT CODE WAY."""

import re
import socket
import sys
import time

port, code, way = sys.argv[1:]
server = socket.create_connection(("127.0.0.1", int(port)), timeout=60)
lines = server.makefile("r")
unread = b""


def small_reads():
    global unread
    while b"\n" not in unread:
        unread += server.recv(3) or sys.exit("closed")
    line, unread = unread.split(b"\n", 1)
    return line.decode()


def until(next_line, is_end):
    reply = [next_line().strip()]
    while not is_end(reply[-1]):
        reply.append(next_line().strip())
    return "\n".join(reply)


def is_prompt(line):
    return line.endswith((":", "?"))


def is_enough(line):
    return line.startswith(("Computer guesses: ", "Player guesses:", "Play again?"))


def after_a_sleep():
    time.sleep(0.02)
    return server.recv(4096).decode()


def gather(looks_whole):
    reply = ""
    while not looks_whole(reply):
        reply += server.recv(4096).decode() or sys.exit("closed")
    return reply


def until_silence():
    reply = server.recv(65536)
    server.settimeout(0.03)
    try:
        while more := server.recv(65536):
            reply += more
    except TimeoutError:
        pass
    server.settimeout(60)
    return reply.decode()


read = {
    "file": lambda: until(lines.readline, is_prompt),
    "small-reads": lambda: until(small_reads, is_prompt),
    "eager": lambda: until(lines.readline, is_enough),
    "one-read": lambda: server.recv(4096).decode(),
    "crash": lambda: server.recv(4096).decode(),
    "newline": lambda: gather(lambda text: text.endswith("\n")),
    "colon": lambda: gather(lambda text: is_prompt(text.strip())),
    "sleep": after_a_sleep,
    "silence": until_silence,
}[way]


def ask(line):
    server.sendall(f"{line}\n".encode())
    reply = read()
    print(reply)
    return reply


read()
ask(f"/login {code}")
reply, low, high, guess, secret = ask("/exam"), 0, 0, 0, 0
while "Exam score" not in reply:
    assert way != "crash" or is_prompt(reply.strip())
    low, high = (guess + 1, high) if "is: low" in reply else (low, high)
    low, high = (low, guess - 1) if "is: high" in reply else (low, high)
    if found := re.search(r"number between (-?\d+) and (-?\d+)", reply):
        low, high = int(found[1]), int(found[2])
    if found := re.search(r"Your number is (-?\d+)", reply):
        secret = int(found[1])
    if found := re.search(r"Computer guesses: (-?\d+)", reply):
        theirs = int(found[1])
        reply = ask("high" if theirs > secret else "low" if theirs < secret else "correct")
    else:
        reply = ask(guess := (low + high) // 2)
