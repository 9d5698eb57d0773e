"""Odd input to every route: never a server error, and never a lost game."""

import io
import re
from contextlib import suppress
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

from tests.games import OPTIONS
from tests.groups.browsing import Evening
from tests.packs.editing import Tab
from tests.site import View, make_app
from webgame.rules.games import GAMES
from webgame.web.query import PAGE_PARAMETERS

MARKUP = "\"'><x-injected x-injected=1>"
ODD = st.text(max_size=12) | st.sampled_from(
    [
        *("", " ", "\0", "\r\nX-Injected: 1", "%", "%00", "../..", "\u202e", "💀" * 30, "x" * 3000),
        *(
            "0",
            "-1",
            "9" * 30,
            "9" * 5000,
            "1e999",
            "nan",
            "inf",
            "²",
            "٣",
            "1/0",
            "100%",
            "0001-01-01",
        ),
        *(
            "none",
            "roll",
            "hint",
            "=",
            "~",
            "~@9",
            "@",
            "RR 1x",
            "B1",
            "{{7*7}}",
            "[]",
            "{}",
            "null",
        ),
        *(MARKUP, f"{MARKUP}: RR", f"{MARKUP}: B1", f"https://a.example/{MARKUP}"),
    ]
)
NAMES = st.sampled_from(
    sorted(
        {*PAGE_PARAMETERS, *(name for game in GAMES.values() for name in game.options.declared())}
        | {
            "move",
            "do",
            "typed",
            "session",
            "next",
            "step",
            "url",
            "game",
            "day",
            "news",
            "before",
        }
        | {
            "chance",
            "roll",
            "weapons",
            "opponents",
            "span",
            "use",
            "choice",
            "character",
            "apply",
            "",
        }
    )
)
UPLOADS = st.binary(max_size=40) | st.sampled_from(
    [b"[" * 20_000, b"{}", b"\xff\xfe{\0}\0", b"x" * 70_000]
)
HEADERS = st.dictionaries(
    st.sampled_from(
        ["HX-Request", "Accept-Encoding", "Origin", "Sec-Fetch-Dest", "X-Forwarded-For"]
    ),
    st.sampled_from(["true", "gzip;q=x", "null", "iframe", "é", ""]),
    max_size=2,
)


def check(reply):
    assert reply.status_code < 500 or reply.status_code == 501, reply.text
    assert "X-Injected" not in reply.headers
    if reply.mimetype == "text/html" and "Content-Encoding" not in reply.headers:
        assert not View(None, reply).soup.select("x-injected, [x-injected]")


@pytest.fixture(scope="module")
def world(tmp_path_factory, solvers):
    return make_world(tmp_path_factory.mktemp("data"), solvers)


def make_world(folder, solvers):
    """A visitor with games, an adventure, a pack and a group, and each page that they reach."""
    app = make_app(folder, solvers)
    evening = Evening(app, master_plays=True)
    evening.gwen.send()
    client = evening.gwen.client
    for game in OPTIONS:
        view = View.visit(client, f"/play/{game}")
        view.press(view.moves[0])
    View.visit(client, "/adventures/final-notice").press("Play as")
    Tab.start(client).at("/publish").click("publish")
    finished = View.visit(client, "/embed/lockpick").play_out()

    views, routes = {}, app.url_map.bind("localhost")
    waiting = [
        "/",
        finished.soup.find("a", string="Review")["href"],
        "/embed/adventures/final-notice",
    ]
    while waiting:
        url = waiting.pop()
        with suppress(HTTPException):
            endpoint, values = routes.match(urlsplit(url).path)
            if (key := (endpoint, values.get("game_id"))) not in views and endpoint != "static":
                reply = client.get(url, follow_redirects=True)
                views[key] = url, values, View(client, reply)
                links = views[key][2].soup.select("[href^='/'], [hx-get], iframe")
                waiting += [link.get("hx-get") or link.get("href") or link["src"] for link in links]
    return app, client, list(views.values())


def copy_of(client, app):
    other = app.test_client()
    other._cookies = dict(client._cookies)
    return other


def all_rules():
    with TemporaryDirectory() as folder:
        return sorted({rule.rule for rule in make_app(folder).url_map.iter_rules()})


