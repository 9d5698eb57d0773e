"""Reads a challenge as the game master writes it."""

import json
import unicodedata
from collections.abc import Iterable, Mapping

from webgame.groups import limits
from webgame.groups.effect_notation import STOCK_GEAR, KnownGear, read_effects
from webgame.groups.errors import Refused
from webgame.groups.model import (
    Challenge,
    ChallengeOutcome,
    ChallengePlan,
    TurnOrder,
    write_outcomes,
)
from webgame.groups.names import read_title
from webgame.groups.party import read_fight
from webgame.groups.transactions import MemberTransaction
from webgame.play.sheet import Sheet
from webgame.rules.errors import Unreadable, in_field, quoted
from webgame.rules.game import Game
from webgame.rules.options import Plain


def read_terms(game: Game, given: Mapping[str, object]) -> dict[str, Plain]:
    """The options that the game master sets. Each member's sheet supplies the rest."""
    own = Sheet.declared()
    options = game.options.read({name: value for name, value in given.items() if name not in own})
    options.check_playable()
    return {name: value for name, value in options.plain.items() if name not in own}


def outcome_keys(game: Game) -> list[str]:
    return ["win", "lose", *game.degrees]


def read_plan(
    title: str,
    game: Game,
    given: Mapping[str, object],
    *,
    to: Iterable[str] = (),
    same_dice: bool = False,
    story: str = "",
    outcomes: Mapping[str, tuple[str, str]] = {},
    secret: bool = False,
    turns: str = TurnOrder.NONE,
    order: Iterable[str] = (),
    known: KnownGear = STOCK_GEAR,
) -> ChallengePlan:
    """Checks a plan. `outcomes` holds the text and the effects that were typed under each key."""
    terms = read_terms(game, given)
    if turns and not (game.party and turns in list(TurnOrder)):
        raise Unreadable(f"{game.name} cannot be played as {quoted(turns)}.", field="turns")
    if turns and same_dice:
        raise Refused(
            "Everyone watches a party fight, so it cannot be on the same dice.", field="turns"
        )
    read = {key: _read_outcome(key, *typed, known) for key, typed in outcomes.items()}
    read = {key: one for key, one in read.items() if one.text or one.effects.plain}
    if read and game.free_roller and game.free_roller.options.items() <= terms.items():
        raise Refused(
            "A free roll is neither won nor lost, so it can have no rewards or costs.",
            field=f"effects-{next(iter(read))}",
        )
    return ChallengePlan(
        title=read_title(title),
        game_id=game.id,
        options_json=json.dumps(terms, ensure_ascii=False),
        to=tuple(dict.fromkeys(to)),
        same_dice=same_dice,
        story=_read_story(story, "story"),
        outcomes_json=write_outcomes(read),
        secret=secret,
        turns=turns,
        order=tuple(order),
    )


def plan_like(tx: MemberTransaction, challenge: Challenge) -> ChallengePlan:
    """The plan of a challenge that was sent, for the same members."""
    sent_to = tuple(dict.fromkeys(turn.member_id for turn in read_fight(tx, challenge).turns))
    return ChallengePlan(
        title=challenge.title,
        game_id=challenge.game_id,
        options_json=challenge.options_json,
        to=() if set(sent_to) == {player.id for player in tx.players()} else sent_to,
        same_dice=challenge.same_dice,
        story=challenge.story,
        outcomes_json=challenge.outcomes_json,
        secret=challenge.secret,
        turns=challenge.turns,
        order=sent_to if challenge.turns else (),
    )


def _read_outcome(key: str, text: str, effects: str, known: KnownGear) -> ChallengeOutcome:
    story = _read_story(text, f"text-{key}")
    with in_field(f"effects-{key}"):
        return ChallengeOutcome(story, read_effects(effects, known))


def _read_story(typed: str, field: str) -> str:
    text = "\n".join(" ".join(line.split()) for line in typed.strip().splitlines())
    if len(text) > limits.STORY_CHARACTERS:
        raise Unreadable(
            f"That is {len(text):,} characters, and the limit is {limits.STORY_CHARACTERS:,}.",
            field=field,
        )
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in text.replace("\n", "")):
        raise Unreadable("That holds a character that cannot be shown.", field=field)
    return text
