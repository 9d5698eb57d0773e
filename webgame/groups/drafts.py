"""Challenges that the game master prepares unseen, puts in order, and sends later."""

import msgspec

from webgame.groups import challenges, limits, links
from webgame.groups.errors import Refused
from webgame.groups.model import Challenge, ChallengePlan, Draft
from webgame.groups.transactions import MemberTransaction


def listed(tx: MemberTransaction) -> list[Draft]:
    tx.require_master()
    return tx.store.numbered(Draft, tx.group.id)


def id_for(tx: MemberTransaction, ticket: str) -> str:
    """The id of the draft that a form makes, however often that form is sent."""
    return links.ids_for(tx.key, ticket, f"{tx.group.id} draft")[0]


def save(tx: MemberTransaction, plan: ChallengePlan, draft_id: str = "", ticket: str = "") -> Draft:
    """Changes a draft. If there is none, or it was sent meanwhile, adds one at the end."""
    drafts, new_id = listed(tx), id_for(tx, ticket)
    challenges.check_recipients(tx, plan)
    text = msgspec.json.encode(plan).decode()
    tx.bump_version()
    if draft := next((draft for draft in drafts if draft.id in (draft_id, new_id)), None):
        return tx.store.change(draft, plan_json=text)
    return _insert(tx, drafts, len(drafts), Draft(new_id, tx.group.id, 0, text))


def copy(tx: MemberTransaction, draft_id: str) -> Draft:
    """Puts a copy of a draft just after it."""
    drafts, draft = listed(tx), tx.find(Draft, draft_id)
    twin = Draft(links.new_id(), tx.group.id, 0, draft.plan_json)
    return _insert(tx, drafts, drafts.index(draft) + 1, twin)


def move(tx: MemberTransaction, draft_id: str, steps: int) -> None:
    """Moves a draft so many places later, or earlier if `steps` is negative."""
    drafts, draft = listed(tx), tx.find(Draft, draft_id)
    place = drafts.index(draft)
    drafts.insert(max(0, place + steps), drafts.pop(place))
    _renumber(tx, drafts)


def delete(tx: MemberTransaction, draft_id: str) -> None:
    tx.require_master()
    tx.store.delete(tx.find(Draft, draft_id))
    tx.bump_version()


def send(tx: MemberTransaction, draft_id: str) -> Challenge:
    """Turns a draft into a challenge. That takes its id, so a second tap sends no second."""
    tx.require_master()
    if tx.store.get(Challenge, draft_id):
        return tx.find(Challenge, draft_id)
    draft = tx.find(Draft, draft_id)
    tx.store.delete(draft)
    return challenges.send_as(tx, draft.plan, draft.id)


def send_edited(
    tx: MemberTransaction, plan: ChallengePlan, draft_id: str, ticket: str
) -> Challenge:
    """Sends a form's plan, in place of any draft that the form was showing or has saved."""
    drafts = listed(tx)
    if draft := next((d for d in drafts if d.id in (draft_id, id_for(tx, ticket))), None):
        return send(tx, save(tx, plan, draft.id).id)
    if draft_id and tx.store.get(Challenge, draft_id):
        raise Refused("This draft has been sent already. To send it again, first save it anew.")
    return challenges.send(tx, plan, ticket)


def _insert(tx: MemberTransaction, drafts: list[Draft], place: int, draft: Draft) -> Draft:
    if len(drafts) >= limits.DRAFTS:
        raise Refused(f"A group keeps at most {limits.DRAFTS} drafts. Send or delete one first.")
    tx.store.add(draft)
    _renumber(tx, [*drafts[:place], draft, *drafts[place:]])
    return draft


def _renumber(tx: MemberTransaction, drafts: list[Draft]) -> None:
    for number, draft in enumerate(drafts, 1):
        if draft.number != number:
            tx.store.change(draft, number=number)
    tx.bump_version()
