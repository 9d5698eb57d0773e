import gzip
import tomllib
import unicodedata
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.adventures.stories import CELLAR, MILL, edited
from webgame.adventures.format.problems import BrokenAdventure
from webgame.adventures.format.reader import read_adventure
from webgame.adventures.format.source import MAX_BYTES


def problems(data):
    with pytest.raises(BrokenAdventure) as caught:
        read_adventure(data if isinstance(data, bytes) else data.encode())
    return caught.value.problems


def meaning(data):
    adventure = read_adventure(data)
    return [*astuple(adventure.characters["zoe"]), adventure.title, adventure.scenes]


def test_the_manuals_example_is_thirty_lines_and_has_no_problem():
    assert len(CELLAR.splitlines()) == 30
    assert read_adventure(CELLAR.encode()).title == "The Cellar"


def test_a_file_of_version_1_still_opens():
    adventure = read_adventure(MILL.encode())
    sheet = adventure.characters["zoe"].sheet
    assert sheet.plain["weapon"] == ["Pistol: RR .45", "Bomb: RRR 1x A"]
    fight = adventure.scenes["yard"].choices[1].challenge
    assert str(fight.options_for(sheet).opponent) == "Ghost: B1 R2"
    assert adventure.scenes["store"].choices[0].win.go == "rooms"


@pytest.mark.parametrize(
    "data",
    [
        MILL.encode("utf-8-sig"),
        MILL.replace("\n", "\r\n").encode(),
        MILL.replace("\n", "\r").encode(),
        MILL.replace("\n", "\r\n").encode("utf-16"),
        MILL.encode("utf-16-be"),
        MILL.encode("utf-16-le"),
        MILL.encode("utf-32"),
        MILL.encode("utf-32-le"),
        MILL.encode() + b"\x1a",
        f"```toml\n{MILL}```\n".encode(),
        unicodedata.normalize("NFD", MILL).encode(),
        edited(MILL, ("RRR 1x A", "rrr  AREA, X1"), ('"lockpick"', '"Lockpick"')).encode(),
        edited(MILL, ('"lockpick"', '"Columns"'), ('"mutantor"', '"MUTANTOR!"')).encode(),
        edited(MILL, ("RR .45", "rr .45 Ammo"), (".45 x2", "2X .45")).encode(),
    ],
    ids=range(14),
)
def test_a_file_means_the_same_however_it_was_saved(data):
    assert meaning(data) == meaning(MILL.encode())


def test_text_may_be_indented_in_the_file():
    text = edited(MILL, ('"Millstones."', '"""\n    Mill\n\n    stones.\n    """'))
    assert read_adventure(text.encode()).scenes["stones"].text == "Mill\n\nstones."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (MILL.encode("cp1252"), "Line 3 is not UTF-8"),
        (b"", "empty"),
        (b"\xef\xbb\xbf\n\n\xe9", "Line 3 is not UTF-8 text"),
        (b"PK\x03\x04", "word processor"),
        (b"PK\x03\x04\x14\0\xff", "word processor"),
        (gzip.compress(MILL.encode()), "compressed"),
        (b"%PDF-1.4\n1 0 obj", "PDF"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3", "PDF"),
        (b"{\\rtf1 format = 1}", "rich text"),
        (b"#" * (MAX_BYTES + 1), "limit is 256 KB"),
        ("title = “Mill”", "straight quotes"),
        ("format = 1\nstart = yard", "line 2: This is not valid TOML"),
        ("[scenes.café]", "accents in quotes"),
        ("\xa0title = 'Mill'", "invisible character"),
        ("a = " + "[" * 5000, "nested"),
        ("a." * 50_000 + "a = 1", "nested"),
        ("a = " + "9" * 5000, "too many digits"),
        ("format = 3\nnovelty = true", "reads formats 1 and 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, cause):
    (problem,) = problems(data)
    assert cause in str(problem)


FAULTS = [
    ('author = "Pips', 'autor = "Pips', "Did you mean “author”?"),
    ('text = "Sacks."', 'Text = "Sacks."', "Did you mean “text”?"),
    ("hp = 30", 'hp = "30"', "a whole number"),
    ("skill = 2", "skill = 11", "from 0 to 10"),
    ('art = "camp"', 'art = "cmap"', "Did you mean “camp”?"),
    ('"Ghost: B1 R2"', '"Ghost: B1 R7"', "a die shows 1 to 6"),
    ('"Flail: BBB"', '"Flail: BBB 2x"', "Only 1x exists"),
    ("tolerance = 30", "tolerence = 30", "Did you mean “tolerance”?"),
    ("game = 23, target = 17", "game = 23, target = 997", "No roll of 4 dice"),
    ("rolls = 2,", 'mode = "free",', "never won or lost"),
    ('go = "rooms"', 'go = "romos"', "Did you mean “rooms”?"),
    ('"bread", ".45"]', '"bread", ".54"]', "no item or ammo “.54”"),
    ('unless = "quiet"', 'unless = "queit"', "Did you mean “quiet”?"),
    ('character = "zoe"', 'character = "Zoe"', "Did you mean “zoe”?"),
]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        *FAULTS,
        ('opponent = "ghost"', 'opponent = "gost"', "Did you mean “ghost”?"),
        ('["pistol",', '["pistl",', "Did you mean “pistol”?"),
        ("tolerance = 30", "skill = 3", "comes from the character"),
        ('game = "combat"', 'game = "combta"', "Did you mean “combat”?"),
        ("draw = 2", "draw = 4", "from 1 to 3"),
        ('"Stale."', '"Stale\\b."', "control character"),
    ],
)
def test_one_slip_is_one_problem_with_its_line_and_a_suggestion(old, new, advice):
    (problem,) = problems(edited(MILL, (old, new)))
    assert problem.line == MILL[: MILL.index(old)].count("\n") + 1
    assert advice in problem.message


