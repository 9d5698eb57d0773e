"""Changing TOML source in place, however it is laid out."""

import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webgame.adventures.format.statements import lines_in
from webgame.packs.editor import prose
from webgame.packs.editor.controls import ProseControl, plain_text
from webgame.packs.editor.document import TomlDocument, value_at
from webgame.packs.errors import EditRefused
from webgame.packs.history import MAX_CHARACTERS, MAX_STEPS, EditHistory
from webgame.web.views.adventures.markdown import markdown

HEADERS = '''\
# The top
title = "T"  # beside the title

[scenes.a]  # beside a header
text = """
Not a # comment, and not a
[header] either. "Quotes" at the end""""

# About the first choice
[[scenes.a.choices]]
text = 'One'
win = { text = "Yes", go = "b" }  # beside a win

# About the second choice
[[scenes.a.choices]]
text = "Two"
[scenes.a.choices.win]
items = [
  "x",  # inside a list
  "y",
]

# ---- Part two

[ scenes . "b" ]
text = "B"
'''
DOTTED = """\
title = "T"
[scenes]
a.text = "A"  # beside a dotted key
a.choices = [{ text = "One", win.go = "b" }, { text = "Two" }]
b.text = "B"
[items.x]
use.hp = 1
"""
INLINE = """\
title = "T"  # all on two lines
scenes = { a = { text = "A", choices = [{ text = "1" }, { text = "2" }] }, b = { text = "B" } }"""

TEXTS = st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("\n\"'\\#[]{}"))
TRICKY = TEXTS | st.sampled_from(['"""', 'a\n"""', "a\nb\\", "\nfirst\nsecond", 'a\nb""', "'''"])
KEYS = st.sampled_from([("text",), ("win", "text"), ("win", "items"), ("win",), ("lose", "a", "b")])


def comments_in(source):
    return sorted(re.findall("# (?:The|beside|About|inside|----|all on).*?(?=  #|$)", source, re.M))


@pytest.mark.parametrize("source", [HEADERS, DOTTED, INLINE], ids=["headers", "dotted", "inline"])
@settings(max_examples=60)
@given(data=st.data())
def test_any_changes_say_what_was_meant_and_keep_every_comment(source, data):
    kept = comments_in(source)
    for step in range(6):
        document = TomlDocument(source)
        scenes = list(document.values.get("scenes", {}))
        scene = ("scenes", data.draw(st.sampled_from(scenes or ["a"])))
        count = len(value_at(document.values, (*scene, "choices")) or ())
        parts = [scene, *((*scene, "choices", index) for index in range(count))]
        part = data.draw(st.sampled_from(parts))
        change = data.draw(
            st.sampled_from(["set", "set", "unset", "add", "choice", "rename", "swap", "delete"])
        )
        if change == "add" or not scenes:
            document.add_table(("scenes", f"new-{step}"))
        elif change == "set":
            place, text = (*part, *data.draw(KEYS)), data.draw(TRICKY.map(plain_text))
            document.set(place, text)
            assert value_at(tomllib.loads(document.source()), place) == text
        elif change == "unset":
            place = *part, *data.draw(KEYS)
            document.remove(place)
            assert value_at(tomllib.loads(document.source()), place) is None
        elif change == "choice":
            document.add_table((*scene, "choices", count))
        elif change == "rename":
            document.rename(scene, f"café-{step}")
        elif change == "swap" and count > 1:
            document.swap((*scene, "choices"), 0)
        elif change == "delete":
            document.remove(part)
        source = document.source()  # It refuses a source that does not have the values.
        assert comments_in(source) == kept


def test_a_change_touches_only_its_own_line():
    document = TomlDocument(HEADERS)
    document.set(("scenes", "a", "choices", 0, "win", "hp"), -2)
    assert document.source() == HEADERS.replace('go = "b" }', 'go = "b", hp = -2 }')


def test_new_tables_go_beside_their_kin_and_above_the_next_heading():
    document = TomlDocument(HEADERS)
    document.add_table(("scenes", "a", "choices", 2))
    document.set(("scenes", "a", "choices", 2, "text"), "Three")
    added = '[[scenes.a.choices]]\ntext = "Three"\n\n'
    assert document.source() == HEADERS.replace("# ---- Part", f"{added}# ---- Part")


