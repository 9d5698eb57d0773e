"""Someone else's blog: a real server that serves whatever pages a test gives it."""

from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

# Under these names the two loopback servers are different sites, and not secure contexts.
LOOPBACK_NAMES = "--host-resolver-rules=MAP blog.test 127.0.0.1, MAP dice.test 127.0.0.1"

_POST = """<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">
<title>A post</title><script>
  window.heard = [];
  addEventListener("message", event => heard.push(event.data));
</script><main><h1>A post</h1>{}</main></html>"""


class Blog(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Reader)
        self.pages = []

    def publish(self, html):
        """A whole page, or else the body of a post that notes each message in `heard`."""
        self.pages.append(html if html.startswith("<!doctype") else _POST.format(html))
        return f"http://blog.test:{self.server_port}/{len(self.pages) - 1}"


class _Reader(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(self.server.pages[int(self.path[1:])].encode())

    def log_message(self, *_):
        pass


@contextmanager
def blogging():
    with Blog() as blog:
        Thread(target=blog.serve_forever, daemon=True).start()
        yield blog
        blog.shutdown()
