"""Two players who stand in for people, to measure an adventure. docs/adventures.md states both."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from random import Random
from statistics import fmean

from webgame.adventures.challenge_odds import ChallengeOdds, challenge_odds
from webgame.adventures.effects import Effects
from webgame.adventures.engine import Engine
from webgame.adventures.format.reachability import leading_to
from webgame.adventures.run import Run
from webgame.adventures.story import Adventure, Boost, Choice, Outcome
from webgame.odds.cache import SolverCache
from webgame.odds.coach import best_move
from webgame.odds.errors import TooHeavy
from webgame.odds.games import has_solver
from webgame.play.effects import weapon_rank
from webgame.play.sheet import Sheet
from webgame.rules.game import HINT, Degree, Game, Result
from webgame.rules.options import Options
from webgame.rules.record import Record

STUMPED = 0.2
"""How often a good player fails a solvable puzzle with no hint. An assumption, not a finding."""
_CLOSE = 0.015
"""How near the best a choice must be to be taken too, so that runs cover the whole story."""
_FIT = 12
"""The strength at which a run is guessed to have an even chance."""
_PICK = 4
"""The strength that a pick from a scene's random offer is guessed to bring."""
_SURE_GAME = 30
"""The strength of raising one game's challenges from no chance to a sure win."""


_solvers = SolverCache()


class RandomPlayer:
    """A bot that presses any button on offer, each as likely as the next."""

    name = "random"

    def __init__(self, engine: Engine, rng: Random) -> None:
        self.engine, self.rng = engine, rng
        self.steps = 0
        """How many rolls and moves it has made in games."""

    def act(self, run: Run) -> Run:
        """Uses an item or takes a choice."""
        buttons: list[Choice | str] = [*self._open_choices(run), *self.engine.usable(run)]
        button = self.rng.choice(buttons)
        if isinstance(button, Choice):
            return self.engine.choose(run, button.key)
        return self.engine.use(run, button)

    def play(self, run: Run) -> Run:
        """Plays the run's challenge, and goes on."""

        def any_move(record: Record) -> str:
            hinting = record.hints < run.sheet.science
            return self.rng.choice([m for m in record.state.moves if m != HINT or hinting])

        return self._play_out(run, any_move)

    def _open_choices(self, run: Run) -> list[Choice]:
        return [offer.choice for offer in self.engine.offers(run) if not offer.lacking]

    def _play_out(self, run: Run, move_in: Callable[[Record], str]) -> Run:
        assert run.progress
        record = run.progress.record
        while not record.result:
            self.steps += 1
            moves = record.state.moves
            record = record.move(move_in(record)) if moves else record.roll(self.rng.randrange)
        return self.engine.leave_challenge(
            replace(run, progress=replace(run.progress, record=record))
        )


