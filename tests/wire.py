"""A test client whose requests go to real servers."""

from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle

from werkzeug import Client, Request, Response

from tests.groups.browsing import Device


class Wire:
    """Carries a test client's requests to each of some servers in turn."""

    def __init__(self, *servers):
        self.use(*servers)

    def use(self, *servers):
        self.ports = cycle([server.port for server in servers])

    def device(self):
        return Device(Client(self.forward))

    @Request.application
    def forward(self, request):
        with closing(HTTPConnection("127.0.0.1", next(self.ports), timeout=60)) as connection:
            path = request.full_path.removesuffix("?")
            connection.request(request.method, path, request.get_data(), dict(request.headers))
            reply = connection.getresponse()
            return Response(reply.read(), reply.status, reply.getheaders())
