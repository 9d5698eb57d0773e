import pytest

from tests.games import played
from webgame.rules.errors import IllegalMove


@pytest.mark.parametrize(
    ("roll", "call", "score"),
    [
        ("532", "PURE!", 3),
        ("126", "PURE!", 2),
        ("515", "FREAK!", 10),
        ("226", "FREAK!", 4),
        ("444", "MUTANT!", 12),
        ("161", "HORROR!", 1),
        ("111", "ABOMINATION!", 0),
    ],
)
def test_a_roll_scores_by_the_table(roll, call, score):
    (throw,) = played("mutantor", roll).state.scored
    assert (throw.call, throw.score) == (call, score)


def test_a_triple_mutates_its_number_from_the_next_roll_on_and_mutations_add_up():
    state = played("mutantor", "333 222 326").state
    assert (state.score, state.mutations) == (15, (2, 3))
    assert len(state.moves) == 36


def test_ones_never_mutate():
    assert played("mutantor", "111").state.mutations == ()


def test_a_triple_made_by_turning_dice_mutates_nothing():
    assert played("mutantor", "663 k666", mutations="3").state.mutations == (3,)


def test_only_mutant_dice_can_be_turned_and_they_may_be_left():
    assert played("mutantor", "532 k532", mutations="3").state.score == 3
    with pytest.raises(IllegalMove):
        played("mutantor", "532 k535", mutations="3")


def test_the_first_move_is_the_top_score():
    assert played("mutantor", "532", mutations="3").state.moves[0] == "k552"


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        ("663 k666", (4,)),
        ("663 k663", (3, 4)),
        ("634 k666", ()),
        ("333 k333", (4,)),
        ("113 k111", (3, 4)),
        ("555", (3, 4, 5)),
    ],
)
def test_under_lasts_triple_a_mutant_triple_ends_the_mutations_that_landed(steps, left):
    assert played("mutantor", steps, mutations="3,4", lasts="triple").state.mutations == left


def test_the_best_score_that_keeps_the_mutation_is_offered_too():
    assert (
        played("mutantor", "663", mutations="3", lasts="triple").state.best_keeping_mutations.score
        == 12
    )


def test_a_trial_ends_as_soon_as_the_target_is_reached_or_the_rolls_run_out():
    assert played("mutantor", "661", target=12).status == "won"
    assert played("mutantor", "661", target=13).status == "playing"
    assert played("mutantor", "661", target=13, rolls=1).status == "lost"


def test_a_result_counts_horrors_abominations_and_mutantors():
    result = played("mutantor", "112 111 333 333 k114 256").result
    assert result.facts == {
        "score": 16,
        "mutations": [3],
        "horrors": 2,
        "abominations": 1,
        "mutantors": 1,
    }


def test_a_free_roll_is_neither_won_nor_lost():
    record = played("mutantor", "666", mode="free", target=1)
    assert (record.result.outcome, record.status) == (None, "playing")
    assert record.result.carry == {"mutations": "6"}
