"""Using the workshop as a browser would: a form sends all of its controls."""

from werkzeug.datastructures import MultiDict

from tests.site import View


class Tab(View):
    """One of the workshop's pages, open in a tab, with what has been typed into its form."""

    @classmethod
    def start(cls, client, source=None, **fields):
        """The first page of a new pack: by default the small example."""
        page = cls.open(client, "/workshop")
        fields |= {"source": source} if source else {}
        return page.click("file" if source else fields.pop("starter", "example"), **fields)

    @classmethod
    def open(cls, client, url):
        return cls(client, client.get(url, follow_redirects=True))

    @property
    def url(self):
        return self.response.request.path

    @property
    def key(self):
        return self.url.split("/")[2]

    @property
    def pack(self):
        """The pack as the database has it now."""
        return self.client.application.extensions["packs"].open(self.key)

    def at(self, path=""):
        """Another page of the same pack."""
        return self.open(self.client, f"/workshop/{self.key}{path}")

    def value(self, name):
        return [text for text in filled(self.soup).getlist(name) if text]

    def message(self, name):
        """What is said under a control."""
        field = self.soup.find(attrs={"name": name}).find_parent(class_="field")
        found = field.select_one(".message") or field.parent.select_one(".message")
        return " ".join(found.get_text().split())

    def type(self, fields, lose_reply=False):
        """Changes some controls and saves in the background. It gives the reply."""
        form = self.soup.select_one("#editor")
        assert set(fields) <= set(filled(form)), set(fields) - set(filled(form))
        self.typed = getattr(self, "typed", {}) | fields
        data = _with(filled(form), self.typed)
        sent = self.client.post(form["action"], data=data, headers={"HX-Request": "true"})
        reply = Tab(self.client, sent)
        for name in () if lose_reply else ("seen", "revision", "undo"):
            if found := reply.soup.select_one(f"#{name}"):
                self.soup.select_one(f"#{name}").attrs = found.attrs
        return reply

    def click(self, value, **fields):
        """Presses the button with this value, as with scripts off."""
        button = self.soup.find("button", value=value)
        assert button, [each.get("value") for each in self.soup("button")]
        assert not button.has_attr("disabled")
        form = button.find_parent("form")
        typed = getattr(self, "typed", {}) if form.get("id") == "editor" else {}
        data = _with(filled(form), typed | fields | {button["name"]: value})
        sent = self.client.post(form.get("action", self.url), data=data, follow_redirects=True)
        return Tab(self.client, sent)


def filled(form):
    """What a form would send as it was drawn."""
    data = MultiDict()
    for control in form.select("input[name], select[name], textarea[name]"):
        if control.name == "textarea":
            data.add(control["name"], control.get_text().removeprefix("\n").replace("\n", "\r\n"))
        elif control.name == "select":
            data.add(control["name"], (control.find(selected=True) or control.option)["value"])
        elif control.get("type") not in ("checkbox", "file") or control.has_attr("checked"):
            data.add(control["name"], control.get("value", ""))
    return data


def _with(data, fields):
    for name, value in fields.items():
        data.setlist(name, value if isinstance(value, list) else [value])
    return data
