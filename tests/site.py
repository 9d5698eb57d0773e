"""Using the site as a browser would: reading its pages, and pressing their buttons."""

from functools import cached_property
from unittest.mock import patch

from bs4 import BeautifulSoup
from flask import Flask
from jinja2 import BytecodeCache
from werkzeug.datastructures import MultiDict
from werkzeug.routing import Rule

from webgame.settings import Settings
from webgame.web.app import build_app


class _Compiled(BytecodeCache):
    """Spares each test's app from compiling the templates again."""

    def __init__(self):
        self.codes = {}

    def load_bytecode(self, bucket):
        bucket.code = self.codes.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.codes[bucket.key, bucket.checksum] = bucket.code


_COMPILED = _Compiled()
_BUILDERS = {}


class _CompiledRule(Rule):
    """Spares it from compiling the routes again, which is most of the work of building an app.

    The method is private to Werkzeug. Should it be renamed, the tests will only be slower.
    """

    def _compile_builder(self, append_unknown=True):
        key = self.rule, repr(self.defaults), append_unknown
        if key not in _BUILDERS:
            _BUILDERS[key] = super()._compile_builder(append_unknown)
        return _BUILDERS[key]


def make_app(data_dir, solvers=None, **settings):
    """`settings` are environment variables without their prefix, such as PUBLIC_URL."""
    environ = {"DATA_DIR": str(data_dir), "RATE_LIMIT": "off", **settings}
    loaded = Settings.load({f"WEBGAME_{name}": value for name, value in environ.items()})
    with patch.object(Flask, "url_rule_class", _CompiledRule):
        app = build_app(loaded)
    app.testing = True
    app.jinja_env.bytecode_cache = _COMPILED
    if solvers:
        app.extensions["solvers"] = solvers
    return app


class View:
    """A reply, with what a player can see and do in it."""

    def __init__(self, client, response, htmx=False):
        self.client, self.response, self.htmx = client, response, htmx
        self.status = response.status_code

    @classmethod
    def visit(cls, client, url, htmx=True, **request):
        """`htmx` says how its buttons are pressed: as htmx does, or as with scripts off."""
        return cls(client, client.get(url, follow_redirects=True, **request), htmx)

    @cached_property
    def soup(self):
        return BeautifulSoup(self.response.text, "html.parser")

    @property
    def text(self):
        return self.words("body, section") or self.response.text

    def words(self, selector):
        found = self.soup.select_one(selector)
        return " ".join(found.get_text().split()) if found else ""

    @property
    def notice(self):
        """The code of the notice that is shown, if there is one."""
        found = self.soup.select_one("[data-notice]")
        return found and found["data-notice"]

    @property
    def invalid(self):
        """The names of the fields that are marked as wrong."""
        return [field["name"] for field in self.soup.select("[aria-invalid=true]")]

    @property
    def outcome(self):
        return self.soup.select_one("[data-game]")["data-status"]

    @property
    def stamp(self):
        return self.soup.select_one("[name=stamp]")["value"]

    @property
    def moves(self):
        return [button["value"] for button in self.soup.select("button[name=move]:not([disabled])")]

    def form(self, wanted, **fields):
        """The address and data that pressing a button, found by its value or label, would send."""
        buttons = [b for b in self.soup("button", disabled=False) if b.find_parent("form")]
        found = [b for b in buttons if b.get("value") == wanted]
        found += [b for b in buttons if b.get_text().strip().startswith(wanted)]
        assert found, f"No button {wanted!r} among {[b.get('value') for b in buttons]}"
        form = found[0].find_parent("form")
        data = MultiDict((i["name"], i.get("value", "")) for i in form("input", type="hidden"))
        if found[0].get("name"):
            data[found[0]["name"]] = found[0].get("value", "")
        for name, value in fields.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        return form["action"], data

    def press(self, wanted, **fields):
        return self.send(*self.form(wanted, **fields))

    def post(self, **fields):
        """Sends the panel's form with fields that no button need offer."""
        form = self.soup.select_one("[data-game] form")
        hidden = {i["name"]: i["value"] for i in form.select("input[type=hidden]")}
        return self.send(form["action"], hidden | fields)

    def send(self, url, data, **headers):
        headers |= {"HX-Request": "true"} if self.htmx else {}
        response = self.client.post(url, data=data, headers=headers, follow_redirects=True)
        return View(self.client, response, self.htmx)

    def play_out(self):
        """Presses the button that has the focus, or gives up, until the game is over."""
        view = self
        for _ in range(200):
            if not view.soup.select_one("[data-status=playing]"):
                return view
            focused = view.soup.select_one("button[name=move][data-focus]")
            view = view.press("giveup" if "giveup" in view.moves else focused["value"])
            assert view.status == 200, view.text
        raise AssertionError("The game did not end.")
