"""The pages to print, other than gamebooks: what they say, and what they refuse."""

import re
from itertools import product

import pytest

from tests.packs.editing import Tab
from tests.printing.samples import EVERY_KEY, LONGEST_PAGES, TEN_TARGETS, largest_pack, pack
from tests.site import View, make_app
from webgame import odds
from webgame.adventures.format.reader import read_adventure
from webgame.adventures.gear import gear_of
from webgame.odds.combat.battle import work
from webgame.odds.combat.studies import MAX_CHART_WORK
from webgame.odds.games import ANALYSES
from webgame.odds.solver import percent
from webgame.rules.games import GAMES
from webgame.web.middleware import rate_limits
from webgame.web.urls import game_url
from webgame.web.views.printing.matchups import parts_of


def words(element):
    return " ".join(element.get_text().split())


@pytest.fixture
def add(app):
    folder = app.extensions["settings"].data_dir / "adventures"
    folder.mkdir(parents=True, exist_ok=True)
    return lambda name, text: (folder / f"{name}.toml").write_text(text, "utf-8")


def test_the_index_leads_to_every_kind_of_page_and_none_is_indexed(client):
    links = [a["href"] for a in View.visit(client, "/print").soup.select("main a")]
    assert len(links) == len(GAMES) + 4 + 2 + 2 * 3
    for link in links:
        view = View.visit(client, link)
        assert view.soup.select_one(".paper"), link
        assert view.soup.select_one("button#print")
        assert view.response.headers["X-Robots-Tag"] == "noindex, nofollow"


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("/", "/print"),
        ("/rules/23", "/print/23"),
        ("/adventures/long-road", "/print/gamebook/long-road"),
    ],
)
def test_the_site_leads_here(client, page, link):
    assert View.visit(client, page).soup.select_one(f"main a[href='{link}']")


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_preset_has_an_example_and_the_credit(app, client, game):
    for preset in game.presets:
        with app.test_request_context():
            view = View.visit(client, game_url("print.game", game, preset.options))
        assert view.soup.select(".example li, .stages li")
        assert game.credit in view.words(".foot")
        assert not re.search(r"[a-z]\.[A-Z]", view.words(".halves")), "A space is missing."


@pytest.mark.parametrize(
    ("url", "said", "unsaid"),
    [
        ("23?target=7&dice=3&use=any", "three dice. Join one or more .* exactly 7", "Every die"),
        ("23?fractions=no&unsolvable=lose", "whole number.*the dice’s fault", "a fraction"),
        ("lockpick?tolerance=10&skill=2", "within 30 of zero.*−30 to 30.*15 .* 60 ", "add the"),
        ("lockpick?operation=add&columns=2", "two cells.*once more.*add the two.* 77", "zero"),
        ("combat?strikes=choose&weapon=RR+A", "holding back.*area", "1x|as many targets|ammo"),
        ("combat?weapon=RR+1x+nails&ammo=none", "as many targets.*1x.*nails ×0", "area"),
        ("mutantor?pushes=2&lasts=triple&target=41", "triples cost.*2 pushes.*33 or more", "stay"),
        ("mutantor?mode=free", "no target", "You win|push|How it ends"),
        ("mutantor?rolls=1&target=19", "cannot be won", "push"),
    ],
)
def test_the_rules_are_those_of_the_settings(client, url, said, unsaid):
    text = View.visit(client, f"/print/{url}").words(".paper")
    assert re.search(said, text)
    assert not re.search(unsaid, text)


@pytest.mark.parametrize("url", [url for url in LONGEST_PAGES if "/23?" in url] + ["/print/23"])
def test_an_example_of_23_is_right_for_its_settings(client, url):
    view = View.visit(client, url)
    target = int(view.words(".title b"))
    for line in view.soup.select(".example li"):
        dice = [die["aria-label"] for die in line.select(".die")]
        answer = words(line.b).partition(" = ")[0]
        assert all(answer.count(face) <= dice.count(face) for face in "123456")
        assert eval(answer.translate(str.maketrans("×÷−", "*/-"))) == pytest.approx(target)


@pytest.mark.parametrize("query", ["columns=2&tolerance=3", "columns=4&operation=add&skill=9"])
def test_an_example_of_a_lock_uses_its_dice_and_adds_up(client, query):
    view = View.visit(client, f"/print/lockpick?{query}")
    dice = sorted(die["aria-label"] for die in view.soup.select(".stages .die"))
    top, sign, bottom, total = re.search(
        r"(\d+) (.) (\d+) = (.?\d+)", view.words(".stages + p")
    ).groups()
    assert sorted(top + bottom) == dice
    assert (len(top), sign) == ((4, "+") if "add" in query else (2, "−"))
    assert int(total.replace("−", "-")) == int(top) + int(bottom) * (1 if sign == "+" else -1)


def test_the_settings_form_leads_to_a_short_address(client):
    reply = client.get("/print/lockpick?tolerance=10&skill=0&target=&apply=")
    assert reply.location == "/print/lockpick?tolerance=10"


