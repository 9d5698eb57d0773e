import pytest

from tests.adventures.stories import CELLAR
from webgame.adventures.library import Library


def test_the_shipped_stories_are_there_with_no_folder(tmp_path):
    assert [entry.slug for entry in Library(tmp_path / "none").entries()] == [
        "final-notice",
        "long-road",
    ]


@pytest.mark.parametrize(
    "name", ["Crème Cellar.toml", "creme_cellar.TOML", "creme-cellar.toml.txt"]
)
def test_a_file_appears_as_it_is_dropped_in_and_changes_as_it_is_edited(tmp_path, name):
    library = Library(tmp_path)
    assert library.find("creme-cellar") is None
    (tmp_path / name).write_text(CELLAR)
    assert library.find("creme-cellar").adventure.title == "The Cellar"
    (tmp_path / name).write_text(CELLAR.replace("The Cellar", "The Attic"))
    assert library.find("creme-cellar").adventure.title == "The Attic"


def test_a_broken_file_is_reported_once_and_takes_nothing_else_down(tmp_path, caplog):
    for name, text in ("bad.toml", "oops"), ("地下室.toml", CELLAR), ("._bad.toml", "junk"):
        (tmp_path / name).write_text(text)
    Library(tmp_path).entries()
    _, shipped, bad, good = Library(tmp_path).entries()
    assert (bool(shipped.adventure), bad.adventure, bool(good.adventure)) == (True, None, True)
    assert "not valid TOML" in bad.problems[0].message
    assert caplog.text.count("bad.toml cannot be played") == 1


def test_files_with_alike_names_both_appear(tmp_path):
    for name in "a b.toml", "a-b.toml":
        (tmp_path / name).write_text(CELLAR)
    assert len({entry.slug for entry in Library(tmp_path).entries()}) == 4


@pytest.mark.parametrize("name", ["The Chronicles of the Wasteland - part {}", "Пещер{} 1"])
def test_a_new_file_never_takes_an_address_over(tmp_path, name):
    first, second = ("2", "1") if name.isascii() else ("ы", "и")
    (tmp_path / f"{name.format(first)}.toml").write_text(CELLAR)
    *_, old = Library(tmp_path).entries()
    (tmp_path / f"{name.format(second)}.toml").write_text(CELLAR)
    assert Library(tmp_path).find(old.slug).file == old.file
