"""Pushes in MUTANTOR!: what may be picked up, how it is scored, and where its dice come from."""

import json
from pathlib import Path

import pytest

from tests.games import played
from webgame.play.progress import Policy, Progress
from webgame.rules.errors import IllegalMove
from webgame.rules.record import Record

FROZEN = json.loads((Path(__file__).parents[1] / "fixtures/pushes-1.json").read_text("utf-8"))
SERVER = Policy(b"key", "solo")
OWN = Policy(b"key", "solo", own_dice=True)


def trial(steps="", **options):
    return played("mutantor", steps, **{"pushes": 2, "target": 99, **options})


@pytest.mark.parametrize(
    ("steps", "pushes"),
    [
        ("524", ["p2", "p3", "p1", "p23", "p12", "p13", "p123"]),
        ("614", ["p3", "p1", "p13"]),
        ("151", ["p2"]),
        ("111", []),
        ("524 p1 3", []),  # Once for each roll, though a mutant die has still to be turned.
        ("524 p1 6 524 p1 6 534", []),
    ],
)
def test_any_dice_but_ones_can_be_pushed_once_a_roll_while_pushes_last(steps, pushes):
    assert [m for m in trial(steps, mutations=3).state.moves if m.startswith("p")] == pushes


def test_a_roll_waits_for_a_choice_only_while_it_has_one():
    assert trial("524", pushes=1).state.moves[0] == "k524"
    assert trial("524 p2 5 662", pushes=1).state.score == 10 + 12


def test_only_the_final_dice_count_and_as_if_they_had_landed_together():
    assert trial("442 p3 4").state.mutations == (4,)
    assert trial("444 p3 2").state.mutations == ()
    assert trial("352 p23 33 k666", mutations=3).state.events["mutantors"] == 1
    assert trial("333 p1 2 k266", mutations=3).state.events["mutantors"] == 0
    assert trial("115 p3 1").state.events == {"horrors": 0, "abominations": 1, "mutantors": 0}


def test_events_count_the_rolls_scored_so_far():
    assert set(trial("115").state.events.values()) == {0}
    assert trial("115 k115").state.events["horrors"] == 1
    assert played("lockpick").state.events == {}


def test_the_free_roller_ignores_pushes():
    assert trial("524", mode="free").text == played("mutantor", "524", mode="free", target=99).text


def test_a_record_with_no_pushes_does_not_name_them():
    header = "1 mutantor rolls=5&target=25&mutations=none&lasts=always&mode=trial"
    assert played("mutantor").text == header
    assert played("mutantor", pushes=1).text == f"{header}&pushes=1"


def test_undo_stops_at_a_push_once_its_dice_have_landed():
    assert trial("524 p1").undo().state.pushes_left == 2
    pushed = trial("524 p1 3 k424", mutations=3).undo()
    assert (pushed.state.landed, pushed.state.pushes_left) == ((3, 2, 4), 1)
    with pytest.raises(IllegalMove, match="final"):
        pushed.undo()


def test_a_player_types_only_the_pushed_dice_and_can_correct_them():
    lifted = Progress(trial("524"), "seed").tap("p23 roll", OWN)
    with pytest.raises(IllegalMove, match="takes the 2 dice that you picked up, and you gave 3"):
        lifted.tap("roll", OWN, "5 5 6")
    corrected = lifted.tap("roll", OWN, "5 6").corrected(OWN, "5 5")
    assert corrected.record.text.endswith(" 524 p23 55")
    assert (corrected.record.state.score, corrected.record.state.pushes_left) == (15, 1)


def first_rolls(count):
    starts = (Progress(trial(pushes=5), str(seed)) for seed in range(count))
    return [rolled for start in starts if (rolled := start.tap("roll", SERVER)).record.state.pushes]


def test_a_push_changes_no_later_roll_and_no_die_depends_on_the_others_picked_up():
    for rolled in first_rolls(40):
        state, faces = rolled.record.state, set()
        second = rolled.tap(f"{state.moves[0]} roll", SERVER).record.step
        for move, places in state.pushes.items():
            pushed = rolled.tap(f"{move} roll", SERVER)
            faces |= set(zip(places, pushed.record.step, strict=True))
            assert pushed.tap("roll", SERVER).record.step == second
        assert len(faces) == len(dict(faces))


def test_a_push_repeats_neither_its_own_roll_nor_the_next():
    alike = 0
    for rolled in first_rolls(300):
        if "p123" in rolled.record.state.pushes:
            pushed = rolled.tap("p123 roll", SERVER)
            others = rolled.record.step, pushed.tap("roll", SERVER).record.step
            alike += pushed.record.step in others
    assert alike < 8  # By chance, under 2 are expected.


@pytest.mark.parametrize("kept", FROZEN["games"], ids=lambda kept: kept["scope"])
def test_released_games_with_pushes_still_replay_and_are_dealt_the_same_dice(kept, client):
    record = Record.read(kept["text"])
    assert (record.text, record.status) == (kept["text"], kept["status"])
    assert record.result.detail == kept["detail"]
    assert client.get(kept["link"]).status_code == 200

    opening, *steps = record.history()
    progress = Progress(opening, kept["seed"])
    policy = Policy(FROZEN["key"].encode(), kept["scope"])
    for entry in steps:
        progress = progress.tap("roll" if entry.just_rolled else entry.step, policy)
    assert progress.record.text == kept["text"]
