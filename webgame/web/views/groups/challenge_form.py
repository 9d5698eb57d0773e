"""The fields of the form for a challenge, besides the game's own options: to a plan, and back."""

import re
from collections.abc import Mapping

from werkzeug.datastructures import MultiDict

from webgame.groups import plans
from webgame.groups.effect_notation import KnownGear, write_effects
from webgame.groups.errors import Refused
from webgame.groups.model import ChallengePlan, TurnOrder
from webgame.rules.errors import Unreadable, quoted
from webgame.rules.game import Game
from webgame.rules.options import Plain
from webgame.web.query import given_options
from webgame.web.views.groups.context import POLL

Typed = MultiDict[str, str]

EVERYONE = "all"
_PLACE = "send.place."


def game_options(typed: Typed) -> dict[str, list[str]]:
    return given_options(typed, besides=(POLL, *(n for n in typed if n.startswith("send."))))


def read_plan(game: Game, typed: Typed, known: KnownGear) -> ChallengePlan:
    """Reads the form. Members who are ticked count for more than "All the players"."""
    ticked, turns = typed.getlist("send.to"), typed.get("send.turns", "")
    plan = plans.read_plan(
        typed.get("title", ""),
        game,
        game_options(typed),
        to=[member_id for member_id in ticked if member_id != EVERYONE],
        same_dice="send.same" in typed,
        story=typed.get("send.story", ""),
        outcomes={
            key: (typed.get(f"send.text.{key}", ""), typed.get(f"send.effects.{key}", ""))
            for key in plans.outcome_keys(game)
        },
        secret="send.secret" in typed,
        turns=turns,
        order=_order(typed) if turns == TurnOrder.IN_ORDER else (),
        known=known,
    )
    if not ticked:
        raise Refused("Tick whom it is for.", field="to")
    return plan


def as_typed(plan: ChallengePlan) -> Typed:
    """The form's fields for a plan."""
    typed = with_terms(Typed(), plan.terms)
    typed.setlist("send.to", plan.to or [EVERYONE])
    typed.update({"title": plan.title, "send.story": plan.story, "send.turns": plan.turns})
    for name, ticked in (("send.same", plan.same_dice), ("send.secret", plan.secret)):
        if ticked:
            typed[name] = "on"
    for key, (text, effects) in plan.outcomes.items():
        typed.update({f"send.text.{key}": text, f"send.effects.{key}": write_effects(effects)})
    typed.update({_PLACE + member: str(place) for place, member in enumerate(plan.order, 1)})
    return typed


def with_terms(typed: Typed, terms: Mapping[str, Plain]) -> Typed:
    """The same form with other options for its game."""
    kept = [(n, v) for n, v in typed.items(multi=True) if n == "title" or n.startswith("send.")]
    return Typed([*kept, *((name, str(value)) for name, value in terms.items())])


def _order(typed: Typed) -> list[str]:
    places = {}
    for name, text in typed.items():
        if name.startswith(_PLACE) and text.strip():
            if not re.fullmatch(r"\d{1,2}", text.strip()):
                raise Unreadable(f"A turn is from 1 to 99, not {quoted(text)}.", field="to")
            places[name.removeprefix(_PLACE)] = int(text)
    return sorted(places, key=places.__getitem__)
