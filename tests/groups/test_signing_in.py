"""Getting into a group and out of it, and being told what a form did."""

from urllib.parse import urlsplit

import pytest

from tests.site import View

LAN = "http://192.168.1.20:8000"


def test_the_advice_for_phones_leads_a_game_master_to_an_invitation_that_works(evening):
    client = evening.gwen.client
    advice = evening.gwen.open("/manage").soup.select_one(".notice")
    link = View.visit(client, advice.a["href"]).words("details[open] #private-link")
    assert "Groups → Sign in" in advice.get_text()

    lost = View.visit(client, evening.gwen.table, base_url=LAN)
    assert (lost.status, "Thursday night" in lost.text) == (404, False)
    offer = View.visit(client, "/groups", base_url=LAN).soup.find("a", string="Sign in")
    for page in (lost, View.visit(client, offer["href"], base_url=LAN)):
        url, data = page.form("Open it here", link=f" <{link}>. ")
        assert client.post(LAN + url, data=data).location == urlsplit(link).path

    client.post(LAN + urlsplit(link).path)
    manage = View.visit(client, f"{evening.gwen.table}/manage", base_url=LAN)
    assert manage.words("#invitation").startswith(LAN)
    assert "only on this computer" not in manage.text


@pytest.mark.parametrize(
    "typed", ["", "hello", "https://example.org/", "/groups/abcdefghijkl/key/"]
)
def test_what_is_no_link_is_refused_in_its_field(app, typed):
    form = View.visit(app.test_client(), "/groups/sign-in", htmx=False)
    refused = form.press("Open it here", link=typed)
    assert (refused.status, refused.invalid) == (400, ["link"])


def test_a_pasted_invitation_is_opened_at_this_address(evening):
    form = View.visit(evening.device().client, "/groups/sign-in", htmx=False)
    joining = form.press("Open it here", link=f"http://127.0.0.1:8000{evening.gwen.invitation}")
    assert joining.words("h1") == "Thursday night"


@pytest.mark.parametrize("button", ["Sign out", "Sign in as Ann"])
def test_a_game_master_stays_signed_in_until_they_have_saved_their_link(evening, button):
    gwen = evening.gwen
    url = f"{gwen.table}/me" if button == "Sign out" else evening.ann.private_link
    page = View.visit(gwen.client, url, htmx=False)
    assert page.words("#link-to-save").endswith(gwen.private_link)
    refused = page.press(button)
    assert (refused.status, gwen.open("/manage").status) == (409, 200)
    assert "Save your private link first" in refused.text
    page.press(button, saved="on")
    assert gwen.open("/manage").status in (403, 404)


@pytest.mark.parametrize(
    ("who", "path", "button", "fields", "said"),
    [
        ("ann", "/me", "Change it", {"nickname": "Александра Владимировна"}, "nickname is saved"),
        ("ann", "/me", "Replace my link", {}, "link is replaced"),
        ("ann", "/me", "Sign out", {}, "signed out"),
        ("ann", "/me", "Leave for good", {}, "left the group"),
        ("gwen", "/manage", "Save", {"name": "Ours", "zone": "UTC"}, "time zone are saved"),
        ("gwen", "/manage", "Replace it", {}, "invitation is replaced"),
    ],
)
def test_a_form_says_what_it_did(evening, who, path, button, fields, said):
    page = getattr(evening, who).open(path)
    assert not page.soup.select(".confirmed")
    assert said in page.press(button, **fields).words(".confirmed[role=status]")


def test_a_confirmation_that_does_not_fit_its_page_is_left_out(app):
    page = View.visit(app.test_client(), "/groups?done=playing")
    assert (page.status, page.soup.select(".confirmed")) == (200, [])
