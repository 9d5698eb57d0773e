import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.adventures.stories import FAIR, FIXTURES, MILL, ROOT, narrator_of
from webgame.adventures.saves import MAX_BYTES, Save, checksum
from webgame.rules.errors import InputError

FROZEN = (FIXTURES / "save-v1.json").read_bytes()


def forged(**changes):
    """A save with other contents, and a checksum to match."""
    save = json.loads(FROZEN)
    save["run"].update(changes)
    save["checksum"] = checksum({key: save[key] for key in ("adventure", "title", "run")})
    return json.dumps(save).encode()


def test_a_save_of_version_1_still_opens_and_plays_on():
    save, mill = Save.read(FROZEN), narrator_of(MILL)
    run, notice = mill.reconcile(save.run)
    assert (save.title, notice, run.place, run.sheet.skill) == ("Le Moulin hanté", "", "stairs", 3)
    assert (run.marks, run.total.won, run.progress.record.state.hand) == (("quiet",), 1, (2, 5))
    assert mill.current_choice(run).text == "Pick a cupboard"


def test_a_save_of_version_2_still_opens_with_its_score_and_the_roll_that_killed():
    save = Save.read((FIXTURES / "save-v2.json").read_bytes())
    run, notice = narrator_of(FAIR).reconcile(save.run)
    assert (notice, run.place, run.score, run.sheet.hp) == ("", "death", 1, 0)
    assert (run.report.fatal_event, run.report.fatal_dice) == ("horror", (1, 1, 4))


def test_a_save_of_version_2_still_opens_in_the_middle_of_a_fight():
    run = Save.read((FIXTURES / "save-v2-fight.json").read_bytes()).run
    assert narrator_of(FAIR).reconcile(run) == (run, "")
    fight = run.progress.record.state
    assert (str(fight.options.opponent), fight.weapon.name, fight.rolled) == (
        "Bear: B1 B2",
        "Mallet",
        (1, 5),
    )


@pytest.mark.parametrize(
    "data",
    [
        Save.read(FROZEN).write(),
        b"\xef\xbb\xbf" + FROZEN.replace(b"\n", b"\r\n"),
        FROZEN.decode().encode("utf-16"),
        FROZEN.replace(rb"\u00e9", rb"e\u0301"),
        json.dumps(json.loads(FROZEN), sort_keys=True, ensure_ascii=False).encode(),
    ],
    ids=range(5),
)
def test_a_save_means_the_same_after_an_editor_has_saved_it_again(data):
    assert Save.read(data).run.dump() == Save.read(FROZEN).run.dump()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (FROZEN[:300], "cut short"),
        (FROZEN.replace(b'"stairs"', b'"stajrs"'), "checksum"),
        (FROZEN.replace(b'"version": 1', b'"version": 3', 1), "later release"),
        (MILL.encode(), "not a saved run"),
        ((ROOT / "static/img/icon-192.png").read_bytes(), "not a saved run"),
        (b"%PDF-1.7 a document", "not a saved run"),
        (FROZEN.replace(rb"\u00e9", b"\xe9"), "Save it as plain text in UTF-8"),
        (b'{"name": "package"}', "not a saved run"),
        (b" " * (MAX_BYTES + 1), "32 KB"),
        (b"[" * 10_000, "far more lists"),
        (forged(sheet={"hp": 500}), "hp: It must be a whole number from 0 to 99"),
        (forged(seat=["1 lockpick skill=0", "\ud800", 0, ""]), "not text"),
        (forged(trail=[]), "trail"),
        (forged(seat=["1 lockpick skill=0 a5", "seed", 0, ""]), "not possible"),
        (forged(marks=[checksum(n) * 2 for n in range(900)]), "more than any run"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_save_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        Save.read(data)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=5,
)


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([*json.loads(FROZEN)["run"], "news"]), JSON)
def test_a_forged_save_is_refused_or_is_a_run_that_can_be_shown_and_saved(key, value):
    mill = narrator_of(MILL)
    try:
        save = Save.read(forged(**{key: value}))
    except InputError:
        return
    run, _ = mill.reconcile(save.run)
    assert mill.page(run).text
    assert Save.read(save._replace(run=run).write()).run.dump() == run.dump()
