"""The lab's charts and tuning, against the figures that they stand for."""

import csv
import io
from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product
from statistics import median

import pytest

from tests.odds.playing import setup
from webgame import odds
from webgame.odds.errors import TooHeavy
from webgame.odds.games import analysis_of
from webgame.odds.lockpick.casual import casual_chances
from webgame.odds.lockpick.solver import chances
from webgame.odds.report import chart_csv
from webgame.odds.tuning import read_chance, tune
from webgame.rules.errors import InputError
from webgame.rules.games import GAMES


def answer(case, study_id, **inputs):
    game, options = case
    study = next(study for study in analysis_of(game).studies if study.id == study_id)
    read = study.inputs.read(inputs)
    study.check_size(options, read)
    return study.answer(options, read)


def tuned(case, goal, player="best"):
    return tune(case[0].id, case[1], read_chance(goal), player)


@pytest.mark.parametrize(
    ("case", "study", "figure"),
    [
        (setup("23", target=24), "ladder", "solvable"),
        (setup("23", use="any"), "targets", "solvable"),
        (setup("lockpick", tolerance=7, skill=1), "tolerance", "success"),
        (setup("lockpick", columns=2, operation="add", tolerance=1), "skill", "success"),
        (setup("combat", weapon=["RR 1x A", "RB"]), "upgrades", "unharmed"),
        (setup("mutantor", mutations="3", lasts="triple", rolls=3), "targets", "success"),
    ],
)
def test_each_row_shows_the_figure_of_the_game_that_it_links_to(case, study, figure):
    game, options = case
    rows = answer(case, study).rows
    assert [options.changed(**row.changes) for row in rows if row.current] == [options]
    for row in rows:
        assert row.values[0] == odds.figures(game.id, **options.plain | row.changes)[figure]


@pytest.mark.parametrize("figure", ["success", "unharmed", "mean_damage"])
def test_each_cell_of_the_heat_map_shows_the_fight_that_it_links_to(figure):
    case = setup("combat", hp=4, ammo="none")
    lists = {
        "weapons": "Pistol\tRR\t.45\r\n\r\nBomb: RRR 1x A\r\n",
        "opponents": "Gang B1 B2 R3\nR4R4",
    }
    chart = answer(case, "matchups", figure=figure, **lists)
    assert [row.label for row in chart.rows] == ["Pistol: RR .45", "Bomb: RRR 1x A"]
    for row in chart.rows:
        for series, value in zip(chart.series, row.values, strict=True):
            given = {**case[1].plain, **row.changes, **series.changes}
            assert value == odds.figures("combat", **given)[figure]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffOld pistol: RR .45\r\n\r\nSword: RB\r\n",
        "Weapons:\n- Old pistol: RR .45\n• Sword RB",
        "1. Old pistol RR .45\n2) Sword RB",
        "Name\tDice\tTags\nOld pistol\tRR\t.45\nSword\tRB\t",
        '"Old pistol","RR",".45"\nSword,RB,\n,,',
        "| Weapon | Pool | Ammo |\n|---|:-:|---|\n| Old pistol | RR | .45 |\n| Sword | RB | |",
    ],
)
def test_a_list_may_be_pasted_from_notes_a_spreadsheet_or_a_table(text):
    chart = answer(setup("combat"), "matchups", weapons=text, opponents="Enemies\n* B1")
    assert [row.label for row in chart.rows] == ["Old pistol: RR .45", "Sword: RB"]
    assert [series.measure.label for series in chart.series] == ["B1"]


def test_a_trial_solved_for_every_target_agrees_with_one_solved_for_its_own():
    game, options = setup("mutantor", rolls=3, pushes=1, mutations="3", lasts="triple")
    for row in answer((game, options), "targets").rows:
        assert row.values[0] == analysis_of(game).chance(options.changed(**row.changes))


def test_a_map_of_many_large_fights_is_refused():
    lists = {"weapons": ["RRRBBB"] * 20, "opponents": ["B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"] * 2}
    with pytest.raises(TooHeavy, match="Shorten a list"):
        answer(setup("combat"), "matchups", **lists)


