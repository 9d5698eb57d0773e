"""The workshop's pages for a pack at the format's limits: `python -m bench.editor`.

The pack has as many of every part as it may, and is padded to the limit on size. Its first scene
has the most choices and asides, and its first choice has every outcome with every list full.
It exits 1 if a page misses the target. Saving has no target, as it happens in the background.
"""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.report import line
from tests.packs.editing import Tab, filled
from tests.site import make_app
from webgame.adventures.format.reader import MAX_ENTRIES, MAX_RANDOM_CHOICES
from webgame.adventures.format.source import MAX_BYTES
from webgame.packs.model import checked

RUNS, MILLISECONDS = 15, 200
PAGES = {
    "the pack": "",
    "100 weapons": "/weapons",
    "100 items": "/items",
    "a character": "/characters/c0",
    "the story, with its map": "/story",
    "the fullest scene": "/scenes/s0",
    "the fullest choice": "/scenes/s0/choices/1",
    "a deck": "/decks/d0",
    "the source": "/source",
    "publishing": "/publish",
}
CHALLENGES = [
    'game = "lockpick", tolerance = {n}',
    'game = "combat", opponent = "o{n}"',
    'game = "mutantor", target = 20, rolls = 5',
    'game = "23", target = 23',
]


def ids(letter, count):
    return str([f"{letter}{n}" for n in range(count)])


def fullest_choice():
    gains = f"hp = -1, weapon = {ids('w', 4)}, items = {ids('i', 4)}, drop = {ids('i', 12)}"
    needs = f"weapon = {ids('w', 12)}, items = {ids('i', 12)}"
    outcomes = "win", "lose", "clean", "costly", "near", "far", "horror", "abomination", "mutantor"
    yield '[[scenes.s0.choices]]\ntext = "All"\nchallenge = { game = "mutantor" }'
    yield f"spend = {ids('i', 12)}\nneeds = {{ {needs}, unless = {{ {needs} }} }}"
    yield from (f"{key} = {{ {gains} }}" for key in outcomes)


def parts(padding):
    most = MAX_ENTRIES
    yield 'format = 2\ntitle = "At the limits"\nstart = "s0"\n[weapons]'
    yield from (f'w{n} = "Weapon {n}: RRB"' for n in range(most["weapons"]))
    yield "[opponents]"
    yield from (f'o{n} = "Opponent {n}: B1 B2 R3"' for n in range(most["opponents"]))
    yield from (f'[items.i{n}]\nname = "Item {n}"' for n in range(most["items"]))
    for n in range(most["characters"]):
        weapons = [f"w{(6 * n + k) % 12}" for k in range(6)]
        yield f"[characters.c{n}]\nhp = {10 + n}\nweapon = {weapons}\nitems = {ids('i', 12)}"
    places = [f"s{n}" for n in range(most["scenes"])]
    places += [f"d{n}" for n in range(most["decks"])] + [f"e{n}" for n in range(most["endings"])]
    for n in range(most["scenes"]):
        yield f'[scenes.s{n}]\ntitle = "Scene {n}"\ntext = "{padding}"\ngo = "s{(n + 1) % 300}"'
        if not n:
            yield "offer = 8"
            yield from fullest_choice()
            yield from ['[[scenes.s0.asides]]\ntext = "More."'] * most["asides"]
        for k in range(5 if n else MAX_RANDOM_CHOICES - 1):
            yield f'[[scenes.s{n}.choices]]\ntext = "Choice {k}"'
            if k % 5 < 3:
                yield f"challenge = {{ {CHALLENGES[(n + k) % 4].format(n=n % 100)} }}"
                go = places[(n + 12 * k + 12) % len(places)]
                yield f'win = {{ text = "Won.", score = 1, go = "{go}" }}'
    for n in range(most["decks"]):
        yield f'[decks.d{n}]\nscenes = {ids("s", 50)}\ndraw = 3\ngo = "e0"'
    yield from (f'[endings.e{n}]\ntext = "End."\nvictory = true' for n in range(most["endings"]))


def source_at_the_limits():
    room = MAX_BYTES - 100 - len("\n".join(parts("")))
    return "\n".join(parts("x" * (room // MAX_ENTRIES["scenes"])))


def median_ms(request):
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        reply = request()
        times.append(1000 * (time.perf_counter() - start))
        assert reply.status_code == 200
    return statistics.median(times[1:]), len(reply.data) / 1000


def main():
    source = source_at_the_limits()
    assert not checked(source).problems, checked(source).problems[:3]
    print(f"The editor, for a pack of {len(source) // 1000} KB (medians of {RUNS}, compressed)")
    met, headers = True, {"Accept-Encoding": "gzip"}
    with tempfile.TemporaryDirectory() as folder:
        app = make_app(Path(folder))
        with closing(app.extensions["groups"]), closing(app.extensions["solvers"]):
            client = app.test_client()
            tab = Tab.start(client, source)
            for name, path in PAGES.items():
                ms, size = median_ms(partial(client.get, tab.url + path, headers=headers))
                target = f"under {MILLISECONDS} ms"
                met &= line(name, f"{size:.0f} KB, {ms:.0f} ms", target, ms < MILLISECONDS)
            page, titles = tab.at("/scenes/s1"), map(str, range(RUNS + 1))
            form = filled(page.soup.select_one("#editor")).to_dict()
            headers["HX-Request"] = "true"
            ms, _ = median_ms(
                lambda: client.post(page.url, data=form | {"title": next(titles)}, headers=headers)
            )
            line("saving a change, and checking the whole", f"{ms:.0f} ms")
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
