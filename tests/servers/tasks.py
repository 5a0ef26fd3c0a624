"""A sound server with an asyncio task for each client. It guesses at random."""

import asyncio
import random
import sys


async def play(reader, writer):
    async def ask(*lines):
        writer.write("".join(line + "\r\n" for line in lines).encode())
        await writer.drain()
        return (await reader.readuntil(b"\n")).decode().strip().lower()

    while True:
        low, high = 1, 100
        lines = ["Player is thinking of a number between 1 and 100."]
        guess = random.randint(low, high)
        while True:
            prompt = "Player responds, this is (high, low, correct):"
            answer = await ask(*lines, f"Computer guesses: {guess}", prompt)
            lines = []
            if answer in ("correct", "c"):
                verdict = "Computer says: Good game, Dave!"
                break
            if answer in ("high", "h"):
                high = guess - 1
            elif answer in ("low", "l"):
                low = guess + 1
            else:
                lines = ["Error! I do not know that word."]
                continue
            if low > high:
                verdict = "Computer says: That cannot be right. No number is left."
                break
            guess = random.randint(low, high)
        if not (await ask(verdict, "Play again?")).startswith("y"):
            writer.write(b"Thanks for playing!\r\n")
            return


async def serve(reader, writer):
    try:
        await play(reader, writer)
    finally:
        writer.close()


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", int(sys.argv[-1]))
    await server.serve_forever()


asyncio.run(main())
