"""A stand-in for Discord on loopback. As a program, it is `webgame` posting to a stand-in.

Only code can give the app another connection. Here that code reads the port from
WEBGAME_STAND_IN, which the app itself knows nothing of.
"""

import json
import os
from collections import deque
from functools import partial
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

from webgame.cli import main, serve
from webgame.groups.discord import outbox, poster
from webgame.groups.discord.client import DiscordClient
from webgame.web import create_app
from webgame.web.app import build_app

ID, TOKEN = "123456789012345678", "Secret-Token_" + "x7" * 27
ADDRESS = f"https://discord.com/api/webhooks/{ID}/{TOKEN}"
HANG, HANG_UP = "hang", "hang up"


class Reply(NamedTuple):
    status: int
    body: dict | str = ""
    headers: dict | None = None


class Received(NamedTuple):
    path: str
    headers: dict
    message: dict


class StandIn(ThreadingHTTPServer):
    """Gives the `replies` in turn, and after them takes any message that Discord would."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.replies, self.requests = deque(), []
        self.posts = []
        """The content of each message that is in the channel."""
        self.hanging, self.released = Event(), Event()
        self.client = client_for(self.server_port)
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    @property
    def lines(self):
        return [line for post in self.posts for line in post.split("\n")]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        discord = self.server
        message = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        discord.requests.append(Received(self.path, dict(self.headers), message))
        reply = discord.replies.popleft() if discord.replies else Reply(200, {"id": "1"})
        if reply == HANG:
            discord.hanging.set()
            discord.released.wait()
            reply = Reply(200)
        if not 0 < len(message.get("content", "").encode("utf-16-le")) <= 2 * 2000:
            reply = Reply(400, {"code": 50035, "message": "Invalid Form Body"})
        if reply == HANG_UP or reply.status == 200:
            discord.posts.append(message["content"])
        if reply != HANG_UP:
            self._answer(reply)

    def do_GET(self):
        self.do_POST()

    def _answer(self, reply):
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **(reply.headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def client_for(port, timeout=120):
    return DiscordClient("", partial(HTTPConnection, "127.0.0.1", port, timeout=timeout))


def _redirected(app):
    """The app, posting to the stand-in, and with no pauses in which its workers could not race."""
    poster.INTERVAL, outbox.GAP = 0.01, -1
    app.extensions["discord"].client = client_for(int(os.environ["WEBGAME_STAND_IN"]))
    return app


def build_redirected(settings):
    return _redirected(build_app(settings))


def create_redirected():
    return _redirected(create_app())


if __name__ == "__main__":
    assert serve.build_app is build_app, "The server would post to Discord itself."
    serve.build_app = build_redirected
    main()
