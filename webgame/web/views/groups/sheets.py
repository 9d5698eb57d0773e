"""The pages that show and change character sheets."""

from flask import Response, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import links, sheets
from webgame.groups.characters import READY_MADE
from webgame.groups.effect_notation import KnownGear, read_effects, reading_of, write_effects
from webgame.groups.entries import fighting
from webgame.groups.errors import Missing
from webgame.groups.model import Cause, Entry, EntryState, Member
from webgame.groups.names import read_title
from webgame.packs.contents import contents_of
from webgame.play.effects import SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError, Unreadable, quoted
from webgame.rules.game import Setup
from webgame.rules.options import Number
from webgame.web.context import is_htmx
from webgame.web.forms import fields_as_typed
from webgame.web.packs_in_use import published_pack, start_using
from webgame.web.query import given_options
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.dashboard import page_cursor
from webgame.web.views.groups.gear import gear_to_read, gift_suggestions
from webgame.web.views.groups.page import GroupPage, PostedForm, confirm

ENTRIES_A_PAGE = 100
PARTY = "party"
"""The value of a button that deals to all the players."""

_AMOUNT = Number(label="Hit points", help="", default=1, low=1, high=Sheet.most("hp"))


def all_members(problem: InputError | None = None) -> Response:
    with read_transaction() as tx:
        page, members = GroupPage(tx, url_for(".all_members")), tx.store.members(tx.group.id)
        held, in_fight = tx.store.held_entries(tx.group.id), fighting(tx)
    saved = next((member for member in members if member.id == request.args.get("member")), None)
    return page.render(
        "members",
        problem,
        members=members,
        held=held,
        in_fight=in_fight,
        saved=saved,
        gifts=gift_suggestions,
    )


def sheet(member_id: str) -> BaseResponse:
    """The form for a whole sheet. `?from=` fills in a ready-made character, or a `pack`'s."""
    typed = given_options(request.form, besides=("shown", "ticket"))
    shown, ticket = (request.form.get(name, "") for name in ("shown", "ticket"))
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                sheets.edit(tx, member_id, shown, typed, ticket)
            return back_to(".all_members", done="saved", member=member_id)
    with read_transaction() as tx:
        page, member = GroupPage(tx), tx.find(Member, member_id)
        sheets.require_may_change(tx, member)
        in_fight = member.id in fighting(tx)
    chosen = _ready_made(request.args.get("pack", "")).get(request.args.get("from", ""))
    start = chosen.options if chosen else member.sheet
    assert isinstance(start, Sheet)
    return page.render(
        "member",
        form.problem,
        member=member,
        in_fight=in_fight,
        ready_made=READY_MADE,
        chosen=chosen,
        shown=shown or member.sheet_json,
        ticket=ticket or links.new_ticket(),
        entries=fields_as_typed(Sheet, typed if form.posted else _texts(start), error=form.problem),
    )


def choose_character() -> BaseResponse:
    """The link that a game master sends: it has a member use a pack, and opens their own sheet."""
    with read_transaction() as tx:
        pack_id, member_id = request.args.get("pack", ""), tx.me.id
    if pack_id and not published_pack(pack_id):
        raise Missing("That pack is not published at present. Ask your game master.")
    response = back_to(".sheet", member_id=member_id, **{"from": ""})
    if pack_id:
        start_using(response, pack_id)
    return response


def history(member_id: str) -> Response:
    with read_transaction() as tx:
        page, member = GroupPage(tx), tx.find(Member, member_id)
        entries = tx.store.entries_of(member.id, ENTRIES_A_PAGE, page_cursor())
    older = entries[-1].number if len(entries) == ENTRIES_A_PAGE else None
    return page.render("history", member=member, entries=entries, older=older)


def deal() -> BaseResponse:
    """Deals damage, healing or a gift. The button's name says which, and its value to whom."""
    known = gear_to_read()
    with PostedForm() as form:
        with write_transaction() as tx:
            tx.require_master()
            cause, effects = _dealt(known)
            whom, why = request.form[cause], request.form.get("why", "").strip()
            why = why and read_title(why)
            made = sheets.deal(tx, None if whom == PARTY else whom, cause, effects, why)
            name = "The party" if whom == PARTY else tx.find(Member, whom).nickname
        said = _in_words(name, effects if whom == PARTY else made[0].shown, made)
        kept = {name: request.form.get(name) for name in ("amount", "things")}
        return confirm(said, ".all_members", undo=made[0], done="dealt", **kept)
    assert form.problem
    form.problem.field = ""  # It is shown above the three fields, or in an alert.
    if is_htmx():
        raise form.problem
    return all_members(form.problem)


def use_item() -> BaseResponse:
    with write_transaction() as tx:
        entry = sheets.use_item(tx, request.form.get("item", ""))
    return confirm(f"Used: {write_effects(entry.shown)}." if entry else "", ".home")


def lock() -> BaseResponse:
    with write_transaction() as tx:
        sheets.set_lock(tx, request.form.get("locked") == "yes")
    return back_to(".all_members")


def undo_entry(entry_id: str) -> BaseResponse:
    with write_transaction() as tx:
        sheets.undo_entry(tx, entry_id)
        member_id = tx.find(Entry, entry_id).member_id
    return confirm("Undone.", ".history", member_id=member_id)


def undo_line(entry_id: str) -> BaseResponse:
    with write_transaction() as tx:
        sheets.undo_line(tx, entry_id)
    return confirm("Undone.", ".log")


def reading() -> str:
    """Says gains and losses back while they are typed, from a field of any name."""
    with read_transaction() as tx:
        tx.require_master()
    try:
        effects = read_effects(next(iter(request.args.values()), ""), gear_to_read())
        lines, problem = [reading_of(effects)], ""
    except InputError as error:
        lines, problem = [], error.reason()
    return render_template("fields/reading.html", lines=lines, problem=problem)


def _ready_made(pack_id: str) -> dict[str, Setup]:
    if not pack_id:
        return {one.name: one for one in READY_MADE}
    return contents_of(pack).characters if (pack := published_pack(pack_id)) else {}


def _dealt(known: KnownGear) -> tuple[Cause, SheetEffects]:
    form = request.form
    if Cause.GIFT in form:
        if not (effects := read_effects(form.get("things", ""), known)).plain:
            raise Unreadable("Type the gift first, such as “Knife” or “Rope, .45 x3”.")
        return Cause.GIFT, effects
    try:
        amount = _AMOUNT.read([form.get("amount", "").lstrip("+-− ")])
    except InputError:
        typed = quoted(form.get("amount", ""))
        raise Unreadable(f"Type hit points from 1 to {_AMOUNT.high}, not {typed}.") from None
    if Cause.DAMAGE in form:
        return Cause.DAMAGE, SheetEffects(hp=-amount)
    return Cause.HEALING, SheetEffects(hp=amount)


def _in_words(name: str, effects: SheetEffects, made: list[Entry]) -> str:
    held = any(entry.state == EntryState.HELD for entry in made)
    return f"{name}: {write_effects(effects)}." + " Anyone in a fight gets it afterwards." * held


def _texts(sheet: Sheet) -> dict[str, list[str]]:
    """A sheet as its form holds it: in full, or some fields would be worked out anew."""
    # But an empty list stays blank where it can, so that a first gun comes with a round.
    return {
        name: [] if entries == ["none"] and sheet.changed(**{name: ""}) == sheet else entries
        for name, entries in sheet.texts.items()
    }
