"""Every route, tried by everyone who must not use it. A new route must be listed here."""

import io
import re
from urllib.parse import urlsplit

import pytest

from tests.site import View
from webgame.storage import snapshot

ANYONE = {"GET ", "POST ", "GET /sign-in", "POST /sign-in", "POST /<group_id>/sign-out"}
WITH_A_SECRET = {
    f"{method} /<group_id>/{door}"
    for method in ("GET", "POST")
    for door in ("join/<secret>", "key/<member_id>/<secret>")
} | {"GET /<group_id>/tv/<secret>"}
MEMBERS = [
    "GET /<group_id>",
    "GET /<group_id>/standings",
    "GET /<group_id>/log",
    "GET /<group_id>/news",
    "GET /<group_id>/members",
    "GET /<group_id>/me",
    "POST /<group_id>/me",
    "GET /<group_id>/challenges",
    "GET /<group_id>/challenges/<challenge_id>",
    "GET /<group_id>/games/<attempt_id>",
    "GET /<group_id>/members/<member_id>/entries",
    "GET /<group_id>/games/<attempt_id>/replay",
]
THE_PLAYER = ["POST /<group_id>/games/<attempt_id>"]
THE_OWNER = [
    "GET /<group_id>/members/<member_id>",
    "POST /<group_id>/members/<member_id>",
    "POST /<group_id>/use",
]
"""Ann may use these for her own sheet, unless the sheets are locked."""
MASTER = [
    "GET /<group_id>/manage",
    "POST /<group_id>/manage",
    "POST /<group_id>/invitation",
    "POST /<group_id>/playing",
    "GET /<group_id>/export.json",
    "GET /<group_id>/export/<part>.csv",
    "GET /<group_id>/members/<member_id>",
    "POST /<group_id>/members/<member_id>",
    "GET /<group_id>/send/<game_id>",
    "POST /<group_id>/send/<game_id>",
    "GET /<group_id>/drafts",
    "GET /<group_id>/reading",
    "POST /<group_id>/drafts/<draft_id>/copy",
    "POST /<group_id>/drafts/<draft_id>/move",
    "POST /<group_id>/drafts/<draft_id>/send",
    "POST /<group_id>/drafts/<draft_id>/delete",
    "POST /<group_id>/games/<attempt_id>/next",
    "POST /<group_id>/games/<attempt_id>/call-off",
    "POST /<group_id>/deal",
    "POST /<group_id>/lock",
    "GET /<group_id>/tv",
    "POST /<group_id>/tv",
    "POST /<group_id>/entries/<entry_id>/undo",
    "POST /<group_id>/entries/<entry_id>/undo-line",
    "POST /<group_id>/challenges/<challenge_id>/retry",
    "POST /<group_id>/challenges/<challenge_id>/withdraw",
    "POST /<group_id>/challenges/<challenge_id>/delete",
    "POST /<group_id>/members/<member_id>/link",
    "POST /<group_id>/members/<member_id>/remove",
    "POST /<group_id>/delete",
]
IN_THEIR_OWN_FILES = {
    "GET /<group_id>/character",
    "GET /<group_id>/discord",
    "POST /<group_id>/discord",
    "POST /<group_id>/discord/disconnect",
}
"""test_discord_pages.py and packs/test_in_groups.py try these, as they need more of a scene."""
ISSUED_LINK = "GET /<group_id>/members/<member_id>/link"