def test_every_problem_is_reported_at_once_in_the_order_of_the_file():
    found = problems(edited(MILL, *(fault[:2] for fault in FAULTS)))
    assert len(found) == len(FAULTS)
    assert [p.line for p in found] == sorted(p.line for p in found)
    assert "scenes.yard.choices[1].challenge.tolerence: Unknown key" in "".join(map(str, found))


LOOP = """
[scenes.up]
text = "Up."
choices = [{ text = "Down", go = "down" }]
[scenes.down]
text = "Down."
choices = [{ text = "Up", go = "up", challenge = { game = "combat" } }]
"""


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (MILL + '[endings.lost]\ntext = "?"', "endings.lost", "Nothing that can be reached"),
        (edited(MILL, ('"Run"\ngo = "fled"', '"Run"')), "loft.choices[3]", "dead end"),
        (edited(MILL, ('"Sacks."\nchoices', '"Sacks."\n#')), "scenes.store", "dead end"),
        (edited(MILL, ('"Go on" }]', '"Go on", spend = "key" }]')), "scenes.sto", "dead end for"),
        (edited(MILL, ('go = "fled"\n', 'go = "up"\n')) + LOOP, "scenes.down", "no way out"),
        (edited(MILL, ("victory = true", "")), "endings", "No ending can be won"),
        (edited(MILL, ('skill = 1, items = "key"', "skill = 1")), "needs.items", "Nothing gives"),
        (
            edited(MILL, ("[[scenes.yard.asides]]", "[scenes.yard.asides]")),
            "asides",
            "two brackets",
        ),
    ],
    ids=range(8),
)
def test_a_story_that_could_strand_a_player_is_refused(text, place, words):
    found = problems(text)
    assert all(place in str(problem) and words in problem.message for problem in found)


def test_a_mark_and_its_absence_are_together_a_sure_way_on():
    pair = '{ text = "A", needs.marks = "quiet" }, { text = "B", needs.unless = "quiet" }]'
    assert read_adventure(edited(MILL, ('{ text = "Go on" }]', pair)).encode())


def test_a_flood_of_problems_is_cut_short():
    found = problems("format = 1\n" + "".join(f"key{n} = 1\n" for n in range(5000)))
    assert len(found) == 201
    assert "stops at 200" in found[-1].message


VALUES = ["0", "-1", "1.5", "nan", "true", '""', '"none"', '"yard"', '"death"', "[]", "[[]]", "{}"]
VALUES += ["[{}]", "{ a = 1 }", "1979-05-27", '["", " "]', '"RR"', "0x" + "f" * 5000, '"\\u0000"']
LINES = MILL.splitlines()


@pytest.mark.slow
@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, len(LINES) - 1), st.sampled_from(VALUES), st.integers(0, 3)),
        max_size=3,
    )
)
def test_any_value_anywhere_is_read_or_reported_and_never_crashes(edits):
    lines = list(LINES)
    for index, value, nth in edits:
        parts = lines[index].split(" = ")
        head = parts[: 1 + nth % max(1, len(parts) - 1)]
        lines[index] = " = ".join([*head, value]) + " }" * (len(head) > 1) if parts[1:] else ""
    text = "\n".join(lines)
    try:
        adventure = read_adventure(text.encode())
    except BrokenAdventure as broken:
        assert broken.problems  # noqa: PT017
    else:
        assert set(adventure.scenes) == set(tomllib.loads(text)["scenes"])


@pytest.mark.parametrize("more", ['go = "yard"', "hp = 3"])
def test_nothing_can_follow_a_lost_fight(more):
    text = edited(MILL, ('"You join it."', f'"You join it.", {more}'))
    with pytest.raises(BrokenAdventure, match="To lose a fight is to die"):
        read_adventure(text.encode())
