"""Game options, declared once and read alike from flags, queries, forms and files."""

import dataclasses
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Real
from typing import Any, ClassVar, Self

from webgame.rules.errors import BadOption, InputError, quoted, suggestion
from webgame.rules.words import folded, listed, signed

Plain = int | str | list[str]
"""An option's value as JSON and TOML hold it."""

MAX_TEXT = 2000


@dataclass(frozen=True, kw_only=True)
class Option(ABC):
    """The declaration of one option. `Options.completed` works out a default of None."""

    label: str
    help: str
    default: Plain | None
    added_later: bool = False
    """Whether records were stored before it existed. If so, they leave it out at its default."""
    widget: ClassVar[str]
    repeatable: ClassVar[bool] = False

    @abstractmethod
    def read(self, texts: list[str]) -> Any:
        """Reads a value from one or more pieces of text."""

    def write(self, value: Any) -> Plain:
        return str(value)

    @property
    def accepts(self) -> str:
        """The values that it takes, in short form for a usage line."""
        return "TEXT"

    @property
    def default_text(self) -> str:
        return ", ".join(_texts(self.default))

    def reading(self, value: Any) -> list[str]:
        """Describes a value typed in notation, in plain words."""
        return []


def _only(texts: list[str]) -> str:
    if len(set(texts)) > 1:
        raise BadOption("It takes one value, but was given several.")
    return texts[0]


@dataclass(frozen=True, kw_only=True)
class Number(Option):
    """An option that is a whole number from `low` to `high`."""

    low: int
    high: int
    widget = "number"

    @property
    def accepts(self) -> str:
        return f"{self.low}..{self.high}"

    def read(self, texts: list[str]) -> int:
        text = _only(texts)
        match = re.fullmatch(r"(?:±|\+/?-)? *([+-]?\d{1,9}|-?\d,\d{3})(?:\.0+)?", folded(text))
        number = int(match[1].replace(",", "")) if match else None
        if number is None or not self.low <= number <= self.high:
            raise BadOption(
                f"It must be a whole number from {signed(self.low)} to {self.high}, "
                f"not {quoted(text)}."
            )
        return number

    def write(self, value: int) -> int:
        return value


@dataclass(frozen=True, kw_only=True)
class OneOf(Option):
    """An option that is one of a few words."""

    choices: Mapping[str, str]
    """Each value, with its label."""
    widget = "choice"

    @property
    def accepts(self) -> str:
        return "|".join(self.choices)

    def read(self, texts: list[str]) -> str:
        text = _only(texts)
        word = folded(text)
        word = {"true": "yes", "false": "no"}.get(word, word)
        if word not in self.choices:
            raise BadOption(f"It must be {listed(self.choices, 'or')}, not {quoted(text)}.")
        return word


@dataclass(frozen=True, kw_only=True)
class Faces(Option):
    """An option that is a set of die faces, such as `3,5` or `none`."""

    faces: range
    widget = "faces"

    def read(self, texts: list[str]) -> tuple[int, ...]:
        words = set(re.findall(r"[a-z]+|[^\s,;&+]", folded(" ".join(texts)))) - {"none", "and"}
        if strays := sorted(words - {str(face) for face in self.faces}):
            raise BadOption(
                f"It takes numbers from {self.faces[0]} to {self.faces[-1]}, such as 3,5, "
                f"or none; not {quoted(strays[0])}."
            )
        return tuple(sorted(map(int, words)))

    def write(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value)) or "none"


@dataclass(frozen=True, kw_only=True)
class Notation(Option):
    """An option written in a game's own notation. `str` of its value must parse back to it."""

    parse: Callable[[str], Any]
    describe: Callable[[Any], str]
    catalogue: tuple[str, ...] = ()
    widget = "notation"

    def read(self, texts: list[str]) -> Any:
        return _parsed(self.parse, _only(texts), self.catalogue)

    def reading(self, value: Any) -> list[str]:
        return [self.describe(value)]


@dataclass(frozen=True, kw_only=True)
class Many(Option):
    """An option that is a list, given as repeats, as one entry to a line, or as `none`."""

    parse: Callable[[str], list[Any]]
    """Reads a line, which may hold several entries."""
    most: int
    describe: Callable[[Any], str] | None = None
    catalogue: tuple[str, ...] = ()
    widget = "many"
    repeatable = True

    def read(self, texts: list[str]) -> tuple[Any, ...]:
        lines = [line for text in texts for line in text.splitlines()]
        entries = [
            e
            for line in lines
            if folded(line) not in ("", "none")
            for e in _parsed(self.parse, line, self.catalogue)
        ]
        if len(entries) > self.most:
            raise BadOption(f"The limit is {self.most}, and there are {len(entries)}.")
        return tuple(entries)

    def write(self, value: tuple[Any, ...]) -> list[str]:
        return [str(entry) for entry in value] or ["none"]

    def reading(self, value: tuple[Any, ...]) -> list[str]:
        return [self.describe(entry) for entry in value] if self.describe else []


