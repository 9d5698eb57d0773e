"""The map on the Story page."""

import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.packs.editing import Tab
from tests.packs.stories import numbered, shapes, story
from webgame.adventures.format.reachability import routes_of
from webgame.packs.model import checked
from webgame.packs.starters import EMPTY, starters
from webgame.packs.story_map import map_of

SOURCES = starters() | shapes()


def story_page(app, source):
    return Tab.open(app.test_client(), f"/workshop/{app.extensions['packs'].create(source)}/story")


def arrows_of(source):
    return {(arrow.source.id, arrow.target.id) for arrow in map_of(checked(source)).arrows}


def straight_parts(path):
    """The level and upright parts of a path, as (left, top, right, bottom)."""
    x = y = 0
    for command, numbers in re.findall(r"([A-Za-z])([-\d ]+)", path):
        values, (old_x, old_y) = list(map(int, numbers.split())), (x, y)
        x = values[-2] if command in "MC" else {"H": values[0], "h": x + values[0]}.get(command, x)
        y = values[-1] if command in "MCV" else y
        if command not in "MC":
            yield min(x, old_x), min(y, old_y), max(x, old_x), max(y, old_y)


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def assert_tidy(drawn):
    """Every box is in view and clear of the others, and no arrow runs under one."""
    places = {box: (box.x, box.y, box.x + box.width, box.y + box.height) for box in drawn.boxes}
    for left, top, right, bottom in places.values():
        assert 0 <= left <= right - 44 <= drawn.width - 44
        assert 0 <= top <= bottom - 44 <= drawn.height - 44
    assert not any(overlap(*pair) for pair in combinations(places.values(), 2))
    solid = [place for box, place in places.items() if box.kind != "decks"]
    for part in {part for arrow in drawn.arrows for part in straight_parts(arrow.path)}:
        assert not any(overlap(part, place) for place in solid)


@pytest.mark.parametrize("name", SOURCES)
def test_every_part_is_a_named_link_and_nothing_overlaps(app, name):
    file, page = checked(SOURCES[name]), story_page(app, SOURCES[name])
    assert not file.problems
    parts = [
        (kind, id) for kind in ("scenes", "decks", "endings") for id in file.values.get(kind, ())
    ]
    links = page.soup.select("#map a:has(> title)")
    assert sorted(link["href"] for link in links) == sorted(
        f"/workshop/{page.key}/{kind}/{id}" for kind, id in parts
    )
    assert links[0]["data-id"] == file.adventure.start
    assert not page.soup.select("#map [style], #map :is(.faulty, .unreached)")
    assert bool(page.soup.select("[data-left-out]")) == (name == "tangle")
    assert_tidy(map_of(file))
    assert map_of(file) is map_of(checked(SOURCES[name]))


@pytest.mark.parametrize("name", ["braid", "line", "tree"])
def test_each_way_on_has_an_arrow(name):
    routes = routes_of(checked(SOURCES[name]).adventure)
    assert arrows_of(SOURCES[name]) == {(a, b) for a, onward in routes.items() for b in onward}


def test_a_deck_frames_its_scenes_and_death_has_no_arrows():
    more = '[decks.road]\nscenes = ["a", "b"]\ngo = "home"\n[endings.death]\ntext = "Oh."\n'
    routes = {"gate": "road death", "a": "road gate", "b": "road gate shed", "shed": "road"}
    assert arrows_of(story(routes, more)) == {
        *(("gate", "road"), ("road", "home"), ("road", "gate")),
        *(("b", "shed"), ("shed", "road")),
    }


def test_decks_that_share_many_scenes_repeat_only_some(app):
    dealt = [f"s{number}" for number in range(100)]
    more = "".join(f"[decks.d{i}]\nscenes = {dealt}\ngo = 'home'\n" for i in range(2))
    page = story_page(app, numbered(lambda n: [100], count=100, more=more))
    assert len(page.soup.select("#map .scenes")) == 124
    assert (
        page.words("[data-id=d1] .note") == "Deck: deals 1 of 100, 76 of them drawn in other decks"
    )


def test_only_a_loop_leads_up():
    drawn = map_of(checked(story({"a": "d b", "b": "c", "c": "d", "d": "a home"})))
    assert [(up.source.id, up.target.id) for up in drawn.arrows if up.leads_up] == [("d", "a")]


def test_a_link_to_a_missing_scene_gets_no_arrow_to_one_with_a_like_name():
    assert arrows_of(story({"room1": "room3 home", "room2": "home"})) == {
        ("room1", "home"),
        ("room2", "home"),
    }


def test_what_sets_a_part_apart_is_in_its_name(app):
    page = story_page(app, starters()["example"] + '[scenes.attic]\ntext = "Dust."\n')
    names = {link["data-id"]: link.title.text.strip() for link in page.soup.select("#map a")}
    assert names == {
        "door": "The door. The start. Challenges: Columns. Leads to Rats; Bed.",
        "rats": "Rats. Challenges: Match and eliminate. Leads to The last cheese.",
        "bed": "Bed. Ending.",
        "cheese": "The last cheese. Victory.",
        "attic": "Attic. Cannot be reached. 2 to mend.",
    }
    assert page.soup.select("[data-id=door] .start-mark")
    assert page.soup.select(".unreached[data-id=attic] .problem-mark")


@pytest.mark.parametrize("title", ["</text></title><x-injected>", "W" * 120, "龍" * 120, "a " * 60])
def test_any_title_stays_text_in_two_lines(app, title):
    page = story_page(app, starters()["example"].replace('"The door"', f'"{title}"'))
    lines = [line.text for line in page.soup.select("[data-id=door] > svg text:not(.note)")]
    assert len(lines) == 2
    assert title.replace(" ", "").startswith("".join(lines).replace(" ", "").removesuffix("…"))
    assert not page.soup.select("x-injected")


@pytest.mark.parametrize(
    ("source", "boxes"),
    [
        (EMPTY, 0),
        ("scenes = 3\ndecks = [1]", 0),
        ("format = 9\n[scenes.a]\n[decks.b]\nscenes = ['a']", 2),
        ("[scenes.a]\n[decks.a]\n[endings.a]\n[scenes.death]\n[scenes.'a b']", 4),
        ("start = 'e'\n[endings.e]\n[decks.d]\nscenes = ['x', 3]\ngo = ['d']", 2),
        ("[[scenes]]\ntitle = 1\n[[decks]]\nscenes = 'a'", 0),
        (numbered(lambda n: [n + 1], count=1500), 601),
    ],
    ids=range(7),
)
def test_a_draft_with_any_problems_has_a_map(app, source, boxes):
    page = story_page(app, source)
    assert (page.status, len(page.soup.select("#map a"))) == (200, boxes)


SCENES = [f"s{number}" for number in range(12)]
PLACES = st.sampled_from([*SCENES, "d0", "d1", "home", "death", "gone"])


@settings(max_examples=60)
@given(
    st.fixed_dictionaries({name: st.lists(PLACES, max_size=4).map(" ".join) for name in SCENES}),
    st.lists(st.tuples(st.lists(st.sampled_from(SCENES)), PLACES), max_size=2),
)
def test_any_links_and_decks_are_laid_out_tidily(routes, decks):
    more = (f"[decks.d{i}]\nscenes = {dealt}\ngo = '{go}'\n" for i, (dealt, go) in enumerate(decks))
    drawn = map_of(checked(story(routes, "".join(more))))
    assert {box.id for box in drawn.boxes} >= set(SCENES)
    assert_tidy(drawn)
