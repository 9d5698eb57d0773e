from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import new_games, played
from webgame import odds
from webgame.rules.errors import IllegalMove
from webgame.rules.games import GAMES


def strikes(weapon, roll, opponent, **options):
    return set(
        played("combat", f"w0 {roll}", weapon=weapon, opponent=opponent, **options).state.strikes
    )


def test_a_red_die_strikes_either_colour_and_a_black_die_only_black():
    assert strikes("R", "3", "B3 R3") == {"xB3", "xR3"}
    assert strikes("B", "3", "B3 R3") == {"xB3"}
    assert strikes("B", "3", "R3") == set()


def test_as_many_targets_as_possible_must_be_struck():
    assert strikes("RB", "33", "B3 R3") == {"xB3R3"}
    assert strikes("RR", "12", "B1 B2 R2") == {"xB1B2", "xB1R2"}


def test_under_choose_any_strikes_may_be_held_back_but_not_all():
    assert strikes("RR", "12", "B1 B2", strikes="choose") == {"xB1", "xB2", "xB1B2"}


def test_an_area_die_removes_every_target_that_it_could_strike():
    assert strikes("R A", "4", "B4 B4 R4 B5") == {"xB4B4R4"}
    assert strikes("B A", "4", "B4 B4 R4") == {"xB4B4"}
    assert strikes("RB A", "44", "B4 B4 R4", strikes="choose") == {"xB4B4", "xB4B4R4"}


def test_the_obvious_strike_is_the_largest_and_takes_red_targets_first():
    record = played("combat", "w0 12", opponent="B1 B2 R2", strikes="choose")
    assert record.state.moves[0] == "xB1R2"


def test_a_hit_keeps_the_pool_and_a_miss_costs_a_die_of_the_players_choice():
    assert played("combat", "w0 25 xB2", weapon="RB").state.pool == "RB"
    assert played("combat", "w0 63", weapon="RB").state.moves == ["dB", "dR"]
    assert played("combat", "w0 63 dB", weapon="RB").state.pool == "R"


def test_a_die_cannot_be_dropped_while_a_strike_is_possible():
    with pytest.raises(IllegalMove):
        played("combat", "w0 25 dR")


@pytest.mark.parametrize(("hp", "status", "left"), [(7, "won", 1), (6, "lost", 0), (1, "lost", 0)])
def test_with_no_die_left_the_targets_standing_deal_their_sum(hp, status, left):
    record = played("combat", "w0 66 dR 6 dR", hp=hp)
    assert (record.status, record.result.detail["damage"], record.result.detail["hp"]) == (
        status,
        6,
        left,
    )


def test_with_no_target_left_the_player_wins_unharmed():
    result = played("combat", "w0 12 xB1B2 36 xR3").result
    assert (result.outcome, result.detail["damage"]) == ("won", 0)


def test_fists_are_always_on_offer_and_a_weapon_cannot_be_changed():
    assert played("combat", weapon=[]).state.moves == ["fists"]
    assert played("combat", "fists").state.pool == "B"
    with pytest.raises(IllegalMove):
        played("combat", "w0 66 fists")


def test_selecting_a_weapon_spends_one_of_its_ammo():
    assert played("combat", "w0", weapon="RR .45", ammo=[".45", ".45 ammo"]).state.ammo == (".45",)
    assert played("combat", weapon="RR .45", ammo="none").state.moves == ["fists"]
    assert played("combat", weapon=["RR .45", "R .45", "B"]).options.ammo == (".45", ".45")


@pytest.mark.parametrize("steps", ["w0 166 xB1", "w0 666"])
def test_a_consumable_is_rolled_once_hit_or_miss_and_then_another_weapon_is_selected(steps):
    record = played("combat", steps, weapon=["Grenade: RRR 1x", "Sword: RB"])
    assert [weapon.name for weapon in record.state.selectable.values()] == ["Sword", "Fists"]
    assert record.move("w0").state.pool == "RB"


def test_the_result_holds_the_options_of_the_next_fight():
    record = played("combat", "w0 1 xB1 w0 66 dR 6 dR", weapon=["R 1x", "Pistol: RR .45"])
    assert record.result.carry == {"hp": 5, "weapon": ["Pistol: RR .45"], "ammo": ["none"]}
    assert played("combat", **record.result.carry).state.moves == ["fists"]


def test_a_last_weapon_that_is_used_up_does_not_come_back_as_the_default():
    carry = played("combat", "w0 1 xB1", weapon="R 1x", opponent="B1").result.carry
    assert played("combat", **carry).state.inventory == ()


@given(new_games("combat"), st.randoms(use_true_random=True))
def test_tapping_targets_reaches_every_legal_strike(record, random):
    state = record.move(record.state.moves[0]).roll(random.randrange).state
    reached, waiting = set(), list(state.strikes)[:1]
    while waiting:
        reached.add(aim := waiting.pop())
        waiting += {mark.toggle for mark in state.marks(aim)} - reached - {"", *waiting}
    assert reached == set(state.strikes)


def test_the_dice_shown_as_striking_can_make_the_strike():
    for roll in product("12", repeat=3):
        state = played(
            "combat", f"w0 {''.join(roll)}", weapon="RRB", opponent="B1 B1 R1 R2", strikes="choose"
        ).state
        for move, strike in state.strikes.items():
            faces = sorted(state.rolled[die] for die in state.striking_dice(move))
            assert faces == [target.number for target in strike]


def test_the_first_preset_is_a_real_choice_of_weapon_that_can_be_lost():
    options = GAMES["combat"].presets[0].options
    chances = [
        odds.figures("combat", **options.changed(weapon=str(w)).plain)["success"]
        for w in options.weapon
    ]
    assert [len(weapon.pool) for weapon in options.weapon] == [4, 3]
    assert (len(options.opponent.targets), options.strikes) == (5, "choose")
    assert all(0.6 < chance < 0.8 for chance in chances)