@pytest.mark.slow
@pytest.mark.parametrize("path", all_rules())
def test_odd_addresses_forms_cookies_and_uploads_are_refused_cleanly(
    world, path, tmp_path, solvers
):
    # Replacing the visitor's link would lock the other tests out of the group.
    app, visitor, views = make_world(tmp_path, solvers) if path.endswith("/link") else world
    rule = next(rule for rule in app.url_map.iter_rules() if rule.rule == path)
    known = {
        name: [values[name] for _, values, _ in views if name in values] for name in rule.arguments
    }

    @settings(max_examples=25)
    @given(st.data())
    def ask(data):
        client = copy_of(visitor, app)
        values = {
            name: data.draw(st.sampled_from(real) if real and data.draw(st.integers(0, 4)) else ODD)
            or "-"
            for name, real in known.items()
        }
        url = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda found: quote(str(values[found[1]]), ":@"), path)
        query, form = (data.draw(st.lists(st.tuples(NAMES, ODD), max_size=3)) for _ in range(2))
        if data.draw(st.booleans()):
            form.append(("save", (io.BytesIO(data.draw(UPLOADS)), "save.json")))
        if data.draw(st.integers(0, 4)) == 4:
            for cookie in list(client._cookies.values()):
                spoiled = cookie.value[: data.draw(st.integers(0, 60))] + data.draw(ODD)[:50]
                client.set_cookie(cookie.key, spoiled, path=cookie.path)
        method = data.draw(st.sampled_from(sorted(rule.methods & {"GET", "POST"})))
        reply = client.open(
            f"{url}?{urlencode(query)}",
            method=method,
            data=MultiDict(form),
            headers=data.draw(HEADERS),
        )
        check(reply)
        # None of these has the stamp of a game in progress, so none may write over one.
        written = [cookie.partition("=")[0] for cookie in reply.headers.getlist("Set-Cookie")]
        assert not [name for name in written if name.startswith(("webgame.play", "webgame.adv"))]

    ask()


@pytest.mark.slow
def test_each_real_form_takes_odd_values_in_any_field(world):
    app, visitor, views = world
    # Leaving or deleting the group would put its other forms out of reach.
    forms = [
        form
        for _, _, view in views
        for form in view.soup.select("form[action]:not([action$=remove], [action$=link])")
    ]
    assert len(forms) > 40

    for form in forms:
        send_oddly(form, app, visitor)


def send_oddly(form, app, visitor):
    typed = form.select("input[name]:not([type=checkbox]), textarea[name]")
    fields = [(field["name"], field.get("value", field.text)) for field in typed]
    buttons = [(b["name"], b.get("value", "")) for b in form.select("button[name]")] or [("", "")]
    names = sorted({control["name"] for control in form.select("[name]")} or {""})

    @settings(max_examples=10)
    @given(st.sampled_from(buttons), st.sampled_from(names), ODD, st.sampled_from(["true", ""]))
    def send(button, name, value, htmx):
        client, data, headers = (
            copy_of(visitor, app),
            MultiDict([*fields, button]),
            {"HX-Request": htmx},
        )
        data[name] = value
        if form.get("method") == "post":
            reply = client.post(form["action"], data=data, headers=headers)
        else:
            reply = client.get(urlsplit(form["action"]).path, query_string=data, headers=headers)
        check(reply)
        assert reply.status_code < 400 or "Set-Cookie" not in reply.headers

    send()


@pytest.mark.parametrize("url", ["/play/combat", "/embed/combat", "/odds/combat", "/embed"])
def test_names_and_titles_stay_text(client, url):
    query = {"weapon": f"{MARKUP}: RR", "opponent": f"{MARKUP}: B1", "title": MARKUP, "ref": MARKUP}
    query |= {"game": "combat"} if url == "/embed" else {}
    view = View.visit(client, f"{url}?{urlencode(query)}")
    assert (view.status, MARKUP in view.text) == (200, True)
    check(view.response)
    if view.moves:
        ended = view.play_out()
        check(ended.response)
        check(client.get(ended.soup.find("a", string="Review")["href"]))
