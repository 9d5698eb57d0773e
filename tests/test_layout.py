"""The source keeps to the layout in docs/architecture.md. import-linter checks its layers."""

import ast
import re
from collections import Counter

import grimp
import pytest

from tests.server import ROOT
from webgame.rules.games import GAMES

FOLDERS = {game.folder for game in GAMES.values()}
OF_23 = {"webgame.odds", "webgame.cli.solve"}
"""The modules that offer `solve`, which is public and is about 23 alone."""
OF_23 |= {"webgame.sprint.course", "webgame.sprint.sprint", "webgame.web.views.sprint"}
"""And the sprint, which is a way to play 23."""


def shared_files(folder, pattern):
    paths = [path for path in (ROOT / folder).rglob(pattern) if not FOLDERS & set(path.parts)]
    assert paths
    return {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in paths}


def game_of(module):
    return next((part for part in module.split(".") if part in FOLDERS), None)


@pytest.fixture(scope="module")
def modules():
    return {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / "webgame").rglob("*.py")}


@pytest.mark.parametrize(
    "parent", ["webgame/rules", "webgame/odds", "templates/games", "static/games"]
)
def test_every_game_has_a_folder_of_its_name(parent):
    assert all((ROOT / parent / folder).is_dir() for folder in FOLDERS)


def test_only_a_games_own_folders_import_it():
    graph = grimp.build_graph("webgame", cache_dir=None)
    outsiders = {
        (importer, game_of(module))
        for module in filter(game_of, graph.modules)
        for importer in graph.find_modules_that_directly_import(module)
        if game_of(importer) != game_of(module)
    }
    assert outsiders == {(module, "twentythree") for module in OF_23}


def test_shared_code_does_not_name_a_game_or_guess_it_from_its_options():
    names = "|".join({*GAMES, *FOLDERS})
    options = "|".join({name for game in GAMES.values() for name in game.options.declared()})
    sign = re.compile(
        rf"""["']({names})["']|games?[-/]({names})\b|["']({options})["'] (not )?in \S*options"""
    )
    files = shared_files("webgame", "*.py") | shared_files("templates", "*.html")
    files |= shared_files("static/js", "*") | shared_files("static/css", "*")
    naming = {name for name, text in files.items() if sign.search(re.sub(">>>.*", "", text))}
    assert naming == {"webgame/rules/games.py", "templates/sprint/panel.html"}


def test_a_class_name_means_one_thing(modules):
    classes = Counter(
        node.name
        for module in modules.values()
        for node in module.body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in classes.items() if count > 1] == []


def test_every_module_says_what_it_is(modules):
    assert [path.name for path, module in modules.items() if not ast.get_docstring(module)] == []


def test_templates_take_their_links_from_url_for():
    by_hand = re.compile(r"""(href|action|src|hx-get|hx-post)="(/|\{\{ request\.)""")
    templates = (ROOT / "templates").rglob("*.html")
    assert [path.name for path in templates if by_hand.search(path.read_text("utf-8"))] == []