class GoodPlayer(RandomPlayer):
    """A bot that plays each challenge perfectly, and looks one step ahead in the story."""

    name = "good"
    greed = 0.005
    """The strength that it would give for one point: so little that it plays to survive."""

    def __init__(self, engine: Engine, rng: Random) -> None:
        super().__init__(engine, rng)
        self._taken: Counter[tuple[str, str]] = Counter()

    def act(self, run: Run) -> Run:
        for item in self.engine.usable(run):
            used = self.engine.use(run, item)
            if self._value(used) > self._value(run):
                return used
        return self.engine.choose(run, self.choose(run).key)

    def choose(self, run: Run) -> Choice:
        choices = {choice.key: choice for choice in self._open_choices(run)}
        values = {key: self._expected(run, choice) for key, choice in choices.items()}
        hopeful = [key for key, value in values.items() if value] or list(values)
        # Back at a scene, it tries something new, so that it cannot circle for ever.
        fewest = min(self._taken[run.place, key] for key in hopeful)
        fresh = [key for key in hopeful if self._taken[run.place, key] == fewest]
        best = max(values[key] for key in fresh)
        close = 0 if self.engine.adventure.scenes[run.place].offer else _CLOSE
        key = self.rng.choice([key for key in fresh if values[key] >= best - close])
        self._taken[run.place, key] += 1
        return choices[key]

    def play(self, run: Run) -> Run:
        assert run.progress
        game, options = run.progress.record.game, run.progress.record.options
        if has_solver(game, options):
            solver = _solvers.solver(game, options)
            return self._play_out(run, lambda record: best_move(solver, record.state).move)
        if (odds := odds_of(game, options)) is None:
            return super().play(run)
        chances = _puzzle_chances(odds, run.sheet.science)
        (degree,) = self.rng.choices(list(chances), list(chances.values()))
        return self.engine.apply_result(run, Result(degree, "", {}))

    def _expected(self, run: Run, choice: Choice) -> float:
        run = replace(run, sheet=choice.spend.on(run.sheet))
        if not choice.challenge:
            return self._value_after(run, choice.win)
        game = choice.challenge.game
        odds = odds_of(game, self.engine.adventure.options_for(choice.challenge, run.sheet))
        if odds and not odds.solved:
            chances = _puzzle_chances(odds, run.sheet.science)
        else:
            chances = _even_chances(game, odds.chance if odds else 0.5)
        wounds = min(round(odds.damage or 0), run.sheet.hp - 1) if odds else 0
        wounded = replace(run, sheet=Effects(hp=-wounds).on(run.sheet))
        return sum(
            chance * self._value_after(wounded if degree.won else run, choice.outcome_at(degree))
            for degree, chance in chances.items()
        )

    def _value_after(self, run: Run, outcome: Outcome) -> float:
        marks = tuple({*run.marks, *outcome.effects.marks})
        sheet, score = outcome.effects.on(run.sheet), outcome.effects.score
        return self._value(replace(run, sheet=sheet, marks=marks, trail=(outcome.go,)), score)

    def _value(self, run: Run, points: int = 0) -> float:
        """A rough guess at the chance of victory, with a little for the points just scored."""
        adventure = self.engine.adventure
        if not run.sheet.hp or run.place not in _hopeful_places(adventure):
            return 0
        if run.place in adventure.endings:
            return 1
        strength = _strength(run.sheet) + 2 * len(run.marks)
        strength += sum(_item_strength(adventure, item) for item in run.sheet.items)
        scene = adventure.scenes.get(run.place)
        strength += _PICK if scene and scene.offer and not scene.games else 0
        strength = max(0, strength + self.greed * points)
        return strength / (strength + _FIT)


def _strength(sheet: Sheet) -> float:
    """A character's strength, in hit points."""
    ready = [w for w in sheet.weapon if not w.ammo or w.ammo in sheet.ammo]
    arms = max((weapon_rank(w) for w in ready if not w.consumable), default=0) * 0.8
    arms += sum(1.5 for w in ready if w.consumable) + len(sheet.ammo) / 2
    talents = 1.5 * sheet.skill + sheet.science + 6 * len(sheet.mutations) ** 0.5
    return float(sheet.hp + sheet.max_hp / 4 + arms + talents)


@lru_cache(maxsize=256)
def _item_strength(adventure: Adventure, item: str) -> float:
    """An item's strength: a little under what it heals, so that it is used with little waste."""
    use, boost = adventure.items[item].use, adventure.items[item].boost
    if boost:
        return _SURE_GAME * _chance_added(adventure, boost)
    return 0.8 * max(1, use.effects.hp) if use else 3


def _chance_added(adventure: Adventure, boost: Boost) -> float:
    """What a boost adds to the first character's chance, on average over its game's challenges."""
    game, sheet = boost.game, next(iter(adventure.characters.values())).sheet
    challenges = [c.challenge for c in adventure.choices if c.challenge]
    pairs = [
        [odds_of(game, challenge.options_for(sheet, boosts)) for boosts in ([], [boost])]
        for challenge in challenges
        if challenge.game is game
    ]
    return fmean([new.chance - old.chance for old, new in pairs if old and new] or [0])


def _puzzle_chances(odds: ChallengeOdds, hints: int) -> dict[Degree, float]:
    """The chance of each degree in a puzzle. A roll with no answer is always called rightly."""
    beaten = STUMPED / 2**hints
    return {
        Degree.CLEAN: odds.chance * (1 - STUMPED),
        Degree.COSTLY: odds.chance * (STUMPED - beaten),
        Degree.NEAR: 1 - odds.chance,
        Degree.FAR: odds.chance * beaten,
    }


def _even_chances(game: Game, win: float) -> dict[Degree, float]:
    """A rough chance of each degree, which shares a win, and a loss, evenly among its degrees."""
    alike = Counter(degree.won for degree in game.degrees)
    return {d: (win if d.won else 1 - win) / alike[d.won] for d in game.degrees}


@lru_cache(maxsize=4)
def _hopeful_places(adventure: Adventure) -> set[str]:
    return leading_to((name for name, end in adventure.endings.items() if end.victory), adventure)


@lru_cache(maxsize=50_000)
def odds_of(game: Game, options: Options) -> ChallengeOdds | None:
    """A challenge's odds, or None where they would take too long."""
    try:
        return challenge_odds(game, options, _solvers)
    except TooHeavy:
        return None
