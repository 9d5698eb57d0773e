"""The replay of a member's game, which names them and leads back to the group."""

from functools import partial

from flask import url_for

from webgame.groups import attempts
from webgame.groups.errors import Refused
from webgame.web.views.groups.context import read_transaction
from webgame.web.views.groups.games import in_challenge
from webgame.web.views.replay import render_replay


def replay(attempt_id: str) -> str:
    with read_transaction() as tx:
        loaded = attempts.load_to_view(tx, attempt_id)
    if not loaded.attempt.over:
        raise Refused("This game has not been played to its end, so it has no replay.")
    return render_replay(
        loaded.attempt.progress.record,
        url_for(".replay", attempt_id=attempt_id),
        "groups/replay.html",
        partial(in_challenge, loaded.challenge),
        group=tx.group,
        loaded=loaded,
    )
