"""A draft's changes, for Undo and Redo. This is version 1 of a stored format."""

import msgspec

VERSION = 1
MAX_STEPS = 50
MAX_CHARACTERS = 100_000
"""The most text that the steps may hold. The latest step is kept whatever its size."""


class UndoStep(msgspec.Struct, frozen=True, array_like=True):
    """The way back: all but the first `head` and the last `tail` characters become `text`."""

    label: str
    head: int
    tail: int
    text: str

    @staticmethod
    def between(before: str, after: str, label: str) -> "UndoStep":
        head = _shared_start(before, after)
        tail = _shared_start(before[head:][::-1], after[head:][::-1])
        return UndoStep(label, head, tail, before[head : len(before) - tail])

    def taken(self, source: str) -> str:
        return source[: self.head] + self.text + source[len(source) - self.tail :]


class EditHistory(msgspec.Struct, frozen=True):
    """The steps that can be undone and redone, each list with its next step last."""

    version: int = VERSION
    undo: tuple[UndoStep, ...] = ()
    redo: tuple[UndoStep, ...] = ()

    @staticmethod
    def load(text: str) -> "EditHistory":
        return msgspec.json.decode(text, type=EditHistory)

    def dump(self) -> str:
        return msgspec.json.encode(self).decode()

    def after(self, before: str, after: str, label: str, joins: bool) -> "EditHistory":
        """The history after a change. One that `joins` a last step of its label extends that."""
        steps = list(self.undo)
        if joins and steps and steps[-1].label == label:
            before = steps.pop().taken(before)
        if before != after:
            steps.append(UndoStep.between(before, after, label))
        return EditHistory(undo=_trimmed(steps))

    def undone(self, source: str) -> tuple["EditHistory", str]:
        """The history and the source after an Undo."""
        *rest, step = self.undo
        before = step.taken(source)
        redo = _trimmed([*self.redo, UndoStep.between(source, before, step.label)])
        return EditHistory(undo=tuple(rest), redo=redo), before

    def redone(self, source: str) -> tuple["EditHistory", str]:
        mirrored, after = EditHistory(undo=self.redo, redo=self.undo).undone(source)
        return EditHistory(undo=mirrored.redo, redo=mirrored.undo), after


def _shared_start(one: str, other: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _trimmed(steps: list[UndoStep]) -> tuple[UndoStep, ...]:
    steps = steps[-MAX_STEPS:]
    while len(steps) > 1 and sum(len(step.text) for step in steps) > MAX_CHARACTERS:
        steps = steps[1:]
    return tuple(steps)
