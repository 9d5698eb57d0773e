"""The page of a daily round, a challenge or the free roller, to play or to watch."""

from flask import url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, dashboard
from webgame.groups.attempts import LoadedAttempt, UnplayableChallenge
from webgame.groups.comparison import side_by_side
from webgame.groups.errors import Refused
from webgame.groups.model import Attempt, LogLine
from webgame.groups.transactions import MemberTransaction
from webgame.play.actions import Notice, Transition
from webgame.web.context import solvers
from webgame.web.panel import Panel, apply_form
from webgame.web.views.groups.context import catch_up_reviews, read_transaction, write_transaction
from webgame.web.views.groups.page import GroupPage


def move(attempt_id: str) -> BaseResponse:
    """Makes a move. The reply follows the commit, so a move that was shown is never lost."""
    with write_transaction() as tx:
        loaded = attempts.load_to_play(tx, attempt_id)
        attempt, transition = loaded.attempt, apply_form(loaded.progress, loaded.policy)
        if transition.changed:
            try:
                loaded = attempts.save(tx, loaded, transition.after)
            except Refused as error:
                transition = Transition.unchanged(loaded.progress, Notice("conflict", str(error)))
        panel = _panel(tx, loaded, transition)
    if attempt.day and transition.finished:
        catch_up_reviews()
    elif attempt.day and not attempt.record:
        solvers().prepare(panel.record.game, panel.record.options)  # For the review, in good time.
    return panel.reply(lambda: game(attempt_id, panel))


def game(attempt_id: str, panel: Panel | None = None) -> str:
    """The whole page. After a move it is given the panel that the move led to."""
    with read_transaction() as tx:
        page = GroupPage(tx, position=_position(tx, attempt_id))
        loaded: LoadedAttempt | UnplayableChallenge
        try:
            loaded = attempts.load_to_view(tx, attempt_id)
            panel = panel or _panel(tx, loaded, Transition.unchanged(loaded.progress))
        except UnplayableChallenge as unplayable:
            # The page stays, to show the game once the sheet allows it.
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
    """The revision of a game that is being watched: a move leaves the group's version alone."""
    attempt = tx.store.get(Attempt, attempt_id)
    return str(attempt.revision) if attempt and attempt.member_id != tx.me.id else ""


def _panel(tx: MemberTransaction, loaded: LoadedAttempt, transition: Transition) -> Panel:
    attempt, mine = loaded.attempt, loaded.player.id == tx.me.id
    title = loaded.challenge.title if loaded.challenge else ""
    blocked = bool(loaded.obstacle) and loaded.progress.record.status == "playing"
    explained = loaded.obstacle and mine and not attempt.over
    return Panel(
        transition,
        loaded.policy,
        url_for(".game", attempt_id=attempt.id),
        slots="groups/slots.html",
        context={"loaded": loaded, "mine": mine},
        title=title if mine else f"{loaded.player.nickname}: {title or attempt.game.name}",
        watching=not mine or blocked,
        loading_notice=Notice("blocked", loaded.obstacle) if explained else None,
    )
