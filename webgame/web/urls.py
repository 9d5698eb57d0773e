"""A record in an address. The token is its text in URL-safe base64, so it opens on any server."""

from flask import request
from itsdangerous import BadData, base64_decode, base64_encode

from webgame.rules.errors import InputError, Unreadable
from webgame.rules.record import MAX_LENGTH, Record


def record_url(area: str, record: Record) -> str:
    return f"{request.script_root}/{area}/{base64_encode(record.text).decode()}"


def record_from(token: str) -> Record:
    try:
        if len(token) > 2 * MAX_LENGTH:
            raise Unreadable("It is longer than any game.")
        return Record.read(base64_decode(token).decode())
    except (BadData, UnicodeError):
        raise Unreadable("This link is damaged. Perhaps only part of it was copied.") from None
    except InputError as error:
        raise Unreadable(f"This link does not hold a whole game. {error}") from None
