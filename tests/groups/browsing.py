"""A group's pages, used as its members' browsers would use them."""

from urllib.parse import urlsplit

from tests.site import View


class Device:
    """One browser, with cookies of its own. `client` is Flask's test client, or a `Wire`."""

    def __init__(self, client):
        self.client, self.table = client, ""

    def found(self, name="Thursday night", nickname="Gwen", **fields):
        form = View.visit(self.client, "/groups", htmx=False)
        view = form.press(
            "Create", **{"name": name, "zone": "Europe/London", "nickname": nickname} | fields
        )
        return self._arrived(view)

    def join(self, invitation, nickname):
        form = View.visit(self.client, invitation, htmx=False)
        return self._arrived(form.press("Take a seat", nickname=nickname))

    def enter(self, link):
        return self._arrived(View.visit(self.client, link, htmx=False).press("Sign in"))

    def open(self, path="", htmx=False):
        return View.visit(self.client, self.table + path, htmx)

    def follow(self, selector, path="", htmx=True):
        return View.visit(self.client, self.open(path).soup.select_one(selector)["href"], htmx)

    def round(self, game_id, htmx=True):
        return self.follow(f".rounds .game-{game_id} a", htmx=htmx)

    def watch(self, nickname):
        """Follows another member's game in the first challenge on the table."""
        others = self.follow("[id^=more-]").soup.select_one(f"[aria-label='Watch: {nickname}']")
        return View.visit(self.client, others["href"])

    def post(self, path, **data):
        return View(self.client, self.client.post(self.table + path, data=data))

    def poll(self, view):
        url = view.soup.select_one("#news")["hx-get"]
        return View(self.client, self.client.get(url, headers={"HX-Request": "true"}))

    def send(self, game_id="lockpick", **fields):
        return self.post(f"/send/{game_id}", **{"title": "The vault", "send.to": "all"} | fields)

    @property
    def invitation(self):
        return urlsplit(self.open("/manage").words("#invitation")).path

    @property
    def private_link(self):
        return urlsplit(self.open("/me").words("#private-link")).path

    @property
    def id(self):
        return self.private_link.split("/")[-2]

    def _arrived(self, view):
        assert view.status == 200, view.text
        self.table = view.soup.select_one(".tabs a")["href"]
        return self


class Evening:
    """Gwen, the game master, with Ann and Bob, each on a device."""

    def __init__(self, app, master_plays=False):
        self.app = app
        self.gwen = self.device().found(**{"plays": "on"} if master_plays else {})
        invitation = self.gwen.invitation
        self.ann, self.bob = (self.device().join(invitation, name) for name in ("Ann", "Bob"))

    def device(self):
        return Device(self.app.test_client())
