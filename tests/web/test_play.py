import random
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from tests.games import OPTIONS, new_games
from tests.site import View, make_app
from webgame.rules.games import GAMES
from webgame.web.query import PAGE_PARAMETERS, given_options, query_of

LOCK = "/play/lockpick?tolerance=50"


def hand(view):
    return [die["aria-label"] for die in view.soup.select(".hand [aria-label]")]


@pytest.mark.parametrize("htmx", [True, False])
@pytest.mark.parametrize("area", ["play", "embed"])
@pytest.mark.parametrize("game", OPTIONS)
def test_a_game_plays_to_its_end_by_its_move_buttons(client, game, area, htmx):
    ended = View.visit(client, f"/{area}/{game}", htmx).play_out()
    assert ended.outcome in ("won", "lost")
    assert ended.response.text.lstrip().startswith("<section" if htmx else "<!doctype")
    assert ended.words(".tally").startswith(
        "Won 1 · Lost 0" if ended.outcome == "won" else "Won 0 · Lost 1"
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", OPTIONS)
def test_every_button_on_offer_works_under_any_options(tmp_path, game):
    app = make_app(tmp_path, DICE_KEY="the same dice in every run")

    @settings(max_examples=12)
    @given(new_games(game), st.randoms(use_true_random=True))
    def play(record, random):
        view = View.visit(app.test_client(), f"/play/{game}?{query_of(record.options)}&coach=off")
        view = view.press(view.moves[0], stamp=f"{random.getrandbits(64):016x}.0")
        for _ in range(40):
            view = view.press(
                random.choice(view.moves or [view.soup.select_one("[name=next]")["value"]])
            )
            assert view.status == 200, view.text
            assert len(view.response.headers.get("Set-Cookie", "")) < 3000
            assert view.words(".prompt")
            assert len(view.soup.select("[data-focus]")) <= 1

    play()


def test_the_largest_fight_fits_its_cookie(client):
    noise = random.Random(1)

    def name():
        return "".join(
            noise.choices('abcdefghijklmnopqrstuvwxyz0123456789%&+"\\#$*<=>?@^_{|}~!', k=40)
        )

    ammo = [name() for _ in range(20)]
    options = GAMES["combat"].options.read(
        {
            "weapon": [f"{name()}: RRRBBB A {'1x' * (i < 5)} {ammo[i]}" for i in range(6)],
            "ammo": ammo,
            "opponent": f"{name()}: B1 R1 B2 R2 B3 R3 B4 R4 B5 R6",
            "hp": 99,
        }
    )
    view = View.visit(client, f"/play/combat?{query_of(options)}&coach=off").play_out()
    # The second fight is the worst case: it keeps both the first options and the carried ones.
    view = view.press("Next fight", typed=f"{name()}: B1 R1 B2 R2 B3 R3 B4 R4 B5 R6").play_out()
    assert 1500 < len(view.response.headers["Set-Cookie"]) < 3000


@pytest.mark.parametrize("game", OPTIONS)
def test_no_options_open_the_first_preset(client, game):
    view = View.visit(client, f"/play/{game}?utm_source=feed&fbclid=1&gclid=2&mc_cid=3&theme=dark")
    assert view.words(".presets [aria-current] b") == GAMES[game].presets[0].name


@pytest.mark.parametrize(
    "name",
    ["msclkid", "li_fat_id", "rdt_cid", "ncid", "itm_source", "WT.mc_id", "ref_src", "s", "xmt"],
)
def test_tracking_parameters_are_ignored(client, name):
    assert client.get(f"/play/23?{name}=1").status_code == 200


def test_no_option_is_taken_for_tracking():
    for game in GAMES.values():
        names = list(game.options.declared())
        assert list(given_options(MultiDict(dict.fromkeys(names, "1")))) == names


def test_with_any_option_the_others_take_their_defaults(client):
    view = View.visit(client, "/play/mutantor?rolls=5")
    assert view.words(".presets [aria-current] b") == "Pure strain"


def test_a_games_name_leads_to_its_address(client):
    assert client.get("/play/Columns?tolerance=10").location == "/play/lockpick?tolerance=10"


def test_no_game_uses_the_name_of_a_page_parameter():
    assert not {name for game in GAMES.values() for name in game.options.declared()} & {
        *PAGE_PARAMETERS,
        "game",
    }


def test_a_reload_a_closed_browser_and_a_restart_leave_the_game_where_it_was(
    tmp_path, client, solvers
):
    rolled = View.visit(client, "/play/lockpick?tolerance=7").press("roll")
    later = make_app(tmp_path / "data", solvers).test_client()
    cookie = client.get_cookie("webgame.play.lockpick", path="/play/lockpick")
    assert cookie.max_age >= 365 * 86400
    later.set_cookie(cookie.key, cookie.value, path=cookie.path)
    for url in ("/play/lockpick?tolerance=7", "/play/lockpick"):
        again = View.visit(later, url)
        assert (again.stamp, hand(again)) == (rolled.stamp, hand(rolled))


def test_only_a_move_sends_the_cookie(client):
    assert "Set-Cookie" not in client.get(LOCK).headers
    view = View.visit(client, LOCK).press("roll")
    assert "Set-Cookie" in view.response.headers
    for reply in (client.get(LOCK), view.post(move="z9").response, view.press("advise").response):
        assert "Set-Cookie" not in reply.headers


def test_a_stale_form_changes_nothing_and_gets_the_current_panel(client):
    rolled = View.visit(client, LOCK).press("roll")
    first, second = rolled.moves[:2]
    moved = rolled.press(first)
    for stale in (rolled.press(first), rolled.press(second), rolled.post(do="undo")):
        assert (stale.status, stale.stamp) == (200, moved.stamp)
        assert stale.notice == "stale"


def test_a_form_from_before_an_undo_is_stale(client):
    rolled = View.visit(client, LOCK).press("roll")
    undone = rolled.press(rolled.moves[0]).press("Undo")
    assert rolled.press(rolled.moves[1]).stamp == undone.stamp


def test_a_first_move_sent_twice_with_no_cookie_rolls_the_same_dice(app):
    start = View.visit(app.test_client(use_cookies=False), "/play/23?dice=5")
    assert str(start.press("roll").soup.select(".tiles")) == str(
        start.press("roll").soup.select(".tiles")
    )


def test_other_options_offer_resume_or_start_new(client):
    rolled = View.visit(client, LOCK).press("roll")
    offer = View.visit(client, "/play/lockpick?tolerance=10", htmx=False)
    assert offer.moves == []
    resumed = View.visit(client, offer.soup.find("a", string="Resume")["href"])
    assert resumed.stamp == rolled.stamp
    fresh = offer.press("Start new")
    assert (fresh.words(".badge"), fresh.moves) == ("within ±10", ["roll"])


def test_other_options_do_not_drop_mutations_unannounced(client):
    played = View.visit(client, "/play/mutantor?rolls=1&target=6&roller=own")
    played.press("roll", typed="555").play_out()
    other = View.visit(client, "/play/mutantor")
    assert other.moves == ["roll"]
    back = View.visit(client, other.soup.select_one(".left a")["href"])
    assert "Play on with 5 mutated" in back.text
    assert not back.soup.select(".left")
    assert not other.press("roll").soup.select(".left")


def test_a_finished_game_gives_way_to_other_options_and_the_tally_stays(client):
    View.visit(client, "/play/23").press("roll").press("giveup")
    view = View.visit(client, "/play/23?target=7").press("roll").press("giveup")
    assert (view.words("h2"), view.words(".tally")) == ("Make 7", "Won 0 · Lost 2")


def test_each_game_keeps_its_own_place(client):
    rolled = View.visit(client, LOCK).press("roll")
    View.visit(client, "/play/23").press("roll")
    assert View.visit(client, LOCK).stamp == rolled.stamp


@pytest.mark.parametrize("htmx", [True, False])
@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"move": "z9"}, "“z9” is not possible"),
        ({"move": "roll"}, "before you roll again"),
        ({"do": "undo"}, "nothing to undo"),
        ({"do": "again"}, "not a way to play on"),
        ({}, "no move"),
        ({"move": "a" * 301}, "limit is 300"),
    ],
)
def test_an_illegal_move_names_the_cause_and_leaves_the_game(client, fields, why, htmx):
    rolled = View.visit(client, LOCK, htmx).press("roll")
    refused = rolled.post(**fields)
    assert (refused.status, refused.notice, refused.stamp) == (422, "refused", rolled.stamp)
    assert why in refused.text


