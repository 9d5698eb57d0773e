"""The form for each kind of part, and the values that it shows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from webgame.adventures.format.problems import Place
from webgame.adventures.story import BACKDROPS, PORTRAITS
from webgame.packs.editor.controls import (
    AmmoControl,
    Control,
    DestinationControl,
    FacesControl,
    FlagControl,
    NumberControl,
    PicksControl,
    ProseControl,
    SelectControl,
    TicksControl,
)
from webgame.packs.editor.document import value_at
from webgame.packs.editor.parts import DESTINATIONS, Part
from webgame.packs.editor.pickers import Pickers
from webgame.packs.editor.sections import (
    AMMO_HELP,
    FACES,
    FormSection,
    event_sections,
    game_control,
    game_named,
    named_as,
    needs_sections,
    only_if,
    option_controls,
    outcome_section,
)
from webgame.play.sheet import Sheet
from webgame.rules.game import Degree

UNLESS = "needs", "unless"
_PROSE = "Type as you would in a letter. Stars make *italic* and **bold**."
_NOWHERE = "Choose…"


class PartForm:
    """The sections and controls that edit one part."""

    def __init__(self, part: Part) -> None:
        self.part, self.pickers = part, Pickers(part.values)
        self.sections = self._kept(_SECTIONS[part.kind](part, self.pickers))
        self.controls = {control.name: control for control in controls_in(self.sections)}

    @cached_property
    def saved(self) -> dict[str, list[str]]:
        """What each control holds in the draft, by name."""
        return {name: self._shown(control) for name, control in self.controls.items()}

    def control_at(self, path: Place) -> Control | None:
        """The control for a path, or the first one inside it."""
        on_way = (c for c in self.controls.values() if c.path[: len(path)] == path[: len(c.path)])
        return next(on_way, None) if path else None

    def _shown(self, control: Control) -> list[str]:
        path, table = control.path, self.part.table
        if path == (*UNLESS, "marks") and not isinstance(value_at(table, UNLESS), dict):
            path = UNLESS  # The short way to write marks alone.
        return control.shown(value_at(table, path))

    def _kept(self, sections: Iterable[FormSection]) -> list[FormSection]:
        """Leaves out the controls that neither apply nor have a value, and emptied sections."""
        thinned = (
            replace(
                section,
                controls=[c for c in section.controls if c.applies or self._shown(c)],
                inner=self._kept(section.inner),
            )
            for section in sections
        )
        return [section for section in thinned if section.controls or section.inner]


def controls_in(sections: Iterable[FormSection]) -> Iterator[Control]:
    for section in sections:
        yield from section.controls
        yield from controls_in(section.inner)


def _pack(part: Part, pickers: Pickers) -> list[FormSection]:
    about = [
        Control(("title",), "Title"),
        Control(("author",), "Author"),
        ProseControl(("text",), "Introduction", _PROSE),
    ]
    starts = {kind: pickers.destinations[kind] for kind in ("Scenes", "Decks")}
    story = [
        SelectControl(("start",), "First scene", blank=_NOWHERE, choices=starts),
        _art(BACKDROPS, "Backdrop", f"As usual: {BACKDROPS[0]}"),
    ]
    events = event_sections(pickers, "What this roll costs or gives, in any challenge.")
    has_story = any(map(part.ids, DESTINATIONS))
    return [
        FormSection("about", "", about),
        only_if(has_story, FormSection("story", "The story", story, inner=events)),
    ]


def _gear(part: Part, pickers: Pickers) -> list[FormSection]:
    numbered = enumerate(Part(part.values).ids(part.kind), 1)
    rows = [
        Control((name,), f"{part.noun.capitalize()} {number}", variant="row")
        for number, name in numbered
    ]
    return [FormSection("rows", "", rows)]


def _character(part: Part, pickers: Pickers) -> list[FormSection]:
    option = Sheet.declared()
    about = [
        Control(("name",), "Name"),
        _art(PORTRAITS, "Portrait", f"As usual: {PORTRAITS[0]}"),
        ProseControl(("text",), "Description"),
    ]
    sheet: list[Control] = [
        NumberControl((name,), option[name].label, option[name].help, option[name].default_text)
        for name in ("hp", "max_hp", "skill", "science")
    ]
    sheet += [
        PicksControl(
            ("weapon",), "Weapons", "Add your own under Weapons.", choices=pickers.weapons
        ),
        PicksControl(("items",), "Items", "Add them under Items.", choices=pickers.items),
        AmmoControl(("ammo",), "Ammo", AMMO_HELP, "One for each weapon that needs it"),
        FacesControl(("mutations",), "Mutations", option["mutations"].help, choices=FACES),
    ]
    return [FormSection("about", "", about), FormSection("sheet", "At the start", sheet)]


def _item(part: Part, pickers: Pickers) -> list[FormSection]:
    game = game_named(value_at(part.table, ("boost", "game")))
    boost = [game_control("boost", "Game that it changes", "None")]
    boost += option_controls("boost", game, pickers, boost=True) if game else []
    use = "Leave this empty for something that is only carried, such as a key."
    return [
        FormSection("about", "", [Control(("name",), "Name"), Control(("text",), "Description")]),
        outcome_section("use", "When it is used up", pickers, help=use),
        FormSection("boost", "While it is carried", boost),
    ]


def _page(part: Part) -> list[Control]:
    return [
        Control(("title",), "Title", blank=part.name),
        _art(BACKDROPS, "Backdrop", "The same as the story’s"),
        ProseControl(("text",), "Text", _PROSE),
    ]


def _scene(part: Part, pickers: Pickers) -> list[FormSection]:
    go = SelectControl(
        ("go",),
        "Where its choices lead",
        "Unless they say otherwise.",
        _deck_of(part) or "Each says for itself",
        choices=pickers.destinations,
    )
    offer = NumberControl(("offer",), "Choices offered", "So many are picked at random.", "All")
    return [
        FormSection("about", "", _page(part)),
        FormSection("more", "For all its choices", [go, offer], folded=True),
    ]


def _ending(part: Part, pickers: Pickers) -> list[FormSection]:
    victory = FlagControl(("victory",), "It counts as a victory")
    return [FormSection("about", "", [*_page(part), victory])]


def _deck(part: Part, pickers: Pickers) -> list[FormSection]:
    controls = [
        TicksControl(("scenes",), "Scenes", choices={"": pickers.destinations["Scenes"]}),
        NumberControl(("draw",), "Scenes dealt", "How many of them a run meets.", "1"),
        DestinationControl(("go",), "Then leads to", "", _NOWHERE, choices=pickers.destinations),
    ]
    about = (
        "A deck deals scenes at random. Their choices lead back to it, unless they say otherwise."
    )
    return [FormSection("about", "", controls, about)]


def _aside(part: Part, pickers: Pickers) -> list[FormSection]:
    text = ProseControl(
        ("text",), "Text", "It follows the main text, for those who meet its terms."
    )
    return [FormSection("about", "", [text]), *needs_sections(pickers, "All of these must hold.")]


def _choice(part: Part, pickers: Pickers) -> list[FormSection]:
    game = game_named(value_at(part.table, ("challenge", "game")))
    about = [
        Control(("text",), "What the player does", blank="Such as: Pick the lock"),
        game_control("challenge", "Challenge", "None: it simply happens"),
        *(option_controls("challenge", game, pickers) if game else ()),
    ]
    go = SelectControl(
        ("go",),
        "Where its outcomes lead",
        "Unless they say otherwise.",
        "Each says for itself",
        choices=pickers.destinations,
    )
    inherited = [str(table["go"]) for table in (part.table, part.parent.table) if table.get("go")]
    usual = f"As usual: {go.in_words(inherited[:1])}" if inherited else _deck_of(part.parent)
    secret = "Otherwise the player sees them before choosing."
    more = [
        PicksControl(("spend",), "It costs", choices=pickers.items_and_ammo),
        FlagControl(("secret",), "Hide its gains and losses", secret),
        FlagControl(("always",), "Always offer it", applies=bool(part.parent.table.get("offer"))),
        go,
    ]
    needs = (
        "All of these must hold. A mark, a character or a score hides the choice from others. "
        "The rest show it with what is lacking."
    )
    events = event_sections(pickers, "It replaces what the story says for this roll.", game)
    return [
        FormSection("about", "", about),
        *_outcomes(part, pickers, usual or _NOWHERE),
        *(only_if(bool(game), section) for section in events),
        *needs_sections(pickers, needs),
        FormSection("more", "Cost, secrecy and more", more, folded=True),
    ]


def _outcomes(part: Part, pickers: Pickers, usual: str) -> Iterator[FormSection]:
    game = game_named(value_at(part.table, ("challenge", "game")))
    deadly = bool(game and game.uses_hit_points)
    wounded = "A fight can be won with targets left standing. Their damage is taken first."
    then = outcome_section("then", "What happens", pickers, leads_to=usual)
    # Choosing a game makes `then` the `win`, perhaps while it is being typed in.
    yield only_if(not game, then if game or "win" in part.table else named_as("win", then))
    win = outcome_section("win", "On a win", pickers, leads_to=usual, help=wounded * deadly)
    lose = outcome_section(
        "lose",
        "On a loss",
        pickers,
        leads_to=usual,
        text_only=deadly,
        help="To lose a fight is to die." * deadly,
    )
    yield from (only_if(bool(game), section) for section in (win, lose))
    for degree in Degree:
        words, result = game.degrees.get(degree) if game else None, "win" if degree.won else "loss"
        section = outcome_section(
            degree.value,
            f"On a {result}: {words.name if words else degree.value}",
            pickers,
            help=f"When it is: {words.meaning}. It replaces the {result}, gains and marks too."
            if words
            else "",
            folded=True,
            leads_to=f"Where a {result} does",
            text_only=deadly and not degree.won,
        )
        yield only_if(bool(words), section)


def _art(names: tuple[str, ...], label: str, blank: str) -> Control:
    return SelectControl(
        ("art",), label, "", blank, choices={"": {n: n.capitalize() for n in names}}
    )


def _deck_of(scene: Part) -> str:
    """Says that a scene leads back to its deck, if it is in just one."""

    def holds(names: Any) -> bool:
        return scene.id in (names if isinstance(names, list) else [names])

    decks = [d for d in Part(scene.values).children("decks") if holds(d.table.get("scenes"))]
    return f"Back to the deck: {decks[0].name}" if len(decks) == 1 else ""


_SECTIONS: dict[str, Callable[[Part, Pickers], list[FormSection]]] = {
    "": _pack,
    "weapons": _gear,
    "opponents": _gear,
    "characters": _character,
    "items": _item,
    "scenes": _scene,
    "endings": _ending,
    "decks": _deck,
    "choices": _choice,
    "asides": _aside,
}
