"""The sections that several of the editor's forms share: outcomes, conditions and games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from webgame.adventures.format.problems import Place
from webgame.adventures.story import EVENTS
from webgame.packs.editor.controls import (
    AmmoControl,
    Control,
    DestinationControl,
    FacesControl,
    MarksControl,
    NumberControl,
    PicksControl,
    ProseControl,
    SelectControl,
    TicksControl,
)
from webgame.packs.editor.pickers import Pickers
from webgame.play.sheet import Sheet
from webgame.rules.game import Game
from webgame.rules.games import GAMES, UnknownGame, find_game
from webgame.rules.options import Number, OneOf
from webgame.rules.shared_options import MUTATIONS, OPPONENT

FACES = {"": {str(face): str(face) for face in MUTATIONS.faces}}
AMMO_HELP = "A kind and a count, such as .45 x3, shells."


@dataclass(frozen=True)
class FormSection:
    """A group of controls under a heading."""

    id: str
    title: str
    controls: Sequence[Control]
    help: str = ""
    folded: bool = False
    """Whether it starts closed, showing only a summary of its values."""
    inner: Sequence["FormSection"] = ()


def game_named(value: Any) -> Game | None:
    with suppress(UnknownGame):
        return find_game(value)
    return None


class GameControl(SelectControl):
    """The game of a challenge or a boost, which a file may give by name."""

    def shown(self, value: Any) -> list[str]:
        return [game.id] if (game := game_named(value)) else super().shown(value)


def game_control(key: str, label: str, blank: str) -> Control:
    games = {game.id: f"{game.purpose}: {game.name}" for game in GAMES.values()}
    return GameControl((key, "game"), label, blank=blank, choices={"": games})


def option_controls(key: str, game: Game, pickers: Pickers, boost: bool = False) -> list[Control]:
    """The controls for a challenge's options, or for the changes that a boost makes to them."""
    controls: list[Control] = []
    for name, option in game.options.declared().items():
        if name in Sheet.declared():
            continue
        path, label, usual = (key, name), option.label, option.default_text
        if isinstance(option, Number) and boost:
            controls.append(NumberControl(path, label, "Is added, as in 1 or −1.", "No change"))
        elif isinstance(option, Number):
            controls.append(NumberControl(path, label, option.help, usual or "Automatic"))
        elif isinstance(option, OneOf):
            blank = "No change" if boost else f"As usual: {option.choices.get(usual, usual)}"
            choices = {"": option.choices}
            controls.append(SelectControl(path, label, option.help, blank, choices=choices))
        elif option is OPPONENT and not boost:
            note = "Add your own under Opponents."
            controls.append(
                SelectControl(path, label, note, f"As usual: {usual}", choices=pickers.opponents)
            )
        elif not boost:
            controls.append(Control(path, label, option.help, usual))
    return [replace(control, variant=game.id) for control in controls]


def outcome_section(
    key: str,
    title: str,
    pickers: Pickers,
    *,
    help: str = "",
    folded: bool = False,
    leads_to: str | None = None,
    text_only: bool = False,
) -> FormSection:
    """An outcome. `leads_to` says where it goes by default, or is None if it goes nowhere."""
    own: list[Control] = [ProseControl((key, "text"), "Text")]
    if leads_to is not None:
        choices = pickers.destinations
        own.append(
            DestinationControl(
                (key, "go"), "Leads to", "", leads_to, not text_only, choices=choices
            )
        )
    effects = [replace(control, applies=not text_only) for control in _effects(key, pickers)]
    inner = FormSection(f"{key}-effects", "Gains and losses", effects, folded=True)
    return FormSection(key, title, own, help, folded, [inner])


def event_sections(pickers: Pickers, help: str, game: Game | None = None) -> list[FormSection]:
    """The outcomes of events such as a HORROR. With a game, only its own apply."""
    sections = [
        outcome_section(name, f"On rolling {name.upper()}", pickers, help=help, folded=True)
        for name in EVENTS
    ]
    return [only_if(not game or section.id in game.events, section) for section in sections]


def only_if(applies: bool, section: FormSection) -> FormSection:
    if applies:
        return section
    controls = [replace(control, applies=False) for control in section.controls]
    return replace(section, controls=controls, inner=[only_if(False, s) for s in section.inner])


def named_as(key: str, section: FormSection) -> FormSection:
    """An outcome's section, with the names and ids that it would have under another key."""
    return replace(
        section,
        id=key + "".join(section.id.partition("-")[1:]),
        controls=[replace(control, named_as=key) for control in section.controls],
        inner=[named_as(key, inner) for inner in section.inner],
    )


def needs_sections(pickers: Pickers, help: str) -> list[FormSection]:
    unless = "It is hidden from a character who has any one of these."
    return [
        FormSection("needs", "Only if", _conditions(("needs",), pickers), help, folded=True),
        FormSection(
            "unless", "Unless", _conditions(("needs", "unless"), pickers), unless, folded=True
        ),
    ]


def _effects(key: str, pickers: Pickers) -> list[Control]:
    added = "Such as 2, or −3 for a loss."
    marks = "Short words for the story to remember, such as bribed. A later choice can ask for one."
    return [
        NumberControl((key, "hp"), "Hit points", added),
        NumberControl((key, "max_hp"), "Most hit points"),
        NumberControl((key, "skill"), "Lock skill"),
        NumberControl((key, "science"), "Science skill"),
        NumberControl((key, "score"), "Score"),
        PicksControl((key, "weapon"), "Weapons gained", choices=pickers.weapons),
        PicksControl((key, "items"), "Items gained", choices=pickers.items),
        AmmoControl((key, "ammo"), "Ammo gained", AMMO_HELP),
        PicksControl((key, "drop"), "Items and ammo lost", choices=pickers.items_and_ammo),
        FacesControl((key, "mutations"), "Mutations gained", choices=FACES),
        FacesControl((key, "cure"), "Mutations cured", choices=FACES),
        MarksControl((key, "marks"), "Marks made", marks),
        ProseControl((key, "fatal"), "Text if this kills", "It is shown in place of the text."),
    ]


def _conditions(path: Place, pickers: Pickers) -> list[Control]:
    return [
        MarksControl((*path, "marks"), "Has the marks", "An outcome makes a mark."),
        TicksControl((*path, "character"), "Is one of", choices=pickers.characters),
        NumberControl((*path, "hp"), "Hit points, at least"),
        NumberControl((*path, "skill"), "Lock skill, at least"),
        NumberControl((*path, "science"), "Science skill, at least"),
        NumberControl((*path, "score"), "Score, at least"),
        PicksControl((*path, "items"), "Has the items", choices=pickers.items),
        PicksControl((*path, "weapon"), "Has one of the weapons", choices=pickers.weapons),
        AmmoControl((*path, "ammo"), "Has the ammo", AMMO_HELP),
        FacesControl((*path, "mutations"), "Has one of the mutations", choices=FACES),
    ]