@pytest.mark.parametrize(
    ("url", "field"),
    [
        ("/print/lockpick?tolerance=wide&skill=7", "tolerance"),
        ("/print/23?dice=3&target=997", "target"),
        ("/print/matchups?hp=700", "hp"),
    ],
)
def test_bad_settings_are_marked_and_kept(client, url, field):
    view = View.visit(client, url)
    assert (view.status, view.invalid, view.soup.select(".paper")) == (400, [field], [])
    assert f"{field}={view.soup.select_one(f'[name={field}]')['value']}" in url


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("chess", 404, "no game"),
        ("23/blanks", 404, "no blank sheet"),
        ("gamebook/none", 404, "no adventure or pack"),
        ("cards/broken", 409, "has a mistake"),
        ("matchups/unarmed", 404, "need a weapon and an opponent"),
        ("matchups?part=2", 400, "from 1 to 1"),
        ("matchups?weapon=RR", 400, "its own lists"),
        ("matchups?colour=red", 400, "Unknown option"),
    ],
)
def test_a_refusal_names_its_cause(client, add, url, status, cause):
    add("broken", "title = ")
    add("unarmed", pack([], ["B1"]))
    view = View.visit(client, f"/print/{url}")
    assert (view.status, cause in view.text) == (status, True)


def test_cards_and_matchups_have_what_is_listed_and_what_is_written_in_place(client, add):
    add("lot", EVERY_KEY)
    cards = View.visit(client, "/print/cards/lot").soup.select(".cut-outs li")
    assert [words(card.h3) for card in cards] == ["Gun <s>", "Spare", "Oar", "Hook", "Crab", "Mate"]
    assert {client.get(card.img["src"]).mimetype for card in cards} == {"image/svg+xml"}
    assert words(cards[3]) == "Weapon Hook R B B 1x. Rolled once, then gone."
    table = View.visit(client, "/print/matchups/lot?figure=success&hp=3")
    assert table.words("thead") == "WeaponCrab B1 R2Mate B3 B4"
    assert "Chance to survive" in table.words(".title")
    chance = odds.figures("combat", weapon="BBB", opponent="B3 B4", hp=3)["success"]
    assert words(table.soup.select("tbody tr")[2].select("td")[1]) == percent(chance, 0)


def test_a_published_pack_prints_and_has_a_gamebook_only_if_it_has_a_story(client):
    lists = 'format = 2\ntitle = "Kit"\n[weapons]\na = "Axe: BBB"\n[opponents]\nb = "Bat: R1"'
    for source, book in ((lists, 404), (EVERY_KEY, 200)):
        tab = Tab.start(client, source)
        urls = [f"/print/{kind}/{tab.pack.slug}" for kind in ("cards", "matchups", "gamebook")]
        assert [client.get(url).status_code for url in urls] == [404, 404, 404]
        tab.at("/publish").click("publish")
        assert [client.get(url).status_code for url in urls] == [200, 200, book]
        assert tab.pack.slug not in client.application.test_client().get("/print").text


def test_a_wide_and_long_table_has_every_pair_once_under_its_labels(client, add):
    weapons, opponents = [f"W{n}: RR" for n in range(23)], [f"O{n}: B1" for n in range(22)]
    add("wide", pack(weapons, opponents))
    pairs, url = [], "/print/matchups/wide?hp=2"
    while url:
        view = View.visit(client, url)
        for page in view.soup.select(".paper"):
            assert "Hit points: 2" in words(page)
            rows, columns = page.select("[scope=row]"), page.select("[scope=col]")[1:]
            assert len(page.select("td")) == len(rows) * len(columns) <= 120
            pairs += product(map(words, rows), map(words, columns))
        url = (view.soup.find("a", string="Next part") or {}).get("href")
    labels = ([line.replace(":", "") for line in lines] for lines in (weapons, opponents))
    assert sorted(pairs) == sorted(product(*labels))


def test_no_part_of_the_largest_pack_is_more_work_than_the_lab_allows():
    gear = gear_of(read_adventure(largest_pack(TEN_TARGETS).encode()))
    parts, fight = parts_of(gear), GAMES["combat"].options.read({})
    assert sum(len(part.weapons) * len(part.opponents) for part in parts) == 100 * 100
    for part in parts[::97]:
        fights = [fight.changed(weapon=str(w), opponent=str(o)) for w, o in product(*part)]
        assert sum(map(work, fights)) <= MAX_CHART_WORK


def test_the_tables_of_difficulty_give_best_and_casual_play(client):
    tables = View.visit(client, "/print/difficulty").soup.select("section:has(table)")
    assert len(tables) == len(GAMES)
    row = next(row for row in tables[1].select("tbody tr") if words(row.th) == "±30")
    lock = GAMES["lockpick"].options.read({"tolerance": 30, "skill": 2})
    casual = percent(ANALYSES["lockpick"].casual.chance(lock), 0)
    assert words(row.select("td")[2]) == f"63% {casual}"
    assert ANALYSES["lockpick"].casual.strategy in words(tables[1])


def test_printing_counts_against_the_labs_limit(tmp_path, solvers, monkeypatch):
    monkeypatch.setattr(rate_limits, "ODDS", rate_limits.ODDS._replace(burst=2, seconds=3600))
    client = make_app(tmp_path, solvers, RATE_LIMIT="on").test_client()
    urls = "/print/cards", "/print/character", "/print/gamebook/final-notice", "/print"
    assert [client.get(url).status_code for url in urls] == [200, 200, 429, 200]
