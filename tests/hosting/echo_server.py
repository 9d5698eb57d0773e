"""`webgame`, with routes that show what the server gives the app, and with test settings.

WEBGAME_START names how workers are started, WEBGAME_TIMEOUT replaces the server's timeout, and
WEBGAME_FAIL is an error to raise in place of building the app.
"""

import multiprocessing
import os

from flask import request

from tests.odds import jobs
from webgame.cli import asgi, main, serve
from webgame.web.app import build_app


def with_test_routes(settings):
    if "WEBGAME_FAIL" in os.environ:
        raise RuntimeError(os.environ["WEBGAME_FAIL"])
    app = build_app(settings)

    @app.route("/echo/<path:rest>", methods=["GET", "POST"])
    def echo(rest):
        texts = {key: value for key, value in request.environ.items() if isinstance(value, str)}
        return texts | {"body": request.get_data(as_text=True), "pid": os.getpid()}

    @app.get("/large")
    def large():
        return bytes(2**23)

    @app.get("/held")
    def held():
        return app.extensions["solvers"].run(jobs.held, settings.data_dir / "gate", "done")

    return app


serve.build_app = with_test_routes
asgi.TIMEOUT = int(os.environ.pop("WEBGAME_TIMEOUT", asgi.TIMEOUT))

if __name__ == "__main__":
    multiprocessing.set_start_method(os.environ.pop("WEBGAME_START", None))
    main()