class Scene:
    """Ann has finished a challenge that Bob has still to play. Each request is about Ann."""

    def __init__(self, evening):
        self.evening, ann = evening, evening.ann
        evening.gwen.send()
        ann.follow(".called a").play_out()
        self.game = ann.round("lockpick")
        self.values = {
            "group_id": ann.table.split("/")[-1],
            "member_id": ann.id,
            "challenge_id": evening.gwen.open().soup.select_one("[id^=more-]")["id"][5:],
            "attempt_id": ann.open().soup.select_one("[id^=go-]")["id"][3:],
            "game_id": "lockpick",
            "part": "results",
        }
        gwen = evening.gwen
        gwen.send("combat", **{"send.turns": "order"})
        for title in "AB":
            gwen.send(title=title, **{"send.do": "save"})
        for gift in ("Rope", "Key"):
            gwen.post("/deal", gift=ann.id, things=gift)
        first, last = (card["id"][6:] for card in gwen.open("/drafts").soup.select(".contest"))
        turn = gwen.follow("[id^=more-]").soup.select_one("[id^=next-]")["id"][5:]
        undo = gwen.open(f"/members/{ann.id}/entries").soup.select("[id^=undo-]")
        self.values |= {"draft_id": first, "entry_id": undo[1]["id"][5:]}
        self.other_values = {
            "/undo-line": {"entry_id": undo[0]["id"][5:]},
            "/next": {"attempt_id": turn},
            "/call-off": {"attempt_id": turn},
            "<draft_id>/delete": {"draft_id": last},
        }
        self.forms = {
            "/playing": {"plays": "on"},
            "/deal": {"damage": "party", "amount": "1"},
            "/use": {"item": "Rope"},
            "/tv": {"do": "replace"},
            "/lock": {"locked": "yes"},
            "/me": {"nickname": "Robert"},
            "/manage": {"name": "Thursday night", "zone": "UTC"},
            "<member_id>": {"hp": "1"},
            "<game_id>": {"title": "Mine", "send.to": "all"},
            "/retry": {"member": ann.id},
            "/delete": {"name": "Thursday night"},
            "<attempt_id>": {"stamp": self.game.stamp, "move": "roll"},
        }

    def ask(self, device, route, headers=None, **values):
        method, rule = route.split(" ")
        other = next((ids for end, ids in self.other_values.items() if rule.endswith(end)), {})
        values = self.values | other | values
        url = "/groups" + re.sub("<(.*?)>", lambda name: values[name[1]], rule)
        form = next((form for end, form in self.forms.items() if rule.endswith(end)), {})
        data = form if method == "POST" else None
        return device.client.open(url, method=method, data=data, headers=headers, buffered=True)

    def stored(self):
        snapshot.dump(self.evening.app.extensions["groups"].database, out := io.BytesIO())
        return out.getvalue()


@pytest.fixture
def scene(evening):
    return Scene(evening)


def test_every_route_is_listed_here(app):
    routes = {
        f"{method} {rule.rule.removeprefix('/groups')}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods & {"GET", "POST"}
        if rule.endpoint.startswith("groups.")
    }
    assert routes == {
        *ANYONE,
        *WITH_A_SECRET,
        *MEMBERS,
        *THE_PLAYER,
        *THE_OWNER,
        *MASTER,
        *IN_THEIR_OWN_FILES,
        ISSUED_LINK,
    }


def test_outsiders_see_nothing_and_change_nothing(scene, evening):
    invitation, group = evening.gwen.invitation, scene.values["group_id"]
    removed, signed_out = (evening.device().join(invitation, name) for name in ("Cy", "Di"))
    evening.gwen.post(f"/members/{removed.id}/remove")
    signed_out.post("/sign-out")
    lost = evening.device().join(invitation, "Ed")
    evening.gwen.post(f"/members/{lost.id}/link")
    neighbour = evening.device().found("Another group")
    theirs = neighbour.client.get_cookie(
        "webgame" + neighbour.table.replace("/", "."), path=neighbour.table
    )
    neighbour.client.set_cookie(f"webgame.groups.{group}", theirs.value, path=evening.ann.table)

    before = scene.stored()
    for device in (evening.device(), removed, signed_out, lost, neighbour):
        for route in [*MEMBERS, *THE_PLAYER, *THE_OWNER, *MASTER, *IN_THEIR_OWN_FILES]:
            real, unreal = scene.ask(device, route), scene.ask(device, route, group_id="a" * 12)
            assert (real.status_code, real.text) == (404, unreal.text), route
    assert scene.stored() == before


def test_a_member_cannot_act_as_the_game_master_or_as_another_member(scene, evening):
    before = scene.stored()
    for route in [*MASTER, *THE_PLAYER]:
        assert scene.ask(evening.bob, route).status_code == 403, route
    assert scene.ask(evening.gwen, THE_PLAYER[0]).status_code == 403
    assert scene.ask(evening.bob, "POST /<group_id>/use").status_code == 409
    assert scene.stored() == before


