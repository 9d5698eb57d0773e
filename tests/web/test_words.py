"""What a game says is true: prompts, endings, tallies, reviews and presets."""

import pytest

from tests.site import View
from webgame.rules.games import GAMES

SOLVED = "3641|a*b|b+c|c+d"


def play(view, script):
    for step in script.split("|"):
        view = view.press("roll", typed=step) if step.isdigit() else view.post(move=step)
    return view


def review(view):
    return View.visit(view.client, view.soup.select_one(".review-link")["href"])


@pytest.mark.parametrize("strikes", ["all", "choose"])
@pytest.mark.parametrize("roll", ["166", "126", "136"])
def test_a_single_use_weapon_is_said_to_be_gone_after_its_strike(client, strikes, roll):
    url = f"/play/combat?weapon=RRR 1x&opponent=B1 B2 B3 R3&strikes={strikes}&roller=own"
    prompt = play(View.visit(client, url), f"w0|{roll}").words(".prompt")
    assert "This weapon is gone after this strike." in prompt
    assert "another roll" not in prompt


def test_ammo_that_fits_no_weapon_is_named_where_the_weapon_is_picked(client):
    view = View.visit(client, "/embed/combat?weapon=Pistol:RR .45&ammo=45 x3")
    assert "Did you mean “.45 x3”?" in view.words(".prompt")


def test_a_next_opponent_that_cannot_be_read_is_refused_under_its_label(client):
    refused = View.visit(client, "/play/combat?hp=50").play_out().press("Next fight", typed="B7")
    assert refused.words(".notice").startswith("Opponent: ")
    assert refused.soup.select_one("#next-option[aria-invalid]")["value"] == "B7"


@pytest.mark.parametrize(
    ("script", "tally", "says"),
    [
        (SOLVED, "Won 3 · Lost 0 · Streak 3", "Solved."),
        ("3641|a*b|hint|hint", "Won 3 · Lost 0 · Streak 3 · Hints 2", "with 2 hints"),
        ("3641|hint|hint|hint", "Won 3 · Lost 0 · Streak 2 · Hints 3", "Hints made every step"),
        ("3641|a/d|hint|hint|hint", "Won 3 · Lost 0 · Streak 2 · Hints 3", "Hints made every"),
        ("3641|hint|giveup", "Won 2 · Lost 1 · Best run 2 · Hints 1", "You took 1 hint."),
        (f"1111|none|{SOLVED}", "Won 3 · Lost 0 · Streak 3 · Good calls 1", "was right"),
    ],
)
def test_23s_tally_and_ending_show_hints_and_good_calls(client, script, tally, says):
    view = View.visit(client, "/play/23?unsolvable=reroll&roller=own")
    for _ in range(2):
        view = play(view, SOLVED).press("Play again")
    ended = play(view, script)
    assert ended.words(".tally") == tally
    assert says in ended.words(".prompt")


def test_a_right_call_that_ends_the_game_keeps_the_streak(client):
    view = View.visit(client, "/play/23?unsolvable=lose&roller=own")
    for _ in range(2):
        view = play(view, SOLVED).press("Play again")
    assert play(view, "1111|none").words(".tally") == "Won 2 · Lost 1 · Streak 2 · Good calls 1"


def test_the_review_of_a_lost_23_works_through_its_solutions(client):
    view = View.visit(client, "/play/23?unsolvable=lose&roller=own")
    lost = play(view, "1466|giveup")
    assert review(lost).words(".solutions").endswith("= 23")
    assert "1 ÷ 6 = 1/6, then 4 − (1/6) = 23/6" in review(lost).words(".solutions")
    hopeless = review(play(lost.press("Play again"), "1111|giveup"))
    assert "1, 1, 1 and 1 cannot make 23" in hopeless.words(".review")


def test_a_replayed_strike_shows_the_dice_that_made_it(client):
    view = View.visit(client, "/play/combat?weapon=RR&opponent=B1 B2&roller=own")
    link = play(view, "w0|16|xB1|26|xB2").soup.select_one(".review-link")["href"]
    step = View.visit(client, f"{link}?step=3")
    assert step.soup.select_one(".pool .held .die")["aria-label"] == "red 1"
    assert step.words(".fallen") == "B1 struck"


DESIGNERS = {
    "23": ["Classic"],
    "lockpick": ["Vault door", "Rusty padlock", "Bank safe"],
    "combat": ["Street gang", "Military drone"],
    "mutantor": ["Free roller"],
}


@pytest.mark.parametrize("game", DESIGNERS)
@pytest.mark.parametrize("page", ["/play/{}", "/odds/{}", "/embed?game={}"])
def test_presets_say_whose_rules_they_are(client, page, game):
    labels = [part.text for part in View.visit(client, page.format(game)).soup.select(".whose")]
    assert labels == [
        "Designer’s rules" if preset.name in DESIGNERS[game] else "Our variant"
        for preset in GAMES[game].presets
    ]
