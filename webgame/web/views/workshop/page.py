"""What all of a pack's pages share: the pack, links to its parts, and its problems."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from flask import Response, abort, g, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.format.problems import Place, Problem
from webgame.adventures.format.reader import CheckedFile
from webgame.adventures.story import Adventure
from webgame.packs import links
from webgame.packs.editor.document import TomlDocument
from webgame.packs.editor.parts import DESTINATIONS, GEAR, WITH_IDS, Part
from webgame.packs.editor.posted import PartGone, PostedEdit
from webgame.packs.editor.saving import part_of
from webgame.packs.errors import EditConflict
from webgame.packs.model import Pack, checked
from webgame.packs.preview import preview_of
from webgame.rules.errors import InputError
from webgame.web.context import packs


class ListedProblem(NamedTuple):
    """A problem or a warning, with the part that it is in."""

    problem: Problem
    part: Part
    is_warning: bool

    @property
    def text(self) -> str:
        return self.problem.in_form or self.problem.message

    @property
    def path(self) -> Place:
        """The keys that lead from its part to the value at fault."""
        return (*self.problem.place, *self.problem.missing)[len(self.part.place) :]


@dataclass(frozen=True)
class EditorPage:
    """A pack, as the editor's templates see it."""

    pack: Pack
    error: InputError | None = None
    """Why the posted form was refused."""

    @staticmethod
    def opened() -> "EditorPage":
        pack = packs().open(g.pack_key)
        g.pack_opened = True
        return EditorPage(pack)

    @staticmethod
    def for_forms() -> "EditorPage":
        """The same, but a draft that is not TOML leads to its source, as no form can show it."""
        page = EditorPage.opened()
        if not page.file.is_toml:
            abort(redirect(url_for(".source"), 303))
        return page

    @cached_property
    def file(self) -> CheckedFile:
        return checked(self.pack.draft)

    @cached_property
    def top(self) -> Part:
        return Part(self.file.values)

    @cached_property
    def preview(self) -> Adventure | None:
        return preview_of(self.file)

    @cached_property
    def path(self) -> str:
        """The present page's address, with no query."""
        return url_for(request.endpoint or "", **(request.view_args or {}))

    @cached_property
    def problems(self) -> list[ListedProblem]:
        """The problems, and then the warnings."""
        return [
            ListedProblem(problem, self.top.holding(problem.place), is_warning)
            for is_warning, found in ((False, self.file.problems), (True, self.file.warnings))
            for problem in found
        ]

    def problems_in(self, part: Part) -> list[ListedProblem]:
        """Those of a part, and of the parts inside it."""
        size = len(part.place)
        return [each for each in self.problems if each.problem.place[:size] == part.place]

    @cached_property
    def form_id(self) -> str:
        """A random id, by which the page's own changes are told from another's."""
        return links.new_secret()

    @property
    def in_conflict(self) -> bool:
        return isinstance(self.error, EditConflict)

    @property
    def may_overwrite(self) -> bool:
        return self.in_conflict and not isinstance(self.error, PartGone)

    def url_of(self, place: Place) -> str:
        """The page of a part, or of the list that a key of the file holds."""
        match place:
            case (kind,) if kind in GEAR:
                return url_for(".gear", kind=kind)
            case (kind,):
                return url_for(".section", section="story" if kind in DESTINATIONS else kind)
            case (kind, name):
                return url_for(".part", kind=kind, name=name)
            case (kind, name, entries, int(index)):
                return url_for(".entry", kind=kind, name=name, entries=entries, number=index + 1)
        return url_for(".pack")

    def url_above(self, place: Place) -> str:
        """The page that lists a part."""
        return self.url_of(place[:2] if place[2:] else place[:1])

    def url_to_mend(self, listed: ListedProblem) -> str:
        if not self.file.is_toml:
            return url_for(".source", line=listed.problem.line)
        is_list = not listed.part.place and listed.path and listed.path[0] in WITH_IDS
        return self.url_of(listed.path[:1] if is_list else listed.part.place)

    def render(self, name: str, **context: object) -> Response:
        status = 409 if self.in_conflict else 422 if self.error else 200
        return Response(render_template(f"workshop/{name}.html", editor=self, **context), status)


def posted_edit() -> PostedEdit:
    form = request.form
    page = form.get("form", "")
    return PostedEdit(
        page if links.SECRET.fullmatch(page) else "",
        form.get("seen", ""),
        form.to_dict(flat=False),
        overwrites=form.get("do") == "overwrite",
    )


def was_done(pack: Pack) -> bool:
    """Whether this page's press of this button made the last change, and has been sent again."""
    return bool(posted_edit().form) and pack.last_form == _press()


def restructure(place: Place, label: str, change: Callable[[TomlDocument, Part], Place]) -> Place:
    """Makes a change to the draft that is about one part, and gives the place that it leads to."""
    onward = place

    def edit(pack: Pack) -> Pack:
        nonlocal onward
        if was_done(pack):
            return pack
        document = TomlDocument(pack.draft)
        onward = change(document, part_of(pack, place))
        return replace(pack.edited(document.source(), label), last_form=_press())

    packs().change(g.pack_key, edit)
    return onward


def check_revision(pack: Pack, message: str) -> None:
    """Refuses a button that acts on the whole draft, if its page had not seen all of it."""
    if request.form.get("revision") != str(pack.revision):
        raise EditConflict(message)


def go_to(url: str) -> BaseResponse:
    return redirect(url, 303)


def _press() -> str:
    return f"{posted_edit().form} {request.form.get('do', '')[:80]!r}"
