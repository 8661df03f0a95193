"""The clients of overload.py: polite ones, rude ones and a health probe, all on loopback."""

import asyncio
import contextlib
import re
import socket
import struct
import time

from samples import ANALYZE, CHOOSE

HOST = "127.0.0.1"
PATIENCE_SECONDS = 120
# Older ones are not used again, since the server may close an idle connection at any moment.
FRESH_SECONDS = 0.2


def message(path, body):
    return b"POST %b HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (
        path.encode(),
        len(body),
        body,
    )


class Polite:
    """Sends over up to `most` kept connections."""

    def __init__(self, port, most):
        self.port, self.idle, self.places = port, [], asyncio.Semaphore(most)

    async def take(self):
        while self.idle:
            since, reader, writer = self.idle.pop()
            if time.monotonic() - since < FRESH_SECONDS and not reader.at_eof():
                return reader, writer
            writer.close()
        return await asyncio.open_connection(HOST, self.port)

    async def post(self, path, body):
        """The reply's status, head and body."""
        async with self.places, asyncio.timeout(PATIENCE_SECONDS):
            reader, writer = await self.take()
            writer.write(message(path, body))
            head = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
            self.idle.append((time.monotonic(), reader, writer))
        return int(head[9:12]), head, reply

    def close(self):
        for _, _, writer in self.idle:
            writer.close()


def rude_openings(random, question):
    """What a rude client sends, and whether it then stays, silent and deaf."""
    whole = message(CHOOSE, question)
    echoed = message(ANALYZE, b'{"text": "a%ba"}' % (b"\\u0001" * 16000))
    spoilt = bytearray(whole)
    for _ in range(3):
        spoilt[random.randrange(len(spoilt))] = random.randrange(256)
    return {
        "hung up while waiting": (whole, False),
        "hung up in mid-request": (whole[: random.randrange(1, len(whole))], False),
        "sent rubbish": (random.choice([random.randbytes(300), bytes(spoilt)]), False),
        "stalled in mid-request": (whole[: random.randrange(len(whole))], True),
        "read no reply": (random.choices([whole, echoed], [9, 1])[0], True),
    }


async def be_rude(port, opening, stays, resets):
    loop = asyncio.get_running_loop()
    with socket.socket() as link, contextlib.suppress(ConnectionError):
        link.setblocking(False)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
        await loop.sock_connect(link, (HOST, port))
        await loop.sock_sendall(link, opening)
        await asyncio.sleep(stays)


def probe_health(port, stop, results):
    """For a process of its own, so that the other clients do not delay it."""
    times = []
    while not stop.wait(0.05):
        start = time.monotonic()
        try:
            with socket.create_connection((HOST, port), PATIENCE_SECONDS) as link:
                link.sendall(b"GET /health HTTP/1.0\r\n\r\n")
                healthy = link.recv(4096)[9:12] == b"200"
        except OSError:
            healthy = False
        times.append(time.monotonic() - start if healthy else None)
    results.put(times)
