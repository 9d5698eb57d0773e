"""Compresses replies, so that the site needs no proxy to be light."""

from flask import Flask, Response, request
from flask_compress import Compress


def install(app: Flask) -> None:
    app.config.update(
        COMPRESS_ALGORITHM="gzip",
        COMPRESS_STREAMS=False,
        COMPRESS_EVALUATE_CONDITIONAL_REQUEST=False,
        COMPRESS_REGISTER=False,
    )
    compress = Compress(app)

    @app.after_request
    def compress_if_wanted(response: Response) -> Response:
        # Flask-Compress alone would take `gzip;q=0`, a refusal, for a yes.
        return compress.after_request(response) if request.accept_encodings["gzip"] else response