def _parsed(parse: Callable[[str], Any], text: str, catalogue: tuple[str, ...]) -> Any:
    """Parses text. A bare name from the catalogue is only suggested, as its entry may change."""
    try:
        return parse(text)
    except InputError as error:
        named = [entry for entry in catalogue if folded(entry).startswith(f"{folded(text)}:")]
        raise BadOption(f"{error} Did you mean “{named[0]}”?" if named else str(error)) from None


def declare(option: Option) -> Any:
    """Makes a field of an `Options` dataclass."""
    return dataclasses.field(metadata={"option": option})


@dataclass(frozen=True)
class Options:
    """A full, valid set of options. Subclasses are frozen dataclasses of `declare`d fields."""

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Option]:
        return {field.name: field.metadata["option"] for field in dataclasses.fields(cls)}

    @classmethod
    def labels(cls) -> dict[str, str]:
        """Each option's label on a form, for `InputError.labelled`."""
        return {name: option.label for name, option in cls.declared().items()}

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        """Reads text, numbers or lists of them. What is missing or blank takes its default."""
        declared = cls.declared()
        for name in given:
            if name not in declared:
                raise BadOption(f"Unknown option {quoted(name)}. {suggestion(name, declared)}")
        return cls(**{name: cls.read_one(name, given.get(name)) for name in declared}).completed()

    @classmethod
    def read_one(cls, name: str, given: object) -> Any:
        """Reads one option, without the checks that depend on the others."""
        option = cls.declared()[name]
        try:
            texts = _texts(given) or _texts(option.default)
            return option.read(texts) if texts else None
        except InputError as error:
            raise BadOption(error.reason(), field=name) from None

    def completed(self) -> Self:
        """Fills in the defaults, and checks the limits, that depend on other options."""
        return self

    def check_playable(self) -> None:
        """Refuses options whose odds can be computed but which cannot be played."""

    @property
    def warnings(self) -> Mapping[str, str]:
        """A warning, by option name, for each value that is valid but probably a mistake."""
        return {}

    @property
    def why_unwinnable(self) -> str:
        """Why no dice could win a game that can be played, or "" if some could."""
        return ""

    def degrees_ruled_out(self, hints: int) -> Collection[str]:
        """The game's degrees that cannot happen with these options and so many hints."""
        return ()

    @property
    def worst_wound(self) -> int:
        """The most hit points that a win can cost."""
        return 0

    @property
    def at_risk(self) -> Mapping[str, str]:
        """What playing may take from the character besides hit points and ammo, by its cause."""
        return {}

    @classmethod
    def range_of(cls, name: str) -> range:
        option = cls.declared()[name]
        assert isinstance(option, Number)
        return range(option.low, option.high + 1)

    @classmethod
    def most(cls, name: str) -> int:
        """The highest value of a number, or the greatest length of a list."""
        option = cls.declared()[name]
        return option.most if isinstance(option, Many) else cls.range_of(name)[-1]

    @cached_property
    def plain(self) -> Mapping[str, Plain]:
        return {name: o.write(getattr(self, name)) for name, o in self.declared().items()}

    @property
    def texts(self) -> dict[str, list[str]]:
        """Every option as a list of texts, as a query or a form holds it."""
        return {name: _texts(value) for name, value in self.plain.items()}

    @cached_property
    def brief(self) -> Mapping[str, Plain]:
        """The options that differ from their defaults, for short links."""
        kept = dict(self.plain)
        for name in self.plain:
            without = {key: value for key, value in kept.items() if key != name}
            try:
                if self.read(without) == self:
                    kept = without
            except BadOption:
                continue
        return kept

    def changed(self, **changes: object) -> Self:
        return self.read({**self.plain, **changes})


def _texts(given: object) -> list[str]:
    """The non-blank texts in a value. An empty list means `none`."""
    if not isinstance(given, list | tuple | set | frozenset):
        given = [] if given is None else [given]
    elif not given:
        return ["none"]
    if any(not isinstance(item, str | Real) for item in given):
        raise BadOption("It must be text or a number, or a list of them.")
    if any(isinstance(item, int) and abs(item) > 10**18 for item in given):
        raise BadOption("That number is far too large.")
    texts = [str(item) for item in given]
    if sum(map(len, texts)) > MAX_TEXT:
        raise BadOption(f"It is too long: the limit is {MAX_TEXT} characters.")
    return [text for text in texts if text.strip()]
