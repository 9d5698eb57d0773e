"""What one address asks of the lab. Each part is answered, or refused, on its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

from webgame.odds.games import analysis_of
from webgame.odds.study import Changes, Chart, Listing, Study
from webgame.odds.tuning import CHANCE, Tuning, read_chance, tune
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options, Plain
from webgame.web.context import solvers
from webgame.web.forms import Field, fields_as_typed, fields_of

T = TypeVar("T")

USUAL_CHANCE = "70%"


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T | None = None
    problem: InputError | None = None

    def required(self) -> T:
        if self.problem:
            raise self.problem
        assert self.value is not None
        return self.value


def attempt(get: Callable[[], T]) -> Answer[T]:
    try:
        return Answer(get())
    except InputError as problem:
        return Answer(problem=problem)


class LabQuery:
    def __init__(self, game: Game, given: Mapping[str, list[str]], tuning: bool = False) -> None:
        self.game, self.analysis, self._given = game, analysis_of(game), given
        rest = dict(given)
        self.wanted = ""
        """The chance to tune for, as it was typed. Pressing Tune with none means the usual."""
        if self.analysis.tunable:
            self.wanted = " ".join(rest.pop(CHANCE, [])).strip() or USUAL_CHANCE * tuning
        self.goal = attempt(lambda: read_chance(self.wanted) if self.wanted else None)
        self._inputs: dict[str, Answer[Options]] = {}
        for study in self.analysis.studies:
            own = {name: rest.pop(name) for name in study.inputs.declared() if name in rest}
            self._inputs[study.id] = attempt(partial(study.inputs.read, own))
        self.options = attempt(lambda: game.options.read(rest))

    @property
    def understood(self) -> bool:
        problems = [inputs.problem for inputs in self._inputs.values()]
        return not any([self.options.problem, self.goal.problem, *problems])

    @cached_property
    def figures(self) -> Answer[dict[str, Fraction]]:
        def ask() -> dict[str, Fraction]:
            self.analysis.check_size(self.options.required())
            return solvers().run(self.analysis.figures, self.options.required())

        return attempt(ask)

    @cached_property
    def unplayable(self) -> InputError | None:
        return attempt(lambda: self.options.required().check_playable()).problem

    @cached_property
    def tuning(self) -> Answer[Tuning]:
        def ask() -> Tuning:
            tunable, figures = self.analysis.tunable, self.analysis.figures
            return solvers().run(
                tune, tunable, figures, self.options.required(), self.goal.required()
            )

        return attempt(ask) if self.wanted else Answer()

    def answer(self, study: Study) -> Answer[Chart | Listing]:
        def ask() -> Chart | Listing:
            options, inputs = self.options.required(), self._inputs[study.id].required()
            study.check_size(options, inputs)
            return solvers().run(study.answer, options, inputs)

        return attempt(ask)

    def fields(self, study: Study | None = None) -> list[Field]:
        """The form for the game's options or a study's inputs. A refusal loses nothing typed."""
        read = self._inputs[study.id] if study else self.options
        if read.value:
            return fields_of(read.value)
        kind = study.inputs if study else self.game.options
        defaults = {field.name: field.texts for field in fields_of(kind.read({}))}
        return fields_as_typed(kind, {**defaults, **self._given})

    def refused_field(self) -> str:
        """The id, on the page, of the first field at fault, or ""."""
        forms = {"set": self.options, **self._inputs}
        for key, read in forms.items():
            if read.problem and read.problem.field:
                return f"{key}-{read.problem.field}"
        return CHANCE if self.goal.problem else ""

    def url(self, study: Study | None = None, ending: str = "") -> str:
        """This page, as briefly as it can be written, or with only what one study needs."""
        query = dict(self.options.required().brief)
        for inputs in [self._inputs[study.id]] if study else self._inputs.values():
            query |= inputs.required().brief
        if self.wanted and not study:
            query[CHANCE] = self.wanted
        return self._link("odds", query, ending)

    def play_url(self, *changes: Changes) -> str:
        """Made without reading the options again, as a page may hold a thousand of these."""
        query = dict(self.options.required().brief)
        for change in changes:
            query |= change
        return self._link("play", query)

    def _link(self, area: str, query: Mapping[str, Plain], ending: str = "") -> str:
        path = f"{request.script_root}/{area}/{self.game.id}{ending}"
        return f"{path}?{urlencode(query, doseq=True, safe=':,')}" if query else path