def test_moved_choices_take_their_comments():
    document = TomlDocument(HEADERS)
    document.swap(("scenes", "a", "choices"), 0)
    found = re.findall("second choice|Two|first choice|One", document.source())
    assert found == ["second choice", "Two", "first choice", "One"]


def test_a_source_that_does_not_hold_the_values_meant_is_refused():
    document = TomlDocument("number = nan\n")
    document.set(("title",), "T")
    assert document.source() == 'number = nan\ntitle = "T"\n'
    document.values["title"] = "Not what was written"
    with pytest.raises(EditRefused, match="under Source"):
        document.source()


def test_lines_are_found_past_texts_that_look_like_toml():
    lines = lines_in(HEADERS)
    assert ("header",) not in lines
    assert lines["scenes", "a", "choices", 1, "win", "items"] == 18
    assert lines["scenes", "b", "text"] == 26


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ('"Who?"\r\n"Me."', "<p>&quot;Who?&quot;<br />\n&quot;Me.&quot;</p>"),
        ("One.\r\n\r\n\tTwo, indented.", "<p>One.</p>\n<p>Two, indented.</p>"),
        ("From Word\x0bwith a soft break", "<p>From Word<br />\nwith a soft break</p>"),
        ("Take:\n- rope\n- a lamp", "<p>Take:</p>\n<ul>\n<li>rope</li>\n<li>a lamp</li>\n</ul>"),
        ("He waits.\n---\nLater.", "<p>He waits.</p>\n<hr />\n<p>Later.</p>"),
        ("D**n it, f***ing *2*3*4*", "<p>D**n it, f***ing <em>2*3*4</em></p>"),
        ("Ex*cuse* me, **bold**ly", "<p>Ex<em>cuse</em> me, <strong>bold</strong>ly</p>"),
        ("1984. A year\n2) to forget", "<p>1984. A year<br />\n2) to forget</p>"),
        ("1. Up\n2. Down\nDone.", "<ol>\n<li>Up</li>\n<li>Down</li>\n</ol>\n<p>Done.</p>"),
        ("— Qui?\n— Moi.", "<p>— Qui?<br />\n— Moi.</p>"),
        ("<b>C:\\new</b>", "<p>&lt;b&gt;C:\\new&lt;/b&gt;</p>"),
    ],
)
def test_text_is_shown_as_it_was_typed(typed, html):
    control = ProseControl(("text",), "Text")
    cleaned = control.cleaned([typed])
    assert markdown(control.value(cleaned)).strip() == html
    shown = control.shown(control.value(cleaned))
    assert shown[0].replace("\n\n", "\n") == cleaned[0].replace("\n\n", "\n")
    assert control.value(shown) == control.value(cleaned)


def test_a_files_wrapped_lines_are_joined_for_typing():
    assert prose.as_typed("\n  One line\n  wrapped.\n\n  A\\\n  B\n") == "One line wrapped.\n\nA\nB"


@given(st.lists(st.text("abé", max_size=6), min_size=2, max_size=8, unique=True))
def test_undo_and_redo_pass_through_every_version(versions):
    history, source = EditHistory(), versions[0]
    for version in versions[1:]:
        history, source = history.after(source, version, "Text", joins=False), version
    for version in reversed(versions[:-1]):
        history, source = EditHistory.load(history.dump()).undone(source)
        assert source == version
    for version in versions[1:]:
        history, source = history.redone(source)
        assert source == version


def test_history_is_bounded_but_keeps_the_latest_step():
    history = EditHistory()
    for number in range(MAX_STEPS + 5):
        history = history.after(str(number), str(number + 1), "Text", joins=False)
    assert len(history.undo) == MAX_STEPS
    large = "x" * (MAX_CHARACTERS + 1)
    history = history.after(large, "y", "Source", joins=False)
    assert len(history.undo) == 1
    assert history.undone("y")[1] == large
