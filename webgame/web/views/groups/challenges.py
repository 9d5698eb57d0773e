"""Setting a challenge with each member's odds in view, and the list of those sent."""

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
from webgame.web.views.groups.context import (
    GroupPage,
    PostedForm,
    back_to,
    blueprint,
    reading,
    writing,
)
from webgame.web.views.groups.dashboard import before

A_PAGE = 20
PATIENCE = 1.0
"""Seconds after which a request starts on no more odds. The next one picks up from there."""

_OURS = ("send.to", "send.same", "send.ticket", "news")


class MemberOdds(NamedTuple):
    member: Member
    chance: Fraction | None = None
    note: str = ""
    pending: bool = False


@blueprint.route("/<group_id>/send/<game_id>", methods=["GET", "POST"])
def send(group_id: str, game_id: str) -> BaseResponse:
    typed = request.form if request.method == "POST" else request.args
    given = given_options(typed, besides=_OURS)
    with PostedForm() as form:
        if form.posted:
            with writing() as tx:
                title, to, ticket = (typed.get(n, "") for n in ("title", "send.to", "send.ticket"))
                challenges.send(tx, title, game_id, given, to, "send.same" in typed, ticket)
            return back_to()
    with reading() as tx:
        tx.require_master()
        page, members = GroupPage(tx), tx.store.members(group_id)
    if page.polled:
        return page.render("page")

    game, own, prospects = find_game(game_id), Sheet.declared(), []
    first, bad_terms = _fair_preset(game), None
    try:
        terms = challenges.read_terms(game, given or first.plain)
        prospects = _prospects(game, terms, members)
    except InputError as error:
        bad_terms = error
    entries = (
        fields_as_typed(game.options, given, own, bad_terms) if given else fields_of(first, own)
    )
    odds = {"prospects": prospects, "bad_terms": bad_terms, "entries": entries}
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


@blueprint.get("/<group_id>/challenges")
def history(group_id: str) -> Response:
    with reading() as tx:
        page, sent = GroupPage(tx), tx.store.latest(Challenge, group_id, A_PAGE, before())
        contests = dashboard.contests(tx, tx.store.members(group_id), hide_spoilers(tx), sent)
    older = sent[-1].number if len(sent) == A_PAGE else None
    return page.render("challenges", contests=contests, older=older)


@blueprint.get("/<group_id>/challenges/<challenge_id>")
def one(group_id: str, challenge_id: str) -> Response:
    with reading() as tx:
        page, challenge = GroupPage(tx), tx.find(Challenge, challenge_id)
        (contest,) = dashboard.contests(
            tx, tx.store.members(group_id), hide_spoilers(tx), [challenge]
        )
    return page.render("challenge", contest=contest)


@blueprint.post("/<group_id>/challenges/<challenge_id>/retry")
def retry(group_id: str, challenge_id: str) -> BaseResponse:
    with writing() as tx:
        challenges.grant_retry(tx, challenge_id, request.form.get("member", ""))
    return back_to("?done=retry")


@blueprint.post("/<group_id>/challenges/<challenge_id>/withdraw")
def withdraw(group_id: str, challenge_id: str) -> BaseResponse:
    with writing() as tx:
        challenges.withdraw(tx, challenge_id)
    return back_to()


@blueprint.post("/<group_id>/challenges/<challenge_id>/delete")
def discard(group_id: str, challenge_id: str) -> BaseResponse:
    with writing() as tx:
        challenges.delete(tx, challenge_id)
    return back_to("/challenges")


def _fair_preset(game: Game) -> Options:
    """The first that does not count on something, such as mutations, that a new sheet lacks."""
    blank, presets = Sheet.read({}), [preset.options for preset in game.presets]
    return next((one for one in presets if blank.options_for(game, one.plain) == one), presets[0])


def _prospects(game: Game, terms: dict[str, Plain], members: list[Member]) -> list[MemberOdds]:
    """The players first, and the game master last."""
    deadline, prospects = time.monotonic() + PATIENCE, []
    for member in sorted(members, key=lambda member: member.master):
        if time.monotonic() > deadline:
            prospects.append(MemberOdds(member, pending=True))
            continue
        try:
            chance = solvers().chance(game, attempts.options_for(member, game, terms))
            prospects.append(MemberOdds(member, chance, "Nothing to win" if chance is None else ""))
        except Busy:
            prospects.append(MemberOdds(member, pending=True))
        except InputError as error:
            prospects.append(MemberOdds(member, note=error.labelled(game.options.labels())))
    return prospects
