"""The game master's pages for writing a challenge, with each member's odds in view, and drafts."""

import time
from fractions import Fraction
from typing import NamedTuple

from flask import Response, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, drafts, links, plans
from webgame.groups.model import Challenge, Draft, Member
from webgame.groups.transactions import MemberTransaction
from webgame.odds.errors import Busy
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.games import find_game
from webgame.rules.options import Options, Plain
from webgame.web.context import is_htmx, solvers
from webgame.web.forms import fields_as_typed, fields_of
from webgame.web.views.groups import challenge_form
from webgame.web.views.groups.challenge_form import EVERYONE, Typed
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.gear import gear_to_read, gift_suggestions
from webgame.web.views.groups.page import GroupPage, PostedForm, confirm

ODDS_SECONDS = 1.0
"""The seconds after which a request starts on no more odds, and leaves them to the next."""


class MemberOdds(NamedTuple):
    """One member's chance at a challenge, or why there is none to show."""

    member: Member
    chance: Fraction | None = None
    note: str = ""
    pending: bool = False


def send(game_id: str) -> BaseResponse:
    """The form for a challenge. Its buttons send it, save it, or only show it again."""
    game, asked = find_game(game_id), request.form
    with PostedForm() as form:
        if form.posted and "send.preset" not in asked and asked.get("send.do") != "odds":
            draft_id, ticket = asked.get("send.draft", ""), asked.get("send.ticket", "")
            known = gear_to_read()
            with write_transaction() as tx:
                tx.require_master()
                plan = challenge_form.read_plan(game, asked, known)
                if asked.get("send.do") == "save":
                    draft = drafts.save(tx, plan, draft_id, ticket)
                    return back_to(".all_drafts", saved=draft.id)
                drafts.send_edited(tx, plan, draft_id, ticket)
            return back_to(".home")
    with read_transaction() as tx:
        tx.require_master()
        page, players, typed = GroupPage(tx), tx.players(), _typed(tx, game)
    if page.polled:
        return page.render("page")

    own, given, member_odds = Sheet.declared(), challenge_form.game_options(typed), []
    first, bad_terms = _fair_preset(game), None
    try:
        member_odds = _member_odds(game, plans.read_terms(game, given or first.plain), players)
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
        players=players,
        gifts=gift_suggestions,
        **odds,
    )


def all_drafts() -> Response:
    with read_transaction() as tx:
        tx.require_master()
        page, listed, members = GroupPage(tx), drafts.listed(tx), tx.store.members(tx.group.id)
    return page.render("drafts", drafts=listed, members=members)


def send_draft(draft_id: str) -> BaseResponse:
    """Sends a draft, and leaves the list, where the next one's button would be under the thumb."""
    with write_transaction() as tx:
        challenge = drafts.send(tx, draft_id)
    return back_to(".challenge", challenge_id=challenge.id)


def copy_draft(draft_id: str) -> BaseResponse:
    with write_transaction() as tx:
        copy = drafts.copy(tx, draft_id)
    return confirm(f"Copied “{copy.plan.title}”.", ".all_drafts")


def move_draft(draft_id: str) -> BaseResponse:
    earlier = request.form.get("way") == "earlier"
    with write_transaction() as tx:
        drafts.move(tx, draft_id, -1 if earlier else 1)
    return confirm("Moved up." if earlier else "Moved down.", ".all_drafts")


def delete_draft(draft_id: str) -> BaseResponse:
    with write_transaction() as tx:
        drafts.delete(tx, draft_id)
    return back_to(".all_drafts")


def _typed(tx: MemberTransaction, game: Game) -> Typed:
    """What to show in the form: what was posted, or the draft or challenge that is asked for."""
    asked = request.args
    if request.method == "POST":
        return _with_preset(game, request.form)
    if draft_id := asked.get("draft"):
        typed = challenge_form.as_typed(tx.find(Draft, draft_id).plan)
        typed["send.draft"] = draft_id
        return typed
    if challenge_id := asked.get("like"):
        return challenge_form.as_typed(plans.plan_like(tx, tx.find(Challenge, challenge_id)))
    return Typed([*asked.items(multi=True), ("send.to", EVERYONE)])


def _with_preset(game: Game, typed: Typed) -> Typed:
    """Fills in the options of a preset that was tapped, and its name if no title was typed."""
    presets = {preset.name: preset for preset in game.presets}
    if not (preset := presets.get(typed.get("send.preset", ""))):
        return typed
    typed = challenge_form.with_terms(typed, plans.read_terms(game, preset.options.plain))
    if typed.get("title", "").strip() in ("", *presets):
        typed["title"] = preset.name
    return typed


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
