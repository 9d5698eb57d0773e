"""Stick or twist, a toy: roll a die, then keep it or roll once more. High enough wins."""

from dataclasses import dataclass, replace

from webgame.rules.game import Degree, DegreeWords, Game, Result, Setup, State
from webgame.rules.options import Number, Options, declare


@dataclass(frozen=True)
class StickOptions(Options):
    need: int = declare(
        Number(label="Need", help="The lowest face that wins.", default=5, low=2, high=6)
    )


@dataclass(frozen=True)
class Stick(State):
    options: StickOptions
    face: int = 0
    final: bool = False

    @property
    def dice_wanted(self):
        return 0 if self.face else 1

    @property
    def moves(self):
        return ["stick", "twist"] if self.face and not self.final else []

    @property
    def result(self):
        if not (self.face and self.final):
            return None
        degree = Degree.CLEAN if self.face >= self.options.need else Degree.FAR
        return Result(degree, f"Stuck on {self.face}", {"face": self.face})

    def after_roll(self, roll):
        return replace(self, face=roll[0])

    def after_move(self, step):
        return replace(self, face=self.face if step == "stick" else 0, final=True)

    def describe(self, step):
        return step


GAME = Game(
    id="stick",
    folder="stick",
    name="Stick or twist",
    purpose="Push your luck",
    short_purpose="Push",
    pitch="Keep your die, or roll it once more.",
    credit="Traditional.",
    options=StickOptions,
    start=Stick,
    presets=[Setup.of(StickOptions, "Five or more", "Even odds, nearly")],
    degrees={
        Degree.CLEAN: DegreeWords("High enough", "the face that is needed, or more"),
        Degree.FAR: DegreeWords("Too low", "any lower face"),
    },
)
