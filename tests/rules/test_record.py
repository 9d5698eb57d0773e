import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import OPTIONS, new_games, played, played_at_random
from webgame.play.progress import Policy, Progress
from webgame.rules import record as records
from webgame.rules.errors import IllegalMove, InputError, Unreadable
from webgame.rules.record import Record

KEPT = json.loads((Path(__file__).parents[1] / "fixtures/records-1.json").read_text("utf-8"))
HOUSE = Policy(b"key", "solo")


@pytest.mark.parametrize("game", OPTIONS)
@given(data=st.data(), random=st.randoms(use_true_random=True))
def test_any_legal_play_ends_is_never_stuck_and_replays_identically(game, data, random):
    record = played_at_random(data.draw(new_games(game)), random)
    for entry in record.history():
        state = entry.state
        assert bool(state.dice_wanted) + bool(state.moves) + bool(state.result) == 1
        assert entry.last_step
    records._opening.cache_clear()
    records.read_options.cache_clear()
    assert [e.state for e in Record.read(record.text).history()] == [
        e.state for e in record.history()
    ]


@pytest.mark.parametrize("kept", KEPT, ids=range(len(KEPT)))
def test_records_of_version_1_still_replay(kept):
    record = Record.read(kept["text"])
    assert (record.status, record.result.facts) == (kept["status"], kept["detail"])


def test_a_replay_searches_for_nothing(monkeypatch):
    text = played("23", "1111 none 3641 a+b hint hint hint", unsolvable="reroll").text
    records._opening.cache_clear()
    monkeypatch.setattr("webgame.rules.twentythree.search.reachable", None)
    assert Record.read(text).status == "won"


@given(
    kept=st.sampled_from(KEPT),
    place=st.integers(0, 200),
    cut=st.integers(0, 3),
    text=st.text("abdhkwxBR?=*/,:123 &%", max_size=4),
)
def test_a_damaged_record_is_refused_or_is_a_sound_game(kept, place, cut, text):
    whole = kept["text"]
    place = len(whole) - place % len(whole)
    with suppress(InputError):
        state = Record.read(whole[:place] + text + whole[place + cut :]).state
        assert state.dice_wanted or state.moves or state.result


@pytest.mark.parametrize(
    ("text", "why"),
    [("2 23 target=23", "format"), ("hello", "not the record"), ("1 23 " + "a " * 200, "longer")],
)
def test_what_is_not_a_record_is_refused(text, why):
    with pytest.raises(Unreadable, match=why):
        Record.read(text)


def test_padding_cannot_swell_a_record():
    padded = Record.read(f"1 lockpick tolerance=50{'+' * 1900}{'&skill=0' * 300} 44")
    assert padded.text == played("lockpick", "44").text
    with pytest.raises(InputError, match="Unknown option"):
        Record.read("1 lockpick tolerance=50&padding 44")


def test_undo_goes_back_to_the_last_roll_and_never_past_it():
    rolled = played("lockpick", "61 a6 b1").undo().undo()
    assert rolled.state.hand == (6, 1)
    with pytest.raises(IllegalMove, match="nothing to undo"):
        rolled.undo()


@pytest.mark.parametrize("steps", ["3641 hint", "3641 giveup", "3641 a*b b+c c+d"])
def test_a_hint_and_an_ending_are_final(steps):
    assert not played("23", steps).can_undo


def test_the_wrong_number_of_dice_is_refused():
    with pytest.raises(
        IllegalMove, match="takes 1 red die and 1 black die, red first, and you gave 3"
    ):
        played("combat", "w0 123", weapon="RB")


def test_undoing_a_choice_does_not_change_the_next_roll():
    placed = Progress(played("lockpick", "61 a6"), "seed").tap("b1", HOUSE)
    other = placed.undo().tap("f1 roll", HOUSE)
    assert placed.tap("roll", HOUSE).record.step == other.record.step
    assert other.revision > placed.undo().revision > placed.revision


def test_a_draft_selects_without_touching_the_record():
    progress = Progress(played("23", "3641"), "seed")
    drafted = progress.tap("~a*", HOUSE)
    assert (drafted.record, drafted.aim) == (progress.record, "a*")
    assert Progress.load(drafted.dump()).draft == "a*"
    with pytest.raises(IllegalMove):
        progress.tap("~z", HOUSE)


def test_the_house_limits_hints():
    policy = Policy(b"key", "solo", hints=1)
    with pytest.raises(IllegalMove, match="no hint"):
        Progress(played("23", "3641"), "seed").tap("hint", policy).tap("hint", policy)


def test_typed_dice_count_only_where_the_house_allows_them():
    progress = Progress(played("lockpick"), "seed")
    assert progress.tap("roll", Policy(b"key", "solo", own_dice=True), "6 1").record.step == "61"
    assert progress.tap("roll", HOUSE, "6 1").record == progress.tap("roll", HOUSE).record


def test_each_free_roll_is_a_record_of_its_own_and_mutations_carry_on():
    progress = Progress(played("mutantor", "444", mode="free"), "seed")
    rolls = set()
    for _ in range(150):
        progress = progress.tap(
            "roll" if progress.can_roll else progress.record.state.moves[0], HOUSE
        )
        rolls.add(progress.record.step)
        assert progress.record.rolls == 1
    assert 4 in progress.record.options.mutations
    assert len(rolls) > 30