def test_a_wrong_answer_costs_nothing_and_stays_in_its_field(client):
    rolled = View.visit(client, "/play/23?roller=own").press("roll", typed="3 6 4 1")
    wrong = rolled.press("=", typed="3*6+4-1")
    assert (wrong.status, wrong.notice, wrong.stamp) == (200, "try-again", rolled.stamp)
    assert "makes 21, not 23" in wrong.text
    assert wrong.soup.select_one("[name=typed]")["value"] == "3*6+4-1"


def test_a_steps_result_stays_selected(client):
    view = View.visit(client, "/play/23?roller=own").press("roll", typed="3641")
    for tap in ("~a", "~a*", "a*b", "~b+", "b+c", "~c+", "c+d"):
        view = view.press(tap)
    assert view.outcome == "won"
    assert view.press("Climb to 29").words("h2") == "Make 29"


def test_hit_points_and_inventory_carry_on_or_start_afresh(client):
    view = View.visit(client, "/play/combat?weapon=Pistol:R+.45&roller=own")
    won = view.press("w0 roll").press("roll", typed="6").press("dR")
    onward = won.press("Next fight", typed="rats b1 b1")
    assert (onward.words("h2"), onward.words(".badge"), onward.moves) == (
        "rats",
        "♥ 4 hit points",
        ["fists roll"],
    )
    assert "black 1 and black 1" in onward.soup.select_one(".targets")["aria-label"]
    afresh = onward.press("fists roll").press("roll", typed="6").press("dB").press("Start afresh")
    assert (afresh.words(".badge"), afresh.moves) == ("♥ 10 hit points", ["w0 roll", "fists roll"])


