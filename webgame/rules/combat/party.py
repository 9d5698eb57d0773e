"""A party fight: each turn is a fight against the targets that are still standing."""

from dataclasses import replace
from operator import attrgetter

from webgame.rules.combat.fight import Fight, FightOptions
from webgame.rules.game import PartyRules
from webgame.rules.options import Plain
from webgame.rules.words import counted


def _left(fight: Fight) -> dict[str, Plain] | None:
    standing = replace(fight.options.opponent, targets=fight.targets)
    return {"opponent": str(standing)} if fight.targets else None


def _describe(fight: Fight) -> str:
    standing = len(fight.targets)
    struck = len(fight.options.opponent.targets) - standing
    if not standing:
        return "struck the last " + ("target" if struck == 1 else f"{struck} targets")
    slain = ", and was slain" if fight.result and fight.result.outcome == "lost" else ""
    return f"struck {struck} of {counted(struck + standing, 'target')}{slain}"


def _overview(first: FightOptions, left: FightOptions | None) -> Fight:
    return replace(Fight.start(first), targets=left.opponent.targets if left else ())


PARTY = PartyRules(_left, attrgetter("gear"), _describe, _overview, headline="Driven back")