def test_the_owner_of_a_sheet_changes_it_only_while_the_sheets_are_unlocked(scene, evening):
    evening.gwen.post("/lock", locked="yes")
    before = scene.stored()
    assert {scene.ask(evening.ann, route).status_code for route in THE_OWNER} == {403}
    assert scene.stored() == before
    evening.gwen.post("/lock", locked="no")
    assert [scene.ask(evening.ann, r).status_code for r in THE_OWNER[::-1]] == [303, 303, 200]


def test_a_game_master_has_no_power_over_another_group(scene, evening):
    other = evening.device().found("Another group")
    before = scene.stored()
    for route in [*MEMBERS, *THE_PLAYER, *MASTER]:
        if re.search("member_id|challenge_id|attempt_id|draft_id|entry_id", route):
            response = scene.ask(other, route, group_id=other.table.split("/")[-1])
            assert response.status_code == 404, route
    assert other.send(**{"send.to": evening.ann.id}).status == 409
    assert other.post("/deal", damage=evening.ann.id, amount="1").status == 404
    for query in (f"draft={scene.values['draft_id']}", f"like={scene.values['challenge_id']}"):
        assert other.open(f"/send/lockpick?{query}").status == 404
    assert scene.stored() == before


def test_the_same_requests_work_for_those_who_may_make_them(scene, evening):
    for device, routes in [(evening.bob, MEMBERS), (evening.gwen, MASTER)]:
        for route in routes:
            before, posts = scene.stored(), route.startswith("POST")
            assert scene.ask(device, route).status_code in (200, 303 if posts else 200), route
            assert (scene.stored() != before) == posts, route


def test_another_site_cannot_post_for_a_member(scene, evening):
    before = scene.stored()
    for route in (route for route in MASTER if route.startswith("POST")):
        response = scene.ask(evening.gwen, route, {"Origin": "http://elsewhere.invalid"})
        assert response.status_code == 403
    assert scene.stored() == before


def test_no_page_shows_a_member_a_secret_of_someone_elses(scene, evening):
    secrets = [
        link.split("/")[-1]
        for link in (evening.gwen.invitation, evening.gwen.private_link, evening.ann.private_link)
    ]
    pages = "".join(scene.ask(evening.bob, route).text for route in MEMBERS)
    assert not [secret for secret in secrets if secret in pages]
    pages = "".join(scene.ask(evening.gwen, r).text for r in MEMBERS + MASTER if "GET" in r)
    assert secrets[0] in pages
    assert secrets[2] not in pages


def test_a_new_link_can_be_reloaded_by_the_master_who_issued_it_until_it_is_replaced(
    scene, evening
):
    gwen, route = evening.gwen, ISSUED_LINK.replace("GET", "POST")
    assert scene.ask(gwen, ISSUED_LINK).status_code == 404
    page = scene.ask(gwen, route).location
    first, again = (View.visit(gwen.client, page).words("#private-link") for _ in range(2))
    assert first == again
    assert evening.bob.client.get(page).status_code == 403
    assert evening.device().client.get(page).status_code == 404
    evening.device().enter(urlsplit(first).path).open("/me").press("Replace my link")
    assert gwen.client.get(page).status_code == 404


def test_a_wrong_secret_opens_no_door_and_names_no_group(scene, evening):
    before = scene.stored()
    for route in WITH_A_SECRET:
        real = scene.ask(evening.device(), route, secret="a" * 24)
        unreal = scene.ask(evening.device(), route, secret="é", group_id="b" * 12)
        assert (real.status_code, real.text) == (404, unreal.text)
    assert scene.stored() == before


def test_a_link_preview_does_nothing(scene, evening):
    before = scene.stored()
    for link in (evening.gwen.invitation, evening.ann.private_link):
        preview = evening.device()
        response = preview.client.get(link)
        assert response.status_code == 200
        assert "Set-Cookie" not in response.headers
        assert View.visit(preview.client, evening.ann.table).status == 404
    assert scene.stored() == before
