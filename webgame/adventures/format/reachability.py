"""Checks that every place can be reached, and that a run can always go on to an ending."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from webgame.adventures.effects import Needs
from webgame.adventures.format.problems import Place
from webgame.adventures.format.tables import Findings
from webgame.adventures.story import DEATH, Adventure, Choice, Scene
from webgame.rules.errors import quoted
from webgame.rules.game import Degree
from webgame.rules.words import listed

Routes = Mapping[str, set[str]]


def check_routes(adventure: Adventure, findings: Findings) -> None:
    for name, scene in adventure.scenes.items():
        _check_scene(adventure, scene, ("scenes", name), findings)
    routes = routes_of(adventure)
    if adventure.start not in routes:
        return  # That has been reported, and all else would follow from it.
    if adventure.start in adventure.endings:
        findings.report(("start",), "This is an ending. Start at a scene or a deck.")
        return

    reached = reachable_from([adventure.start], routes) | {DEATH}
    for name in routes:
        if name not in reached:
            message = f'Nothing that can be reached leads here. Add go = "{name}", or remove it.'
            in_form = "No player can get here. Make a choice lead here, or delete this."
            findings.report(_place(adventure, name), message, in_form)

    # A way on that is missing or misspelt has been reported. It might lead anywhere.
    unknown = {go for onward in routes.values() for go in onward if go not in routes}
    dead_ends = {name for name, onward in routes.items() if not onward}
    fatal = {n for n, s in adventure.scenes.items() for c in s.choices if _wins_into_death(c)}
    exits = (unknown | dead_ends) - {DEATH} | fatal
    trapped = set(routes) - leading_to(exits, adventure) - {DEATH}
    for name in sorted(trapped & reached):
        loop = reachable_from(routes[name], routes) - {DEATH}
        if (
            loop
            and name == min(loop)
            and all(name in reachable_from(routes[n], routes) for n in loop)
        ):
            names = listed([quoted(n) for n in sorted(loop)[:8]] + ["others"] * (len(loop) > 8))
            message = f"The loop through {names} has no way out. Add a choice that leaves it."
            findings.report(_place(adventure, name), message)
    if not any(ending.victory for ending in adventure.endings.values()):
        in_form = "No ending can be won. Add an ending that counts as a victory."
        findings.report(("endings",), "No ending can be won. Give one: victory = true", in_form)
    _check_decks_deal(adventure, findings)


def routes_of(adventure: Adventure) -> Routes:
    """Where each scene, deck and ending can lead next."""
    routes: dict[str, set[str]] = {name: set() for name in adventure.endings}
    for name, deck in adventure.decks.items():
        routes[name] = {*deck.scenes, deck.go}
    for name, scene in adventure.scenes.items():
        routes[name] = {
            outcome.go for choice in scene.choices for outcome in choice.outcomes.values()
        }
    return routes


def leading_to(goals: Iterable[str], adventure: Adventure) -> set[str]:
    """The goals, and the places from which one of them can be reached."""
    backwards = defaultdict(set)
    for name, onward in routes_of(adventure).items():
        for go in onward:
            backwards[go].add(name)
    return reachable_from(goals, backwards)


def reachable_from(starts: Iterable[str], routes: Routes) -> set[str]:
    found: set[str] = set()
    edge = set(starts)
    while edge:
        found |= edge
        edge = {go for name in edge for go in routes.get(name, ())} - found
    return found


def _wins_into_death(choice: Choice) -> bool:
    return any(choice.outcome_at(degree).go == DEATH for degree in Degree if degree.won)


def _place(adventure: Adventure, name: str) -> Place:
    if name in adventure.scenes:
        return "scenes", name
    return "decks" if name in adventure.decks else "endings", name


def _check_scene(adventure: Adventure, scene: Scene, place: Place, findings: Findings) -> None:
    for index, choice in enumerate(scene.choices):
        if nowhere := [key for key, outcome in choice.outcomes.items() if not outcome.go]:
            which = listed(nowhere) if choice.lose else "it"
            message = f'This is a dead end. Say where {which} should lead: go = "…"'
            in_form = "This is a dead end. Choose where it leads."
            findings.report((*place, "choices", index), message, in_form, (nowhere[0], "go"))
    stranded = [name for name in adventure.characters if not _has_sure_choice(scene, name)]
    if scene.choices and stranded:
        findings.report(
            place,
            f"This can be a dead end for {listed(map(quoted, stranded))}, as every choice needs "
            "or spends something. Add one that does not.",
        )


def _has_sure_choice(scene: Scene, character: str) -> bool:
    """Whether a choice is always open: one needs nothing, or two need a mark and its absence."""
    needs = {
        replace(choice.needs, character=())
        for choice in scene.choices
        if not choice.needs.character or character in choice.needs.character
    }
    marks = [need.marks for need in needs if len(need.marks) == 1]
    return Needs() in needs or any(
        {Needs(marks=m), Needs(unless=Needs(marks=m))} <= needs for m in marks
    )


def _check_decks_deal(adventure: Adventure, findings: Findings) -> None:
    """Checks that some scene of each deck leads back to it, as its `go` waits for its draws."""
    routes = routes_of(adventure)
    for name, deck in adventure.decks.items():
        onward = reachable_from(deck.scenes, routes)
        if deck.scenes and name not in onward and onward <= set(routes):
            message = f'None of its scenes comes back for the next draw. Give them go = "{name}".'
            in_form = (
                "None of its scenes comes back for the next draw. Make them lead to this deck."
            )
            findings.report(("decks", name), message, in_form)
