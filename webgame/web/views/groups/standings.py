"""The standings of a group's daily."""

from datetime import date, timedelta

from flask import Response, request

from webgame.groups import ranking
from webgame.groups.errors import Missing
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.standings import day as day_results
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import Unreadable, quoted
from webgame.web.views.groups.context import read_transaction
from webgame.web.views.groups.page import GroupPage, catch_up_unless_polled


def standings() -> Response:
    catch_up_unless_polled()
    with read_transaction() as tx:
        page, members = GroupPage(tx), tx.store.members(tx.group.id)
        day = day_results(tx, members, hide_spoilers(tx), _asked_day(tx))
        week = ranking.of_week(tx, members, day.date)
    first = page.group.local(page.group.created).date()
    return page.render(
        "standings",
        day=day,
        week=week,
        monday=ranking.monday_of(day.date),
        all_time=ranking.of_all_time(members),
        earlier=day.date - timedelta(days=1) if day.date > first else None,
        later=day.date + timedelta(days=1) if day.date < page.today else None,
    )


def _asked_day(tx: MemberTransaction) -> date:
    text = request.args.get("day", "").strip()
    try:
        day = date.fromisoformat(text) if text else tx.today
    except ValueError:
        raise Unreadable(f"Write it as {tx.today}, not {quoted(text)}.", field="day") from None
    if day > tx.today:
        raise Missing("That day is still to come.")
    return day
