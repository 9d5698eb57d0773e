import json
import os
from pathlib import Path

import pytest

from tests.site import View, make_app
from webgame.storage.keys import BadKeys
from webgame.web.middleware.cookie_check import NO_COOKIES

KEPT = json.loads((Path(__file__).parents[1] / "fixtures/sessions-1.json").read_text("utf-8"))
NAME, PATH = "webgame.play.23", "/play/23"


def token_after_a_roll(client):
    View.visit(client, PATH).press("roll")
    return client.get_cookie(NAME, path=PATH).value


def visit_with(app, token, game="23"):
    client = app.test_client()
    client.set_cookie(f"webgame.play.{game}", token, path=f"/play/{game}")
    return View.visit(client, f"/play/{game}")


def test_keys_are_made_once_and_kept_private(tmp_path):
    first, second = (make_app(tmp_path / "new").extensions["settings"] for _ in range(2))
    assert first == second
    assert first.secret_key.encode() != first.dice_key
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["keys.json"]
    if os.name == "posix":
        assert (tmp_path / "new/keys.json").stat().st_mode & 0o777 == 0o600


def test_a_damaged_keys_file_is_reported_and_left_alone(tmp_path):
    (tmp_path / "keys.json").write_text("{")
    with pytest.raises(BadKeys, match="damaged"):
        make_app(tmp_path)
    assert (tmp_path / "keys.json").read_text() == "{"


@pytest.mark.parametrize(
    "spoil", [lambda t: t[:9] + "AB" + t[11:], lambda t: t[:-9], lambda t: "x", lambda t: "é.é"]
)
def test_a_tampered_cookie_gives_a_fresh_start_with_a_note(app, client, spoil):
    view = visit_with(app, spoil(token_after_a_roll(client)))
    assert (view.status, view.moves) == (200, ["roll"])
    assert view.notice == "unreadable"
    assert view.press("roll").notice is None


def test_a_cookie_works_only_in_its_own_area_and_carrier(app, client):
    token = token_after_a_roll(client)
    assert visit_with(app, token, "lockpick").notice == "unreadable"
    embedded = View.visit(client, "/embed/23").post(session=token, do="resume")
    assert embedded.notice == "unreadable"


def test_an_old_signing_key_keeps_games_going_only_while_it_is_listed(tmp_path):
    token = token_after_a_roll(make_app(tmp_path, SECRET_KEY="old").test_client())
    assert (
        "giveup"
        in visit_with(
            make_app(tmp_path, SECRET_KEY="new", OLD_SECRET_KEYS="older, old"), token
        ).moves
    )
    assert visit_with(make_app(tmp_path, SECRET_KEY="new"), token).notice == "unreadable"


def test_the_same_session_rolls_other_dice_under_another_dice_key(tmp_path):
    apps = [make_app(tmp_path, SECRET_KEY="same", DICE_KEY=key) for key in ("a", "a", "b")]
    form = {"stamp": "0123456789abcdef.0", "move": "roll"}
    pages = [app.test_client().post("/embed/23?dice=5", data=form).text for app in apps]
    assert pages[0] == pages[1] != pages[2]


@pytest.mark.parametrize("htmx", [True, False])
def test_blocked_cookies_get_a_clear_message_and_a_way_to_play(app, htmx):
    view = View.visit(app.test_client(use_cookies=False), PATH, htmx).press("roll")
    if htmx:
        view = view.press("hint")
    assert view.status == 400
    assert NO_COOKIES.text in view.text
    assert view.soup.find("a", string="Play without cookies")["href"].startswith("/embed/23")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_scoped_and_secure_only_where_it_can_be(client, scheme):
    form = {"stamp": "0123456789abcdef.0", "move": "roll"}
    cookie = client.post(PATH, data=form, base_url=f"{scheme}://localhost/dice").headers[
        "Set-Cookie"
    ]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Lax", "Path=/dice/play/23"))
    assert ("Secure" in cookie) == (scheme == "https")


def test_sessions_of_version_2_keep_a_typed_roll_the_tally_and_the_last_game(tmp_path, solvers):
    kept = json.loads((Path(__file__).parents[1] / "fixtures/sessions-2.json").read_text("utf-8"))
    client = make_app(tmp_path, solvers, **kept["keys"]).test_client()
    typed, played_on = (
        View.visit(client, "/embed/23?roller=own").post(do="resume", session=kept[name])
        for name in ("typed roll", "last game")
    )
    assert typed.words(".tally") == "Won 1 · Lost 0 · Hints 3"
    assert typed.press("Correct roll").soup.select_one("#faces")["value"] == "2 3 5 6"
    assert played_on.press("Undo").words(".verdict") == "Solved by hints"


@pytest.mark.parametrize("kept", KEPT["sessions"], ids=lambda kept: kept["url"][:14])
def test_sessions_of_version_1_still_open_and_roll_the_same_dice(tmp_path, solvers, kept):
    client = make_app(tmp_path, solvers, **KEPT["keys"]).test_client()
    area = kept["url"].partition("?")[0]
    client.set_cookie("webgame" + area.replace("/", "."), kept["token"], path=area)
    view = View.visit(client, kept["url"]).post(do="resume", session=kept["token"])
    assert (view.stamp, view.words(".tally")) == (kept["stamp"], kept["tally"])
    assert view.press(kept["move"]).words("p.unseen[data-say]") == kept["rolls"]