def test_the_grades_add_up_to_the_solvable_share_and_primes_are_marked():
    rows = answer(setup("23"), "targets", span="all").rows
    assert all(row.values[0] == sum(row.values[1:]) for row in rows)
    assert (len(rows), sum(row.marked for row in rows)) == (999, 168)
    assert rows[22].values[4] == Fraction(103, 162) - Fraction(
        49, 81
    )  # Those that need a fraction.


@pytest.mark.parametrize("given", [{"use": "any"}, {"target": 61, "fractions": "no"}])
def test_the_ladder_gives_the_median_time_of_the_rolls_that_make_each_prime(given):
    rolls = list(product(range(1, 7), repeat=3))
    for row in answer(setup("23", dice=3, **given), "ladder").rows:
        times = [odds.difficulty(roll, **given | {"target": row.label}) for roll in rolls]
        solved = [time for time in times if time is not None]
        assert row.estimate == (median(solved) if solved else None)


def test_the_ladders_seconds_follow_its_older_columns_and_are_blank_with_no_solution():
    text = chart_csv(answer(setup("23", dice=3, target=37), "ladder"))
    head, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    exact = ["Solvable (numerator)", "Solvable (denominator)"]
    assert head == ["Target", "Solvable", *exact, "Typical seconds"]
    seconds = {row[0]: row[-1] for row in rows}
    assert (seconds["37"], seconds["53"]) == (f"{odds.difficulty([1, 6, 6], 37):.1f}", "")


def test_the_solver_grades_any_roll_or_says_that_it_has_no_solution():
    solved = answer(setup("23", target=24), "solver", roll="3,3,8,8")
    assert ("fiendish" in solved.finding, solved.lines) == (True, ["8 ÷ (3 − 8 ÷ 3) = 24"])
    assert answer(setup("23"), "solver", roll="1111").finding == "1, 1, 1 and 1 cannot make 23."


def test_the_calls_are_counted_over_the_216_rolls():
    rows = answer(setup("mutantor", mutations="3"), "calls").rows
    landed = {row.label: row.values[1] * 216 for row in rows}
    assert list(landed.values()) == [120, 75, 5, 15, 1, 1]
    assert sum(row.values[0] for row in rows[:5]) == 1


@pytest.mark.parametrize("given", [{}, {"operation": "add"}, {"target": -17}])
def test_casual_play_of_a_lock_is_the_strategy_that_it_states(given):
    game, options = setup("lockpick", columns=2, tolerance=6, **given)

    def miss(lock):
        pairs = zip(options.weights, lock.cells, strict=True)
        return abs(sum(weight * (face or 3.5) for weight, face in pairs) - options.target)

    def place(lock, roll):
        low, high = sorted(roll)
        free = [name for name, face in zip("abcd", lock.cells, strict=True) if not face]
        placed = []
        for first, second in permutations(free, 2):
            after = lock.after_roll(roll).after_move(f"{first}{low}")
            placed.append(after.after_move(f"{second}{high}") if after.hand else after)
        return min(placed, key=miss)

    ends = [place(place(game.start(options), r[:2]), r[2:]) for r in product(range(1, 7), repeat=4)]
    won = Fraction(sum(lock.result.outcome == "won" for lock in ends), 6**4)
    assert casual_chances(options, [6]) == [won]


@pytest.mark.parametrize("player", ["best", "casual"])
def test_each_cell_of_tolerance_by_skill_is_that_players_chance_at_its_lock(player):
    game, options = setup("lockpick", columns=2, tolerance=7, skill=2, target=9)
    analysis, chart = analysis_of(game), answer((game, options), "locks", player=player)
    chance = analysis.casual.chance if player == "casual" else analysis.chance
    assert [series.changes["skill"] for series in chart.series] == list(range(11))
    for row in chart.rows:
        for series, value in zip(chart.series, row.values, strict=True):
            lock = options.changed(**row.changes, **series.changes)
            assert (value, row.current and series.current) == (chance(lock), lock == options)


def test_a_studys_inputs_share_no_name_with_anything_else_in_the_query():
    for game in GAMES.values():
        inputs = [name for s in analysis_of(game).studies for name in s.inputs.declared()]
        names = [*game.options.declared(), *inputs, "chance"]
        assert len(names) == len(set(names))


