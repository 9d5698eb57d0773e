"""Holding and pushing dice through the pages, and trials too large to have odds."""

import pytest

from tests.site import View

OWN = "/play/mutantor?pushes=2&target=42&mutations=3&lasts=triple&roller=own"
TOO_LARGE = "mutantor?rolls=11&pushes=5&target=30"


def rolled(client, faces, htmx=True):
    return View.visit(client, OWN, htmx).press("roll", typed=faces)


def held(view):
    return [die["aria-label"] for die in view.soup.select(".dice [aria-pressed=true]")]


def tap(view, selector):
    return view.press(view.soup.select_one(selector)["value"])


@pytest.mark.parametrize("htmx", [True, False])
def test_dice_are_held_one_by_one_and_the_rest_are_pushed(client, htmx):
    view = rolled(client, "6 1 2", htmx)
    assert (view.words(".stuck"), view.words("#push"), held(view)) == ("stuck", "Push 2 dice", [])
    view = tap(tap(view, "#hold-0"), "#hold-2")
    assert view.soup.select_one("#push").has_attr("disabled")
    view = tap(view, "#hold-2")
    assert (view.words("#push"), held(view)) == ("Push 1 die", ["Hold the 6"])
    view = tap(view, "#push").press("roll", typed="6")
    assert view.words(".score b") == "12 / 42"
    assert view.words("[data-game] .badge") == "roll 1 of 5 1 push left"


def test_a_tap_on_a_die_holds_it_or_turns_it_but_never_both(client):
    view = rolled(client, "6 3 2")
    assert [die["id"] for die in view.soup.select(".dice button")] == ["hold-0", "hold-1", "hold-2"]
    view = view.press("Turn dice")
    assert [die["id"] for die in view.soup.select(".dice button")] == ["die-1"]
    assert not any(move.startswith("p") for move in view.moves)
    view = tap(tap(view, "#die-1"), "#face-2")
    assert view.words("#keep") == "Keep 4"
    assert view.press("Hold dice").words("#keep") == "Keep 12"


def test_best_move_holds_the_dice_and_points_to_the_push(client):
    view = View.visit(client, "/play/mutantor?rolls=1&target=18&pushes=1&roller=own")
    view = view.press("roll", typed="6 2 6").post(do="advise")
    assert "push the 2, holding 6 and 6" in view.words(".advice")
    assert held(view) == ["Hold the 6", "Hold the 6"]
    assert view.soup.select_one("[data-focus]")["value"] == "p2"


def test_a_stuck_die_cannot_be_pushed_by_a_form_of_ones_own(client):
    assert rolled(client, "6 1 2").post(move="p12").status == 422


def test_a_trial_past_the_bound_is_played_and_replayed_without_odds(client):
    view = View.visit(client, f"/play/{TOO_LARGE}")
    assert (view.status, view.soup.select(".meter")) == (200, [])
    replay = View.visit(client, view.play_out().soup.select_one(".review-link")["href"])
    assert replay.status == 200
    assert "no meter in this game" in replay.text


def test_the_lab_says_why_such_a_trial_has_no_odds_and_still_charts_one_roll(client):
    lab = View.visit(client, f"/odds/{TOO_LARGE}&chance=70")
    assert "the odds go up to 10 rolls" in lab.words("#figures")
    assert "the odds go up to 10 rolls" in lab.words("#tuning")
    assert "A roll scores 5.07 on average" in lab.text
