"""A TCP proxy in front of a test server, which delays and loses traffic as a poor network does."""

import asyncio
import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

# A browser resends a request, unseen by the page, if a used connection closes before any header.
# So a lost exchange ends with the start of a reply whose body never comes.
_CUT_OFF = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n"


class SlowLink:
    """Open `url` in place of the server's. `round_trip_ms` can be changed at any time."""

    def __init__(self, url, round_trip_ms):
        self.round_trip_ms = round_trip_ms
        self._server = urlsplit(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        host = f"{self._server.hostname}:{self._listener.getsockname()[1]}"
        self.url = self._server._replace(netloc=host).geturl()
        self._loop = asyncio.new_event_loop()
        self._stopped = asyncio.Event()
        self._connections = set()
        self._down = False
        self._lose = None

    def lose_next_request(self):
        """The next POST never reaches the server, and fails in the browser."""
        self._lose = "request"

    def lose_next_reply(self):
        """The next POST is carried out by the server, but fails in the browser."""
        self._lose = "reply"

    def go_down(self):
        """Drops every connection, and each new one until `come_back`."""
        self._down = True
        asyncio.run_coroutine_threadsafe(self._drop_all(), self._loop).result()

    def come_back(self):
        self._down = False

    async def _serve(self):
        async with await asyncio.start_server(self._accept, sock=self._listener):
            await self._stopped.wait()
            self._down = True
            await self._drop_all()

    async def _drop_all(self):
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, from_browser, to_browser):
        if self._down:
            to_browser.close()
            return
        connection = asyncio.create_task(self._connect(from_browser, to_browser))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: to_browser.close())

    async def _connect(self, from_browser, to_browser):
        lose_reply = False

        def send_request(data):
            nonlocal lose_reply
            if data.startswith(b"POST "):
                lose, self._lose = self._lose, None
                lose_reply = lose == "reply"
                if lose == "request":
                    cut_off()
            to_server.write(data)

        def send_reply(data):
            if lose_reply:
                cut_off()
            to_browser.write(data)

        def cut_off():
            to_browser.write(_CUT_OFF)
            raise ConnectionResetError

        try:
            from_server, to_server = await asyncio.open_connection(
                self._server.hostname, self._server.port
            )
        except OSError:
            return
        try:
            async with asyncio.TaskGroup() as tasks:
                for reader, send in ((from_browser, send_request), (from_server, send_reply)):
                    under_way = asyncio.Queue()
                    tasks.create_task(self._receive(reader, under_way))
                    tasks.create_task(self._deliver(under_way, send))
        except* ConnectionResetError:
            pass
        finally:
            to_server.close()

    async def _receive(self, reader, under_way):
        """Queues each piece with the time when it is due, and then an empty one for the end."""
        with suppress(OSError):
            while data := await reader.read(65536):
                under_way.put_nowait((self._due(), data))
        under_way.put_nowait((self._due(), b""))

    async def _deliver(self, under_way, send):
        while True:
            due, data = await under_way.get()
            await asyncio.sleep(due - time.monotonic())
            if not data:
                raise ConnectionResetError
            send(data)

    def _due(self):
        return time.monotonic() + self.round_trip_ms / 2000


@contextmanager
def slow_link(url, round_trip_ms):
    """A `SlowLink` to the server at `url`, which delays each direction by half the round trip."""
    link = SlowLink(url, round_trip_ms)
    thread = threading.Thread(target=link._loop.run_until_complete, args=[link._serve()])
    thread.start()
    try:
        yield link
    finally:
        link._loop.call_soon_threadsafe(link._stopped.set)
        thread.join()
        link._loop.close()
