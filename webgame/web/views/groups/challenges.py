"""The pages that send a challenge, with each member's odds in view, and list those sent."""

import time
from fractions import Fraction
from typing import NamedTuple

from flask import Response, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, challenges, dashboard, links
from webgame.groups.model import Challenge, Member
from webgame.groups.spoilers import hide_spoilers
from webgame.odds.errors import Busy
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.games import find_game
from webgame.rules.options import Options, Plain
from webgame.web.context import is_htmx, solvers
from webgame.web.forms import fields_as_typed, fields_of
from webgame.web.query import given_options, query_of
from webgame.web.views.groups.context import POLL, back_to, read_transaction, write_transaction
from webgame.web.views.groups.dashboard import page_cursor
from webgame.web.views.groups.page import GroupPage, PostedForm

A_PAGE = 20
ODDS_SECONDS = 1.0
"""The seconds after which a request starts on no more odds, and leaves them to the next."""

_OURS = ("send.to", "send.same", "send.ticket", POLL)


class MemberOdds(NamedTuple):
    """One member's chance at a challenge, or why there is none to show."""

    member: Member
    chance: Fraction | None = None
    note: str = ""
    pending: bool = False


def send(game_id: str) -> BaseResponse:
    typed = request.form if request.method == "POST" else request.args
    given = given_options(typed, besides=_OURS)
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                title, to, ticket = (typed.get(n, "") for n in ("title", "send.to", "send.ticket"))
                challenges.send(tx, title, game_id, given, to, "send.same" in typed, ticket)
            return back_to(".home")
    with read_transaction() as tx:
        tx.require_master()
        page, members = GroupPage(tx), tx.store.members(tx.group.id)
    if page.polled:
        return page.render("page")

    game, own, member_odds = find_game(game_id), Sheet.declared(), []
    first, bad_terms = _fair_preset(game), None
    try:
        terms = challenges.read_terms(game, given or first.plain)
        member_odds = _member_odds(game, terms, members)
    except InputError as error:
        bad_terms = error
    entries = (
        fields_as_typed(game.options, given, own, bad_terms) if given else fields_of(first, own)
    )
    odds = {"member_odds": member_odds, "bad_terms": bad_terms, "entries": entries}
    if is_htmx():
        return Response(render_template("groups/odds.html", live=True, **odds))
    return page.render(
        "send",
        form.problem or bad_terms,
        game=game,
        typed=typed,
        ticket=links.new_ticket(),
        from_sheet=[option.label for name, option in own.items() if name in first.plain],
        presets=[
            (preset, query_of(preset.options, leave_out=tuple(own))) for preset in game.presets
        ],
        members=members,
        **odds,
    )


def all_challenges() -> Response:
    with read_transaction() as tx:
        page, sent = GroupPage(tx), tx.store.latest(Challenge, tx.group.id, A_PAGE, page_cursor())
        challenge_results = dashboard.challenge_results(
            tx, tx.store.members(tx.group.id), hide_spoilers(tx), sent
        )
    older = sent[-1].number if len(sent) == A_PAGE else None
    return page.render("challenges", challenge_results=challenge_results, older=older)


def challenge(challenge_id: str) -> Response:
    with read_transaction() as tx:
        page, challenge = GroupPage(tx), tx.find(Challenge, challenge_id)
        (results,) = dashboard.challenge_results(
            tx, tx.store.members(tx.group.id), hide_spoilers(tx), [challenge]
        )
    return page.render("challenge", results=results)


def retry(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.grant_retry(tx, challenge_id, request.form.get("member", ""))
    return back_to(".home", done="retry")


def withdraw(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.withdraw(tx, challenge_id)
    return back_to(".home")


def delete_challenge(challenge_id: str) -> BaseResponse:
    with write_transaction() as tx:
        challenges.delete(tx, challenge_id)
    return back_to(".all_challenges")


def _fair_preset(game: Game) -> Options:
    """The first preset that does not count on something that a new sheet lacks."""
    blank, presets = Sheet.read({}), [preset.options for preset in game.presets]
    return next((one for one in presets if blank.options_for(game, one.plain) == one), presets[0])


def _member_odds(game: Game, terms: dict[str, Plain], members: list[Member]) -> list[MemberOdds]:
    """Each member's odds, the game master's last."""
    deadline, member_odds = time.monotonic() + ODDS_SECONDS, []
    for member in sorted(members, key=lambda member: member.master):
        if time.monotonic() > deadline:
            member_odds.append(MemberOdds(member, pending=True))
            continue
        try:
            chance = solvers().chance(game, attempts.options_for(member, game, terms))
            member_odds.append(
                MemberOdds(member, chance, "Nothing to win" if chance is None else "")
            )
        except Busy:
            member_odds.append(MemberOdds(member, pending=True))
        except InputError as error:
            member_odds.append(MemberOdds(member, note=error.labelled(game.options.labels())))
    return member_odds
