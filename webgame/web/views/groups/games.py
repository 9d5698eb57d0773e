"""Playing a daily round, a challenge or the free roller, and watching someone else's."""

from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, dashboard, reviews
from webgame.groups.attempts import LoadedAttempt, UnplayableChallenge
from webgame.groups.comparison import side_by_side
from webgame.groups.errors import Refused
from webgame.groups.model import Attempt, LogLine
from webgame.groups.transactions import MemberTransaction
from webgame.web.context import solvers
from webgame.web.panel import Panel
from webgame.web.views.groups.context import (
    GroupPage,
    all_groups,
    blueprint,
    credentials,
    group_url,
    reading,
    writing,
)


@blueprint.get("/<group_id>/games/<attempt_id>")
def show(group_id: str, attempt_id: str) -> BaseResponse:
    return BaseResponse(_page(attempt_id), mimetype="text/html")


@blueprint.post("/<group_id>/games/<attempt_id>")
def move(group_id: str, attempt_id: str) -> BaseResponse:
    """The reply is sent only after the commit, so a move that was shown is never lost."""
    with writing() as tx:
        loaded = attempts.take(tx, attempt_id)
        panel = _panel(tx, loaded)
        if panel.act():
            try:
                kept = attempts.keep(tx, loaded, panel.progress)
            except Refused as error:
                panel = _panel(tx, loaded)
                panel.notice, panel.status = str(error), 409
            else:
                panel.extra["loaded"] = kept
                panel.watching = _is_frozen(kept)
    if loaded.attempt.day and panel.just_finished:
        reviews.settle(all_groups(), credentials(), solvers())
    elif loaded.attempt.day and not loaded.attempt.record:
        solvers().prepare(panel.record.game, panel.record.options)  # For the review, in good time.
    return panel.reply(lambda: _page(attempt_id, panel))


def _page(attempt_id: str, panel: Panel | None = None) -> str:
    with reading() as tx:
        page = GroupPage(tx, _position(tx, attempt_id))
        loaded: LoadedAttempt | UnplayableChallenge
        try:
            loaded = attempts.look(tx, attempt_id)
            panel = panel or _panel(tx, loaded)
        except (
            UnplayableChallenge
        ) as unplayable:  # The page stays, to show the game once the sheet allows it.
            loaded, panel = unplayable, None
        attempt, rivals = loaded.attempt, dashboard.rivals(tx, loaded.attempt)
        lines = tx.store.latest(LogLine, tx.group.id, dashboard.RECENT_LINES)
        log = dashboard.log(tx.store.members(tx.group.id), lines) if attempt.is_free else []

    mine = attempt.member_id == page.me.id
    compared = not (mine or attempt.is_free)
    own = [e.attempt for e in rivals if e.member.id == page.me.id and e.attempt.over]
    records = [attempt.progress.record for attempt in own[-1:]]
    return page.render(
        "game",
        panel=panel,
        loaded=loaded,
        mine=mine,
        rivals=rivals,
        log=log,
        turns=side_by_side(panel.record, *records) if panel and compared else [],
    ).get_data(as_text=True)


def _position(tx: MemberTransaction, attempt_id: str) -> str:
    """A move is no news to the whole table, but it is to those who watch."""
    attempt = tx.store.get(Attempt, attempt_id)
    return str(attempt.revision) if attempt and attempt.member_id != tx.me.id else ""


def _panel(tx: MemberTransaction, loaded: LoadedAttempt) -> Panel:
    attempt, mine = loaded.attempt, loaded.player.id == tx.me.id
    title = loaded.challenge.title if loaded.challenge else ""
    return Panel(
        loaded.progress,
        loaded.policy,
        group_url(attempt.group_id, f"/games/{attempt.id}"),
        host="groups/host.html",
        extra={"loaded": loaded, "mine": mine, "table": group_url(attempt.group_id)},
        title=title if mine else f"{loaded.player.nickname}: {title or attempt.game.name}",
        watching=not mine or _is_frozen(loaded),
        notice=loaded.obstacle if mine and not attempt.over else "",
    )


def _is_frozen(loaded: LoadedAttempt) -> bool:
    """Whether the game would offer a move that the group does not allow."""
    return not loaded.open and loaded.progress.record.status == "playing"
