"""A part's page as its templates see it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flask import request

from webgame.adventures.format.reachability import routes_of
from webgame.adventures.story import Adventure, Choice, StoryPage
from webgame.packs.editor.controls import Control
from webgame.packs.editor.forms import PartForm, controls_in
from webgame.packs.editor.parts import DESTINATIONS, GEAR, Part, references
from webgame.packs.editor.posted import fingerprints
from webgame.packs.editor.saving import changes_in
from webgame.packs.editor.sections import FormSection
from webgame.rules.errors import InputError
from webgame.rules.gear.pasted import PastedList, read_pasted_opponents, read_pasted_weapons
from webgame.rules.record import Record
from webgame.web.urls import game_url
from webgame.web.views.adventures.cards import choice_forecast
from webgame.web.views.adventures.forecasts import Forecast
from webgame.web.views.workshop.page import EditorPage, ListedProblem, posted_edit


class CharacterOdds(NamedTuple):
    name: str
    forecast: Forecast | None = None
    """None if the challenge is not for this character."""
    lab_url: str = ""


def pasted_list(kind: str) -> PastedList[Any] | None:
    """The weapons or opponents in the posted paste box."""
    read = read_pasted_weapons if kind == "weapons" else read_pasted_opponents
    text = request.form.get("paste", "")
    return read(text) if text.strip() else None


@dataclass(frozen=True)
class PartView:
    page: EditorPage
    part: Part

    @cached_property
    def form(self) -> PartForm:
        return PartForm(self.part)

    @cached_property
    def unsaved(self) -> dict[str, list[str]]:
        """What a refused form held that the draft does not, by name."""
        changes = changes_in(self.form, posted_edit()) if self.page.error else []
        return {control.name: texts for control, texts in changes}

    @property
    def seen(self) -> str:
        return (
            posted_edit().seen
            if self.page.in_conflict
            else fingerprints(self.form.saved, self.part)
        )

    def texts(self, control: Control) -> list[str]:
        return self.unsaved.get(control.name, self.form.saved[control.name])

    @cached_property
    def problems(self) -> dict[str, list[ListedProblem]]:
        """Its problems by the name of the control at fault, which is "" for the part as a whole."""
        found = defaultdict(list)
        for listed in self.page.problems:
            if listed.part.place == self.part.place:
                control = self.form.control_at(listed.path)
                found[control.name if control else ""].append(listed)
        return dict(found)

    def needs_attention(self, section: FormSection) -> bool:
        return any(
            c.name in self.problems or c.name in self.unsaved for c in controls_in([section])
        )

    def summary(self, section: FormSection) -> str:
        """The values in a folded section, in a line."""
        filled = ((c, self.texts(c)) for c in controls_in([section]) if self.texts(c))
        return " · ".join(
            c.label if c.widget in ("prose", "flag") else f"{c.label}: {c.in_words(texts)}"
            for c, texts in filled
        )

    @property
    def preview(self) -> Adventure | None:
        return self.page.preview

    @property
    def story_page(self) -> StoryPage | None:
        """A scene or an ending as players will read it."""
        is_page = self.part.kind in ("scenes", "endings")
        return self.preview.page(self.part.id) if is_page and self.preview else None

    @property
    def is_in_story(self) -> bool:
        return bool(self.part.place) and self.part.place[0] in DESTINATIONS

    def comes_from(self) -> list[Part]:
        """The parts that lead to a scene, deck or ending."""
        top, draft, name = self.page.top, self.page.file.adventure, self.part.id
        parts = [top.holding(place[:2]) for place in references(top.values, "scenes", name)]
        routes = routes_of(draft) if draft else {}
        parts += [scene for scene in top.children("scenes") if name in routes.get(scene.id, ())]
        return list({part.place: part for part in parts}.values())

    def choice(self, part: Part) -> Choice | None:
        """A choice of the draft as it would be played."""
        scene = self.preview and self.preview.scenes.get(part.id)
        return (
            scene.choices[part.number - 1] if scene and part.number <= len(scene.choices) else None
        )

    def destinations(self, choice: Choice) -> list[str]:
        """The names of the places that a choice can lead to."""
        names = {
            id_: name for g in self.form.pickers.destinations.values() for id_, name in g.items()
        }
        onward = (outcome.go for outcome in choice.outcomes.values())
        return list(dict.fromkeys(names.get(go, "nowhere yet") for go in onward))

    def odds(self) -> list[CharacterOdds]:
        """Each character's odds in a choice's challenge, as they are at the start of the story."""
        choice = self.choice(self.part) if self.part.kind == "choices" else None
        if not (choice and choice.challenge and self.preview):
            return []
        found = []
        for name, character in self.preview.characters.items():
            sheet, row = choice.spend.on(character.sheet), CharacterOdds(character.name)
            with suppress(InputError):
                if name in (choice.needs.character or [name]):
                    options = self.preview.options_for(choice.challenge, sheet)
                    start = Record.begin(choice.challenge.game, options)
                    forecast = choice_forecast(choice, start, sheet, wait="odds" in request.args)
                    row = CharacterOdds(
                        row.name, forecast, game_url("lab.game", start.game, options)
                    )
            found.append(row)
        return found

    def reading(self, name: str) -> str:
        """A row of weapons or opponents in plain words."""
        draft = self.page.file.adventure
        entry = draft and (draft.weapons if self.part.kind == GEAR[0] else draft.opponents).get(
            name
        )
        return entry.in_words if entry else ""

    @cached_property
    def pasted(self) -> PastedList[Any] | InputError | None:
        try:
            return pasted_list(self.part.kind)
        except InputError as error:
            return error