def test_mutations_carry_on_until_they_are_cleared(client):
    won = View.visit(client, "/play/mutantor?target=9&roller=own").press("roll", typed="444")
    onward = won.press("Play on")
    assert onward.words(".genes") == "Mutated 4"
    cleared = onward.press("roll", typed="661").press("Clear mutations")
    assert cleared.words(".genes").startswith("No mutations")


def test_a_mutant_die_can_be_turned_by_hand(client):
    view = View.visit(client, "/play/mutantor?mutations=3&roller=own").press("roll", typed="532")
    assert "k552" in view.moves
    assert view.press("~k552@1").press("~k522").press("k522").words(".score") == "Score 4 / 25"


def test_the_settings_form_leads_to_a_short_address(client):
    query = "weapon=none&weapon=Sword: RB&weapon=axe bbb&hp=10"
    query += "&opponent.pick=Gang: B1 B2 R3&opponent=&ammo=&apply="
    address = urlsplit(client.get(f"/play/combat?{query}").location)
    assert parse_qs(address.query) == {
        "weapon": ["Sword: RB", "axe: BBB"],
        "opponent": ["Gang: B1 B2 R3"],
    }


def test_a_bad_option_names_the_cause_and_keeps_what_was_typed(client):
    view = View.visit(
        client, "/play/combat?weapon=none&weapon=Sword: RB&weapon=axe rrx&hp=7&apply="
    )
    assert (view.status, view.invalid) == (400, ["weapon"])
    assert "“axe rrx”" in view.words("#set-weapon-message")
    assert view.words("#set-weapon") == "axe rrx"
    assert view.soup.select_one("[checked]")["value"] == "Sword: RB"
    assert view.soup.select_one("#set-hp")["value"] == "7"


@pytest.mark.parametrize(
    ("url", "status", "why"),
    [
        ("/play/lockpik", 404, "Did you mean “lockpick”"),
        ("/play/lockpick?tolerence=5", 400, "Did you mean “tolerance”"),
        ("/play/23?target=997&dice=3", 400, "No roll of 3 dice"),
        ("/play/23?theme=pink", 400, "auto, light or dark"),
        ("/nowhere", 404, "no page at this address"),
    ],
)
def test_a_bad_address_names_the_cause(client, url, status, why):
    view = View.visit(client, url)
    assert view.status == status
    assert why in view.text


def test_notation_is_read_back_while_it_is_typed(client):
    assert "2 red dice; uses one .45 ammo" in client.get("/reading/weapon?weapon=rr .45").text
    assert "a die shows 1 to 6" in client.get("/reading/opponent?opponent=B7").text


@pytest.mark.parametrize("game", OPTIONS)
def test_a_rules_page_has_an_example_and_the_credit(client, game):
    text = View.visit(client, f"/rules/{game}").text
    assert all(part in text for part in ("An example", "Our rulings", GAMES[game].credit))
