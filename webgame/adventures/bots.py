"""Two players who stand in for people, to measure an adventure. docs/adventures.md states both."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from random import Random

from webgame.adventures.challenge_odds import ChallengeOdds, challenge_odds
from webgame.adventures.effects import Effects, weapon_rank
from webgame.adventures.engine import Engine
from webgame.adventures.format.reachability import leading_to
from webgame.adventures.run import Run
from webgame.adventures.story import Adventure, Choice, Outcome
from webgame.odds.cache import SolverCache
from webgame.odds.coach import best_move
from webgame.odds.errors import TooHeavy
from webgame.odds.games import has_solver
from webgame.play.sheet import Sheet
from webgame.rules.game import HINT, Game, Result
from webgame.rules.options import Options
from webgame.rules.record import Record

STUMPED = 0.2
"""How often a good player fails a solvable puzzle with no hint. An assumption, not a finding."""
_CLOSE = 0.015
"""How near the best a choice must be to be taken too, so that runs cover the whole story."""
_FIT = 12
"""The strength at which a run is guessed to have an even chance."""


_solvers = SolverCache()


class RandomPlayer:
    """A bot that presses any button on offer, each as likely as the next."""

    name = "random"

    def __init__(self, engine: Engine, rng: Random) -> None:
        self.engine, self.rng = engine, rng

    def act(self, run: Run) -> Run:
        """Uses an item or takes a choice."""
        buttons: list[Choice | str] = [*self._open_choices(run), *self.engine.usable(run)]
        button = self.rng.choice(buttons)
        if isinstance(button, Choice):
            return self.engine.choose(run, button.key)
        return self.engine.use(run, button)

    def play(self, record: Record, hints: int) -> Result:
        while not record.result:
            moves = [move for move in record.state.moves if move != HINT or record.hints < hints]
            record = record.move(self.rng.choice(moves)) if moves else self._rolled(record)
        return record.result

    def _open_choices(self, run: Run) -> list[Choice]:
        return [offer.choice for offer in self.engine.offers(run) if not offer.lacking]

    def _rolled(self, record: Record) -> Record:
        return record.roll(self.rng.randrange)


class GoodPlayer(RandomPlayer):
    """A bot that plays each challenge perfectly, and looks one step ahead in the story."""

    name = "good"

    def __init__(self, engine: Engine, rng: Random) -> None:
        super().__init__(engine, rng)
        self._taken: Counter[tuple[str, str]] = Counter()

    def act(self, run: Run) -> Run:
        for item in self.engine.usable(run):
            used = self.engine.use(run, item)
            if self._value(used) > self._value(run):
                return used
        values = {c.key: self._expected(run, c) for c in self._open_choices(run)}
        hopeful = [key for key, value in values.items() if value] or list(values)
        # Back at a scene, it tries something new, so that it cannot circle for ever.
        fewest = min(self._taken[run.place, key] for key in hopeful)
        fresh = [key for key in hopeful if self._taken[run.place, key] == fewest]
        best = max(values[key] for key in fresh)
        key = self.rng.choice([key for key in fresh if values[key] >= best - _CLOSE])
        self._taken[run.place, key] += 1
        return self.engine.choose(run, key)

    def play(self, record: Record, hints: int) -> Result:
        game, options = record.game, record.options
        if not has_solver(game, options):
            odds = _odds(game, options)
            if odds is None:
                return super().play(record, hints)
            won = self.rng.random() < _human_chance(odds, hints)
            return Result("won" if won else "lost", "", {})
        solver = _solvers.solver(game, options)
        while not record.result:
            state = record.state
            record = (
                record.move(best_move(solver, state).move) if state.moves else self._rolled(record)
            )
        return record.result

    def _expected(self, run: Run, choice: Choice) -> float:
        run = replace(run, sheet=choice.spend.on(run.sheet))
        if not (choice.challenge and choice.lose):
            return self._value_after(run, choice.win)
        odds = _odds(choice.challenge.game, choice.challenge.options_for(run.sheet))
        win = _human_chance(odds, run.sheet.science) if odds else 0.5
        wounds = min(round(odds.damage or 0), run.sheet.hp - 1) if odds else 0
        wounded = replace(run, sheet=Effects(hp=-wounds).on(run.sheet))
        return win * self._value_after(wounded, choice.win) + (1 - win) * self._value_after(
            run, choice.lose
        )

    def _value_after(self, run: Run, outcome: Outcome) -> float:
        marks = tuple({*run.marks, *outcome.effects.marks})
        return self._value(
            replace(run, sheet=outcome.effects.on(run.sheet), marks=marks, trail=(outcome.go,))
        )

    def _value(self, run: Run) -> float:
        """A rough guess at the chance of victory."""
        adventure = self.engine.adventure
        if not run.sheet.hp or run.place not in _hopeful_places(adventure):
            return 0
        if run.place in adventure.endings:
            return 1
        strength = _strength(run.sheet) + 2 * len(run.marks)
        strength += sum(_item_strength(adventure, item) for item in run.sheet.items)
        return strength / (strength + _FIT)


def _strength(sheet: Sheet) -> float:
    """A character's strength, in hit points."""
    ready = [w for w in sheet.weapon if not w.ammo or w.ammo in sheet.ammo]
    arms = max((weapon_rank(w) for w in ready if not w.consumable), default=0) * 0.8
    arms += sum(1.5 for w in ready if w.consumable) + len(sheet.ammo) / 2
    talents = 1.5 * sheet.skill + sheet.science + 6 * len(sheet.mutations) ** 0.5
    return float(sheet.hp + sheet.max_hp / 4 + arms + talents)


def _item_strength(adventure: Adventure, item: str) -> float:
    """An item's strength: a little under what it heals, so that it is used with little waste."""
    use = adventure.items[item].use
    return 0.8 * max(1, use.effects.hp) if use else 3


def _human_chance(odds: ChallengeOdds, hints: int) -> float:
    return odds.chance * (1 if odds.solved else 1 - STUMPED / 2**hints)


@lru_cache(maxsize=4)
def _hopeful_places(adventure: Adventure) -> set[str]:
    return leading_to((name for name, end in adventure.endings.items() if end.victory), adventure)


@lru_cache(maxsize=50_000)
def _odds(game: Game, options: Options) -> ChallengeOdds | None:
    """A challenge's odds, or None where they would take too long."""
    try:
        return challenge_odds(game, options, _solvers)
    except TooHeavy:
        return None
