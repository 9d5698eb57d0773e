"""Playing a daily round, a challenge or the free roller, and watching someone else's."""

from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import play, reviews, table
from webgame.groups.comparing import side_by_side
from webgame.groups.errors import Refused
from webgame.groups.hall import Visit
from webgame.groups.model import Attempt, Line
from webgame.groups.play import Sitting, Unfit
from webgame.web.current import oracle
from webgame.web.groups.area import Page, badge, blueprint, group_url, hall, reading, writing
from webgame.web.panel import Panel


@blueprint.get("/<group_id>/games/<attempt_id>")
def show(group_id: str, attempt_id: str) -> BaseResponse:
    return BaseResponse(_page(attempt_id), mimetype="text/html")


@blueprint.post("/<group_id>/games/<attempt_id>")
def move(group_id: str, attempt_id: str) -> BaseResponse:
    """The reply is sent only after the commit, so a move that was shown is never lost."""
    with writing() as visit:
        sitting = play.take(visit, attempt_id)
        panel = _panel(visit, sitting)
        if panel.act():
            try:
                kept = play.keep(visit, sitting, panel.seat)
            except Refused as error:
                panel = _panel(visit, sitting)
                panel.notice, panel.status = str(error), 409
            else:
                panel.extra["sitting"] = kept
                panel.watching = _is_frozen(kept)
    if sitting.attempt.day and panel.just_finished:
        reviews.settle(hall(), badge(), oracle())
    elif sitting.attempt.day and not sitting.attempt.record:
        oracle().prepare(panel.record.game, panel.record.options)  # For the review, in good time.
    return panel.reply(lambda: _page(attempt_id, panel))


def _page(attempt_id: str, panel: Panel | None = None) -> str:
    with reading() as visit:
        page = Page(visit, _position(visit, attempt_id))
        sitting: Sitting | Unfit
        try:
            sitting = play.look(visit, attempt_id)
            panel = panel or _panel(visit, sitting)
        except Unfit as unfit:  # The page stays, to show the game once the sheet allows it.
            sitting, panel = unfit, None
        attempt, rivals = sitting.attempt, table.rivals(visit, sitting.attempt)
        lines = visit.store.latest(Line, visit.group.id, table.RECENT_LINES)
        log = table.log(visit.store.members(visit.group.id), lines) if attempt.is_free else []

    mine = attempt.member_id == page.me.id
    compared = not (mine or attempt.is_free)
    own = [e.attempt for e in rivals if e.member.id == page.me.id and e.attempt.over]
    records = [attempt.seat.record for attempt in own[-1:]]
    return page.render(
        "game",
        panel=panel,
        sitting=sitting,
        mine=mine,
        rivals=rivals,
        log=log,
        turns=side_by_side(panel.record, *records) if panel and compared else [],
    ).get_data(as_text=True)


def _position(visit: Visit, attempt_id: str) -> str:
    """A move is no news to the whole table, but it is to those who watch."""
    attempt = visit.store.get(Attempt, attempt_id)
    return str(attempt.revision) if attempt and attempt.member_id != visit.me.id else ""


def _panel(visit: Visit, sitting: Sitting) -> Panel:
    attempt, mine = sitting.attempt, sitting.player.id == visit.me.id
    title = sitting.challenge.title if sitting.challenge else ""
    return Panel(
        sitting.seat,
        sitting.house,
        group_url(attempt.group_id, f"/games/{attempt.id}"),
        host="groups/host.html",
        extra={"sitting": sitting, "mine": mine, "table": group_url(attempt.group_id)},
        title=title if mine else f"{sitting.player.nickname}: {title or attempt.game.name}",
        watching=not mine or _is_frozen(sitting),
        notice=sitting.obstacle if mine and not attempt.over else "",
    )


def _is_frozen(sitting: Sitting) -> bool:
    """Whether the game would offer a move that the group does not allow."""
    return not sitting.open and sitting.seat.record.status == "playing"
