"""The game master's page for posting to Discord. It never shows the webhook's address."""

from flask import request, url_for
from werkzeug.wrappers import Response

from webgame.groups.discord import manage
from webgame.groups.discord.address import FIELD
from webgame.groups.errors import Missing
from webgame.groups.transactions import MemberTransaction
from webgame.web.context import settings
from webgame.web.views.groups.context import back_to, read_transaction, write_transaction
from webgame.web.views.groups.page import GroupPage, PostedForm


def discord() -> Response:
    with PostedForm() as form:
        if form.posted:
            with write_transaction() as tx:
                _require_setting(tx)
                manage.connect(tx, request.form.get(FIELD, ""))
            return back_to(".discord")
    with read_transaction() as tx:
        _require_setting(tx)
        webhook = manage.current(tx)
        shown = f"{webhook.status}.{webhook.posted_at}" if webhook else ""
        page = GroupPage(tx, url_for(".discord"), shown)
    return page.render("discord", form.problem, webhook=webhook)


def disconnect_discord() -> Response:
    with write_transaction() as tx:
        _require_setting(tx)
        manage.disconnect(tx)
    return back_to(".discord")


def _require_setting(tx: MemberTransaction) -> None:
    tx.require_master()
    if not settings().discord:
        raise Missing("This server does not post to Discord. Whoever runs it can turn that on.")
