"""The pages of challenges that have been sent, and what the game master can do about them."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, challenges, dashboard, party
from webgame.groups.model import Challenge
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.play.actions import Transition
from webgame.web.panel import Panel
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.dashboard import page_cursor
from webgame.web.views.groups.games import panel_of
from webgame.web.views.groups.page import GroupPage, confirm

A_PAGE = 20


def all_challenges() -> Response:
    with read_transaction() as tx:
        page, sent = GroupPage(tx), tx.store.latest(Challenge, tx.group.id, A_PAGE, page_cursor())
        challenge_results = dashboard.challenge_results(
            tx, tx.store.members(tx.group.id), hide_spoilers(tx), sent
        )
    older = sent[-1].number if len(sent) == A_PAGE else None
    return page.render("challenges", challenge_results=challenge_results, older=older)


def challenge(challenge_id: str) -> Response:
    """A challenge with everyone's tries. For a party fight, this is where all watch it."""
    with read_transaction() as tx:
        challenge = tx.find(Challenge, challenge_id)
        watched = tx.store.under_way(tx.group.id) if challenge.turns else []
        position = "".join(str(a.revision) for a in watched if a.challenge_id == challenge.id)
        page, results = GroupPage(tx, position=position), dashboard.results_of(tx, challenge)
        latest = {row.attempt.id for row in results.entries}
        tries, panel = tx.store.attempts_at([challenge.id]), None
        if results.fight:
            fight = party.PartyFight.of(challenge, tries, results.fight.members.values())
            panel = _watched_turn(tx, fight)
    earlier = sorted((a for a in tries if a.id not in latest), key=lambda attempt: attempt.number)
    return page.render("challenge", results=results, earlier=earlier, panel=panel)


def retry(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.grant_retry(tx, challenge_id, request.form.get("member", ""))
    return confirm("They have another try, on new dice.", ".home", done="retry")


def call_off_attempt(attempt_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenge_id = challenges.call_off_attempt(tx, attempt_id).id
        remains = tx.store.get(Challenge, challenge_id)
    return back_to(".challenge", challenge_id=challenge_id) if remains else back_to(".home")


def put_next(attempt_id: str) -> BaseResponse:
    with write_transaction() as tx:
        turn = party.put_next(tx, attempt_id)
    return confirm("They go next.", ".challenge", challenge_id=turn.challenge_id)


def withdraw(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.withdraw(tx, challenge_id)
    return back_to(".home")


def delete_challenge(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.delete(tx, challenge_id)
    return back_to(".all_challenges")


def _watched_turn(tx: MemberTransaction, fight: party.PartyFight) -> Panel | None:
    if turn := fight.latest:
        loaded = attempts.load_to_view(tx, turn.id)
        return panel_of(tx, loaded, Transition.unchanged(loaded.progress), watching=True)
    return None
