"""An error knows its field: a form names it by its label, and everything else by its id."""

import pickle

import pytest

from tests.site import View
from webgame import odds
from webgame.play.sheet import Sheet
from webgame.rules.errors import BadOption
from webgame.rules.games import GAMES

EVERY_OPTION = [(game.id, name) for game in GAMES.values() for name in game.options.declared()]
NONSENSE = "two words:"


@pytest.mark.parametrize("page", ["/play/{}?", "/odds/{}?", "/embed?game={}&"])
@pytest.mark.parametrize(("game", "name"), EVERY_OPTION)
def test_every_form_marks_the_field_under_its_label(client, page, game, name):
    view = View.visit(client, f"{page.format(game)}{name}={NONSENSE}")
    (control,) = view.soup.select("[autofocus]")
    assert (view.status, control["name"], control["aria-invalid"]) == (400, name, "true")
    message = view.words(f"#{control['aria-describedby'].split()[0]}")
    assert message.startswith(f"{GAMES[game].options.labels()[name]}: ")


@pytest.mark.parametrize(("game", "name"), EVERY_OPTION)
def test_whoever_typed_an_id_is_told_the_id(client, game, name):
    query = f"{game}?{name}={NONSENSE}"
    assert client.get(f"/api/odds/{query}").json["error"].startswith(f"{name}: ")
    assert View.visit(client, f"/embed/{query}").words(".card p").startswith(f"{name}: ")
    with pytest.raises(ValueError, match=f"^{name}: "):
        odds.figures(game, **{name: NONSENSE})


def test_a_field_named_inside_a_message_is_an_id_or_a_label_too():
    with pytest.raises(BadOption) as caught:
        Sheet.read({"hp": 12, "max_hp": 5})
    error = pickle.loads(pickle.dumps(caught.value))  # As the solvers' process sends it.
    assert str(error) == "hp: It cannot be above max_hp, which is 5."
    assert error.labelled(Sheet.labels()) == (
        "Hit points: It cannot be above “Most hit points”, which is 5."
    )


def test_all_the_bad_fields_are_marked_and_the_pages_own_settings_kept(client):
    view = View.visit(client, "/play/combat?weapon=axe&hp=0&theme=dark&apply=")
    assert view.invalid == ["weapon", "hp"]
    assert [link["href"] for link in view.soup.select(".notice a")] == ["#set-weapon", "#set-hp"]
    assert view.soup.select_one("[name=theme]")["value"] == "dark"


def test_settings_that_make_no_game_mark_a_field(client):
    view = View.visit(client, "/play/23?target=997&dice=3")
    assert (view.status, view.invalid) == (400, ["target"])
    assert "997" in view.words("#set-target-message")


@pytest.mark.parametrize(
    ("query", "message"), [("tolerence=5", "Did you mean “tolerance”?"), ("theme=x", "theme: It")]
)
def test_an_error_in_no_field_of_the_form_is_still_shown(client, query, message):
    assert message in View.visit(client, f"/play/lockpick?{query}").words(".notice")


def test_text_in_a_live_message_stays_text(client):
    view = View.visit(client, "/messages/combat?weapon=<b>axe</b>")
    assert "“<b>axe</b>”" in view.words("#set-weapon-message")
    assert client.get("/messages/chess").status_code == 404
