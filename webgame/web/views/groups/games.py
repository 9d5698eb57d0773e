"""The page of a daily round, a challenge or the free roller, to play or to watch."""

from dataclasses import replace

from flask import url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import attempts, dashboard, standings
from webgame.groups.attempts import LoadedAttempt, TurnPassed, UnplayableChallenge
from webgame.groups.comparison import side_by_side
from webgame.groups.errors import Refused
from webgame.groups.log import read_log
from webgame.groups.model import Attempt, Challenge, Entry
from webgame.groups.party import overview_of, rules_of
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.play.actions import Notice, Transition
from webgame.web.context import solvers
from webgame.web.panel import Panel, apply_form
from webgame.web.views.groups.context import catch_up_reviews, read_transaction, write_transaction
from webgame.web.views.groups.page import GroupPage, go_to, poll_now

_RECENT_ENTRIES = 4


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
        panel = panel_of(tx, loaded, transition)
    if attempt.day and transition.finished:
        catch_up_reviews()
    elif attempt.day and not attempt.record:
        solvers().prepare(panel.record.game, panel.record.options)  # For the review, in good time.
    reply = panel.reply(lambda: game(attempt_id, panel).get_data(as_text=True))
    return poll_now(reply) if loaded.attempt.over else reply  # For the sheet beside the game.


def game(attempt_id: str, panel: Panel | None = None) -> BaseResponse:
    """The whole page. After a move it is given the panel that the move led to."""
    with read_transaction() as tx:
        page = GroupPage(tx, position=_position(tx, attempt_id))
        loaded: LoadedAttempt | UnplayableChallenge
        try:
            loaded = attempts.load_to_view(tx, attempt_id)
            panel = panel or panel_of(tx, loaded, Transition.unchanged(loaded.progress))
        except UnplayableChallenge as unplayable:
            # The page stays, to show the game once the sheet allows it.
            loaded, panel = unplayable, None
        except TurnPassed as passed:
            return go_to(url_for(".challenge", challenge_id=passed.challenge.id))
        attempt, members = loaded.attempt, tx.store.members(tx.group.id)
        results = dashboard.results_of(tx, loaded.challenge) if loaded.challenge else None
        rivals = (
            results.entries
            if results
            else standings.rivals(tx, members, hide_spoilers(tx), attempt)
        )
        log = read_log(tx, members) if attempt.is_free else []
        entries = [] if attempt.day else tx.store.entries_of(attempt.member_id, _RECENT_ENTRIES)

    mine = attempt.member_id == page.me.id
    compared = not (mine or attempt.is_free)
    own = [e.attempt for e in rivals if e.member.id == page.me.id and e.attempt.over]
    records = [attempt.progress.record for attempt in own if attempt.turn is None]
    return page.render(
        "game",
        panel=panel,
        loaded=loaded,
        mine=mine,
        results=results,
        rivals=rivals,
        log=log,
        entries=entries,
        turns=side_by_side(panel.record, *records) if panel and compared else [],
    )


def panel_of(
    tx: MemberTransaction, loaded: LoadedAttempt, transition: Transition, watching: bool = False
) -> Panel:
    """The panel of an attempt. `watching` shows even one's own as it looks to the others."""
    attempt, challenge, result = loaded.attempt, loaded.challenge, loaded.progress.record.result
    mine = loaded.player.id == tx.me.id and not watching
    title, nickname = challenge.title if challenge else "", loaded.player.nickname
    blocked = bool(loaded.obstacle) and not result
    explained = loaded.obstacle and mine and not attempt.over
    caption, outcome = "", None
    if challenge and result:
        if challenge.turns:
            challenge = tx.find(Challenge, challenge.id)  # This very move may have ended it.
            rules, outcome = rules_of(challenge), challenge.outcome_at(challenge.degree)
            caption = "" if mine else f"{nickname} {rules.describe(loaded.progress.record.state)}."
        elif result.degree:
            outcome = challenge.outcome_at(result.degree)
        else:
            caption = f"{result.headline}. This challenge was one roll, and it is in the log."
    waited = _waited(tx, attempt)
    panel = Panel(
        transition,
        loaded.policy,
        url_for(".game", attempt_id=attempt.id),
        slots="groups/slots.html",
        context={
            "loaded": loaded,
            "mine": mine,
            "challenge": challenge,
            "outcome": outcome,
            "waited": waited,
        },
        title=title if mine else f"{nickname}: {title or attempt.game.name}",
        watching=not mine or blocked,
        caption=caption,
        plays_on=attempt.is_free,
        loading_notice=Notice("blocked", loaded.obstacle) if explained else None,
    )
    return in_challenge(challenge, panel)


def in_challenge(challenge: Challenge | None, panel: Panel) -> Panel:
    """Fits a panel to a party fight, where the opponent keeps its wounds and may outlast a turn."""
    if not (challenge and challenge.turns):
        return panel
    rules = rules_of(challenge)
    left = rules.left(panel.record.state)
    context = {**panel.context, "overview": overview_of(challenge, left)}
    survived = left and panel.record.status == "won"
    return replace(panel, context=context, verdict=rules.headline if survived else "")


def _waited(tx: MemberTransaction, attempt: Attempt) -> list[Entry]:
    """The entries that were held until the end of a fight, if they are still among the latest."""
    if not (attempt.over and attempt.challenge_id and attempt.game.uses_hit_points):
        return []
    latest = reversed(tx.store.entries_of(attempt.member_id, _RECENT_ENTRIES))
    return [entry for entry in latest if entry.waited and entry.at == attempt.changed]


def _position(tx: MemberTransaction, attempt_id: str) -> str:
    """The revision of a game that is being watched: a move leaves the group's version alone."""
    attempt = tx.store.get(Attempt, attempt_id)
    return str(attempt.revision) if attempt and attempt.member_id != tx.me.id else ""
