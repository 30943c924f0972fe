"""Phones that load a page for the first time, each file over a connection that stays open."""

import asyncio
import re
from urllib.parse import urljoin

from tests.bench.load.wire import LOOPBACK

LINKS = re.compile(r"""(?:(?:href|src)="(/static/[^"]+)|from\s*"(\.[^"]+\.js))\"""")
HEADERS = (
    f"Host: {LOOPBACK}\r\nUser-Agent: Mozilla/5.0 (Linux; Android 10; K) Mobile\r\nAccept: */*\r\n"
    f"Referer: http://{LOOPBACK}/\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: en\r\n"
)


def files_of(server, page):
    found = [page]
    for path in found:
        links = (urljoin(path, "".join(each)) for each in LINKS.findall(server.get(path).text))
        found += [link for link in dict.fromkeys(links) if link not in found]
    return found


async def load(port, paths):
    """Returns the number of bytes."""
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    size = 0
    for path in paths:
        writer.write(f"GET {path} HTTP/1.1\r\n{HEADERS}\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert b" 200 " in head[:16], head
        size += len(await reader.readexactly(int(re.search(rb"Length: (\d+)", head)[1])))
    writer.close()
    return size
