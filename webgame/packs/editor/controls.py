"""The kinds of control on the editor's forms: how each shows a value, and reads one back.

A control holds whatever was typed, right or wrong. The format's reader then finds the problems.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from webgame.adventures.format.problems import Place
from webgame.packs.editor import prose
from webgame.rules.words import folded

MAX_SHOWN = 24
"""The most entries of a list that get a drop-down each, which is more than any list may hold."""

Choices = Mapping[str, Mapping[str, str]]
"""What can be picked, in named groups: each value with its label."""


def plain_text(text: str) -> str:
    """Typed or pasted text with one kind of line break, and no control characters."""
    text = re.sub(r"\r\n|[\r\v\f\x85\u2028\u2029]", "\n", text).replace("\t", " ")
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", text))


@dataclass(frozen=True)
class Control:
    """A line of text."""

    path: Place
    """The keys that lead to its value, from the part that the form edits."""
    label: str
    help: str = ""
    blank: str = ""
    """What it means to leave it empty."""
    applies: bool = True
    """If not, it is only shown while it has a value, so that the value can be cleared."""
    variant: str = ""
    """Ends its name, if its path alone could mean something else, as in another game."""
    named_as: str = ""
    """Stands for the first key in its name, so that a value which moves keeps its control."""
    widget: ClassVar[str] = "line"
    is_typed: ClassVar[bool] = True

    @property
    def name(self) -> str:
        return ".".join(
            map(str, filter(None, (self.named_as or self.path[0], *self.path[1:], self.variant)))
        )

    def shown(self, value: Any) -> list[str]:
        """What the control holds for a value of the file."""
        return self.cleaned([", ".join(_texts(value))])

    def cleaned(self, texts: Sequence[str]) -> list[str]:
        """What was posted, in the form that `shown` gives, so that the two can be compared."""
        text = " ".join(plain_text(" ".join(texts)).split())
        return [text] if text else []

    def value(self, texts: list[str]) -> Any:
        """The value for the file, given something cleaned."""
        return texts[0]

    def spellings(self, texts: list[str]) -> tuple[list[str], ...]:
        """Something cleaned, and the same as it shows once saved: "+2" and then "2"."""
        return (texts, self.shown(self.value(texts))) if texts else (texts,)

    def in_words(self, texts: list[str]) -> str:
        return ", ".join(texts)


class ProseControl(Control):
    """Paragraphs."""

    widget = "prose"

    def shown(self, value: Any) -> list[str]:
        return self.cleaned([prose.as_typed(text) for text in _texts(value)])

    def cleaned(self, texts: Sequence[str]) -> list[str]:
        text = prose.tidied(plain_text("\n".join(texts)))
        return [text] if text else []

    def value(self, texts: list[str]) -> str:
        return prose.as_markdown(texts[0])


class NumberControl(Control):
    widget = "number"

    def value(self, texts: list[str]) -> int | str:
        whole = re.fullmatch(r"±? *([+-]?) *([0-9]{1,9}|[0-9],[0-9]{3})", folded(texts[0]))
        return int(whole[1] + whole[2].replace(",", "")) if whole else texts[0]


class AmmoControl(Control):
    def shown(self, value: Any) -> list[str]:
        return ["none"] if value == [] else super().shown(value)


class MarksControl(Control):
    """Marks with commas between them. In each, spaces become hyphens and punctuation goes."""

    widget = "marks"

    def value(self, texts: list[str]) -> Any:
        marks = re.split("[,;，、]", re.sub("['’\"“”.!?]", "", texts[0]))
        return _one_or_list(["-".join(mark.split()) for mark in marks if mark.strip()])


class FlagControl(Control):
    widget = "flag"
    is_typed = False

    def shown(self, value: Any) -> list[str]:
        return [] if value in (None, False) else ["yes"]

    def value(self, texts: list[str]) -> bool:
        return True


@dataclass(frozen=True)
class SelectControl(Control):
    """One of some choices."""

    choices: Choices = field(default_factory=dict)
    widget = "select"
    is_typed = False

    def label_of(self, value: str) -> str:
        """A value's label, or "" if it is not among the choices."""
        return next((group[value] for group in self.choices.values() if value in group), "")

    def in_words(self, texts: list[str]) -> str:
        return ", ".join(self.label_of(text) or text for text in texts)


class DestinationControl(SelectControl):
    """Where the story goes, with buttons that make a new scene or ending for it."""

    widget = "destination"


class PicksControl(SelectControl):
    """A list of choices, in which one may come twice."""

    widget = "picks"

    def shown(self, value: Any) -> list[str]:
        return self.cleaned(_texts(value)[:MAX_SHOWN])

    def cleaned(self, texts: Sequence[str]) -> list[str]:
        return [line for text in texts for line in Control.cleaned(self, [text])]

    def value(self, texts: list[str]) -> Any:
        return _one_or_list(texts)


class TicksControl(PicksControl):
    """Any of some choices, each with a box to tick."""

    widget = "ticks"

    def shown(self, value: Any) -> list[str]:
        return self.cleaned(_texts(value))

    def cleaned(self, texts: Sequence[str]) -> list[str]:
        return sorted(set(super().cleaned(texts)))


class FacesControl(TicksControl):
    def shown(self, value: Any) -> list[str]:
        return self.cleaned(re.findall("[0-9]", " ".join(_texts(value or None))))

    def value(self, texts: list[str]) -> str:
        return ",".join(texts)


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    return [str(each) for each in values]


def _one_or_list(texts: list[str]) -> Any:
    return texts[0] if len(texts) == 1 else texts