def test_a_csv_holds_exact_figures_and_keeps_names_as_text():
    lists = {"weapons": "=SUM(A1,2): RR", "opponents": "@Gang: B1 B2 R3"}
    text = chart_csv(answer(setup("combat"), "matchups", **lists))
    header, row = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    assert header[:2] == ["Weapon", "'@Gang: B1 B2 R3"]
    assert row == ["'=SUM(A1,2): RR", str(3839 / 15552), "3839", "15552", "Chance to win unharmed"]
    assert header[-1] == "Figure"


@pytest.mark.parametrize("goal", ["0%", "12%", "55%", "70%", "100%"])
@pytest.mark.parametrize("given", [{}, {"skill": 2}, {"operation": "add", "columns": 2}])
def test_tuning_a_lock_finds_the_nearest_chances_of_all(given, goal):
    case = setup("lockpick", **given)
    every = chances(case[1], [tolerance + 10 * case[1].skill for tolerance in range(600)])
    distances = sorted(abs(chance - read_chance(goal)) for chance in set(every))
    matches = tuned(case, goal).matches
    assert [abs(m.figures["success"] - read_chance(goal)) for m in matches] == distances[:5]
    for match in matches:
        assert match.options == case[1].changed(tolerance=every.index(match.figures["success"]))


@pytest.mark.parametrize(
    ("game", "given", "figure", "targets"),
    [("23", {"dice": 3}, "solvable", 217), ("mutantor", {"mutations": "3"}, "success", 91)],
)
def test_tuning_a_target_finds_the_nearest_of_all(game, given, figure, targets):
    every = [odds.figures(game, target=t, **given)[figure] for t in range(1, targets)]
    matches = tuned(setup(game, **given), "40%").matches
    distances = sorted(abs(chance - Fraction(2, 5)) for chance in every)
    assert [abs(match.figures[figure] - Fraction(2, 5)) for match in matches] == distances[:5]
    assert all(m.options == setup(game, target=m.options.target, **given)[1] for m in matches)


def test_tuning_a_fight_tries_every_opponent_of_up_to_three_targets():
    game, options = setup("combat", weapon="RBB")
    settings = analysis_of(game).tunable.settings(options, Fraction(1, 2), "best")
    tried = {chance for _, chance in settings}
    targets = [colour + number for number in "123" for colour in "BR"]
    for size in (1, 2, 3):
        for opponent in combinations_with_replacement(targets, size):
            figures = odds.figures("combat", weapon="RBB", opponent=" ".join(opponent))
            assert figures["unharmed"] in tried
    assert len(tried) > 200


def test_tuning_a_fight_changes_only_the_targets():
    case = setup("combat", weapon=["RRR 1x A", "RRB"], opponent="Pack: B5 B6", hp=3)
    tuning = tuned(case, "70%")
    distances = [abs(match.figures["unharmed"] - Fraction(7, 10)) for match in tuning.matches]
    assert distances == sorted(distances)
    assert distances[0] < Fraction(1, 100)
    for match in tuning.matches:
        assert match.options.changed(opponent="Pack: B5 B6") == case[1]
        assert match.options.opponent.name == "Pack"


def test_tuning_says_so_when_nothing_is_near():
    tuning = tuned(setup("combat", weapon="RR"), "70%")
    assert not tuning.near
    assert tuning.verdict.startswith(
        "Nothing is near 70%: the closest that any opponent comes is 42"
    )


@pytest.mark.parametrize(
    "text", ["70%", "70", "0.7", ".70", "0,7", " 70 % ", "about 70%", "7/10", "7 in 10", "７０％"]
)
def test_a_chance_is_read_as_people_write_it(text):
    assert read_chance(text) == Fraction(7, 10)


def test_small_and_certain_chances_are_told_apart():
    texts = ["1%", "100", "1.0", "0.5%", "0"]
    assert [read_chance(text) * 200 for text in texts] == [2, 200, 200, 1, 0]
    with pytest.raises(InputError, match="ambiguous"):
        read_chance("1")


@pytest.mark.parametrize("text", ["", "101", "-5", "nan", "1e9", "3/2", "1/0", "9" * 5000, "7 0"])
def test_what_is_no_chance_is_refused(text):
    with pytest.raises(InputError, match="from 0% to 100%"):
        read_chance(text)
