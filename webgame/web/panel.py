"""The game panel. Every way to play shows this one, and takes its moves through it."""

import html
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from flask import Response
from markupsafe import Markup
from werkzeug.wrappers import Response as BaseResponse

from webgame.odds.coach import Advice, best_move
from webgame.odds.errors import Busy
from webgame.odds.solver import Measure
from webgame.play.progress import MAX_TAP, ROLL, Policy, Progress
from webgame.rules.errors import IllegalMove, InputError, TryAgain, quoted
from webgame.rules.game import HINT
from webgame.rules.record import Record
from webgame.web.context import current_request, is_embedded, is_htmx, running_app, solvers
from webgame.web.markup import move_attributes
from webgame.web.middleware.cookie_check import see_other
from webgame.web.middleware.sessions import session_field
from webgame.web.views.meter import ColdMeter, Meter, meter_for

STALE = "This game had already moved on. Here is where it stands."

Action = Callable[[Progress], Progress]


@dataclass
class Panel:
    progress: Progress
    policy: Policy
    url: str
    """Where its forms post, and where its page is."""
    host: str = "panel/host.html"
    """A template with the macros `ending(p)` and `footer(p)`, for what differs by area."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Whatever those macros need."""
    title: str = ""
    coach: str = "off"
    """`on`, `meter` (with no advice) or `off`."""
    watching: bool = False
    """Shows the game with no way to move."""
    last_game: Progress | None = None
    """A finished game that Undo leads back to, until a move is made in this one."""
    warnings: Collection[str] = ()
    """Likely mistakes in settings that the player chose."""
    caption: str = ""
    """Takes the place of the prompt in a game that is only watched."""
    notice: str = ""
    status: int = 200
    typed: str = field(default="", init=False)
    embedded: bool = field(default_factory=is_embedded, init=False)
    posts: str = field(default="", init=False)
    """The attributes of each of its forms."""
    focus: str = field(default="", init=False)
    """Marks the control that should get the keyboard."""
    hidden: str = field(default="", init=False)
    """The fields that each of them carries."""
    advice: tuple[Advice, Measure] | None = field(default=None, init=False)
    correcting: bool = field(default=False, init=False)
    """Whether it asks for the latest physical roll again."""
    just_rolled: bool = field(default=False, init=False)
    before: Progress | None = field(default=None, init=False)
    """The seat before this request changed it, if it did."""

    def act(self, **actions: Action) -> bool:
        """Carries out the posted form, and says whether the seat changed and must be saved.

        A form posts a `move`, or something to `do`: one of the panel's actions or the area's.
        A stale or refused form changes nothing and leaves a notice. But a form that was sent again
        because its reply was lost only gets the panel that it led to.
        """
        form, progress = current_request().form, self.progress
        do = form.get("do", "")
        known: dict[str, Action] = {
            "undo": self._undo,
            "advise": self._advise,
            "correct": self._correct,
            "cancel": lambda progress: progress,
            **actions,
        }
        try:
            if do == "resume":  # An embed that was reloaded only asks to be shown.
                return False
            if "stamp" not in form:
                raise IllegalMove("That form was incomplete. Reload the page, and try again.")
            if form["stamp"] != progress.stamp:
                if not ("resent" in form and progress.is_one_move_after(form["stamp"])):
                    self.notice = self.notice or STALE
                return False
            if "move" in form:
                self.progress = progress.tap(form["move"], self.policy, form.get("typed", ""))
            elif do in known:
                self.progress = known[do](progress)
            else:
                raise IllegalMove(f"There is no move or action {quoted(do)} here.")
        except InputError as error:
            self.notice = error.labelled(progress.record.options.labels())
            self.typed = form.get("typed", "")[:MAX_TAP]
            self.status = 200 if isinstance(error, TryAgain) else 422
            return False
        except Busy as error:
            self.notice = str(error)
            return False
        if self.progress.revision == progress.revision:
            return False
        self.before, self.notice = progress, ""
        rolled = do == "correct" or form.get("move", "").endswith(ROLL)
        self.just_rolled = rolled and self.record.just_rolled
        if self.record.previous:
            self.last_game = None
        return True

    def reply(self, page: Callable[[], str]) -> BaseResponse:
        """The panel alone for htmx. Otherwise its page, after a redirect if that is safe."""
        if is_htmx():
            return Response(self.render(), self.status, content_type="text/html; charset=utf-8")
        if self.before and not self.embedded:
            return see_other(self.url)
        return Response(page(), self.status)

    def render(self) -> Markup:
        """Call it after the session is saved, as an embed's forms carry the session."""
        record = self.record
        url, stamp = html.escape(self.url), html.escape(self.progress.stamp)
        carried = session_field() if self.embedded else ""
        self.posts = Markup(f'method="post" action="{url}" hx-post="{url}"')
        self.hidden = Markup(f'<input type="hidden" name="stamp" value="{stamp}">{carried}')
        # With scripts off, each move loads a page, which should start where the player was.
        reloaded = self.progress.revision > 0 and not self.embedded and not is_htmx()
        self.focus = Markup(" data-focus autofocus" if reloaded else " data-focus")
        template = running_app().jinja_env.get_template(f"games/{record.game.folder}/panel.html")
        return Markup(
            template.render(
                p=self,
                game=record.game,
                state=record.state,
                options=record.options,
                result=record.result,
            )
        )

    def _undo(self, progress: Progress) -> Progress:
        if self.last_game:
            return replace(self.last_game, revision=progress.revision + 1)
        return progress.undo()

    def _correct(self, progress: Progress) -> Progress:
        """Asks for the faces first. Nothing is erased until others have been read."""
        typed, rolled = current_request().form.get("typed"), progress.correctable_roll(self.policy)
        self.correcting = rolled is not None
        if rolled and typed is None:
            self.typed = " ".join(rolled.step)
            return progress
        progress = progress.corrected(self.policy, typed or "")
        self.correcting = False
        return progress

    def _advise(self, progress: Progress) -> Progress:
        """Aims at the best move for this reply only, so that one tap plays it."""
        if self.coach != "on":
            raise IllegalMove("There is no coach in this game.")
        solver = solvers().solver(progress.record.game, progress.record.options)
        advice = best_move(solver, progress.record.state)
        self.advice = advice, solver.measure
        return replace(progress, draft=advice.move)

    @property
    def meter(self) -> Meter | ColdMeter | None:
        return None if self.coach == "off" or self.record.result else meter_for(self.record)

    @property
    def record(self) -> Record:
        return self.progress.record

    @property
    def just_finished(self) -> bool:
        """Whether this request won or lost the game. It is true once for each game."""
        if (
            not self.before or self.before.seed != self.progress.seed
        ):  # Another seed is another game.
            return False
        return self.before.record.status != self.record.status

    @property
    def can_hint(self) -> bool:
        return HINT in self.record.state.moves and self.policy.allows_hint(self.record)

    def move(self, value: str, focus: object = False, key: object = "") -> Markup:
        """The attributes of a move's button. `key` presses it from the keyboard."""
        if self.watching:
            return move_attributes(value, " disabled", "")
        return move_attributes(value, self.focus if focus and not self.correcting else "", key)
