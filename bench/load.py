"""200 players at once, with and without heavy odds, and then a soak: `python -m bench.load`."""

import asyncio
import re
import sys
from html import unescape
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from bench.players import Browser, Player
from bench.report import line
from tests.server import serving
from webgame.rules.games import GAMES

SOLO, GROUPS, MEMBERS = 150, 5, 10
PAUSE, POLL_PAUSE, SECONDS = 2.0, 1.5, 40
SOAK_MOVES, SOAK_PARTS = 60_000, 4


class Member(Player):
    """Plays the group's daily and then its free roller, and polls for news as its page does."""

    async def enter(self, url, form):
        await self.ask(url, form, htmx=False)
        self.table = urlsplit(self.headers["Location"]).path
        page = await self.ask(self.table, htmx=False)
        self.games = re.findall(r'id="(?:round-[^"]+|roller)"[^>]* href="([^"]+)', page)
        await self.visit(self.games.pop(0))
        return page

    async def visit(self, url):
        await super().visit(url)
        self.news = _news_url(self.page)

    async def move(self):
        await (self.visit(self.games.pop(0)) if self.finished else super().move())

    async def poll(self, deadline):
        browser = Browser(self.port)
        browser.cookies = self.cookies
        while perf_counter() < deadline:
            asked = self.news
            page = await browser.ask(asked)
            assert browser.status in (200, 204), f"{browser.status} for a poll"
            if page and self.news == asked:
                self.news = _news_url(page)
            await asyncio.sleep(POLL_PAUSE)
        browser.close()


def _news_url(page):
    return unescape(re.search(r'hx-get="([^"]*news=[^"]+)', page)[1])


async def soloists(port, number):
    """Spread over every preset of every game."""
    presets = cycle((game, preset) for game in GAMES.values() for preset in game.presets)
    players = [Player(port, seed) for seed in range(number)]
    for player, (game, preset) in zip(players, presets, strict=False):
        await player.visit(f"/play/{game.id}?{urlencode(preset.options.plain, doseq=True)}")
    return players


async def members(port):
    everyone = []
    for group in range(GROUPS):
        master, *others = (Member(port, group * MEMBERS + seat) for seat in range(MEMBERS))
        page = await master.enter("/groups", {"name": "Load", "zone": "UTC", "nickname": "GM"})
        invitation = urlsplit(re.search(r"http://[^<\s]+/join/[\w-]+", page)[0]).path
        for number, member in enumerate(others):
            await member.enter(invitation, {"nickname": f"Player {number}"})
        everyone += [master, *others]
    return everyone


async def play(player, deadline, pause, times):
    await asyncio.sleep(player.random.random() * pause)
    while (start := perf_counter()) < deadline:
        await player.move()
        times.append(player.seconds * 1000)
        await asyncio.sleep(start + pause - perf_counter())


async def ask_heavy_odds(port, deadline, hit_points, answered):
    """Each question is new, and as large as the server admits."""
    browser = Browser(port)
    while perf_counter() < deadline:
        fight = {
            "weapon": ["RRRBBB", "RRRBBB A"],
            "opponent": "B1R1B2R2B3R3B4R4B5R6",
            "strikes": "choose",
        }
        name = {"hp": 5 + next(hit_points) % 25, "ammo": f"round{next(hit_points)}"}
        await browser.ask(f"/api/odds/combat?{urlencode(fight | name, doseq=True)}")
        assert browser.status == 200, f"{browser.status} for heavy odds"
        answered.append(browser.seconds)


def megabytes(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


async def run(port, pid):
    solo, grouped, lone, numbers = await soloists(port, SOLO), await members(port), [], count()
    for player in solo[:22]:
        await play(player, perf_counter() + 0.3, 0.05, lone)
    limit = max(10 * median(lone), 100)
    print(f"{SOLO + len(grouped)} players, a move every {PAUSE:g} s for {SECONDS} s, with no error")
    met = [line("a lone player's median", f"{median(lone):.1f} ms")]

    for askers in (0, 3):
        deadline, times, answered = perf_counter() + SECONDS, [], []
        await asyncio.gather(
            *(play(player, deadline, PAUSE, times) for player in solo + grouped),
            *(member.poll(deadline) for member in grouped),
            *(ask_heavy_odds(port, deadline, numbers, answered) for _ in range(askers)),
        )
        slow = quantiles(times, n=20)[-1]
        name = f"95th percentile, {len(answered)} heavy queries"
        met.append(line(name, f"{slow:.1f} ms of {len(times)}", f"{limit:.0f} ms", slow <= limit))

    print(f"A soak of {SOAK_MOVES:,} more moves, with no pauses")
    sizes, turns = [], cycle(solo + grouped)
    for _ in range(SOAK_PARTS):
        for _ in range(SOAK_MOVES // SOAK_PARTS // 4):
            await asyncio.gather(*(next(turns).move() for _ in range(4)))
        sizes.append(megabytes(pid, "VmRSS"))
    flat, peak = sizes[-1] <= 1.03 * sizes[1], megabytes(pid, "VmHWM")
    met.append(
        line("MB after each quarter", " ".join(f"{mb:.0f}" for mb in sizes), "+3% from half", flat)
    )
    met.append(line("the web process at its largest", f"{peak:.0f} MB", "200 MB", peak < 200))
    return met


if __name__ == "__main__":
    with (
        TemporaryDirectory() as data,
        serving(data, program=["bench.server"], RATE_LIMIT="on") as server,
    ):
        sys.exit(not all(asyncio.run(run(server.port, server.process.pid))))
