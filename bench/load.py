"""1,000 players at once, with and without heavy odds, and then a soak: `python -m bench.load`."""

import asyncio
import os
import re
import resource
import sys
from html import unescape
from itertools import count, cycle
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from bench.players import Browser, Player
from bench.report import line
from tests.server import children, process_stat, serving
from webgame.rules.games import GAMES

WORKERS = 2
SOLO, GROUPS, MEMBERS = 950, 5, 10
PAUSE, POLL_PAUSE, WARM_UP, SECONDS = 2.0, 1.5, 20, 40
TARGET_MB = 200
SOAK_MOVES, SOAK_PARTS = 60_000, 4


class Member(Player):
    """Plays the group's daily and then its free roller, and polls for news as its page does."""

    async def enter(self, url, form):
        await self.ask(url, form, htmx=False)
        self.table = urlsplit(self.headers["location"]).path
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
    browser.close()


def megabytes(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    user, system = process_stat(pid)[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def web_processes(pid):
    """The server's workers: those of its children that run threads, unlike a resource tracker."""
    found = [child for child in children(pid) if len([*Path(f"/proc/{child}/task").iterdir()]) > 1]
    assert len(found) == WORKERS
    return found


async def run(port, pid):
    solo, grouped, numbers = await soloists(port, SOLO), await members(port), count()
    everyone, workers = solo + grouped, web_processes(pid)

    async def load(name, players, seconds, target_ms=0, askers=0):
        """Prints the 95th percentile of a move, and how many cores the workers kept busy."""
        deadline, times, answered = perf_counter() + seconds, [], []
        used = sum(map(cpu_seconds, workers))
        await asyncio.gather(
            *(play(player, deadline, PAUSE, times) for player in everyone[-players:]),
            *(member.poll(deadline) for member in grouped),
            *(ask_heavy_odds(port, deadline, numbers, answered) for _ in range(askers)),
        )
        slow, cores = quantiles(times, n=20)[-1], (sum(map(cpu_seconds, workers)) - used) / seconds
        name = f"{players:,} players, {name}" + (f" ({len(answered)} answered)" if askers else "")
        target = f"{target_ms} ms" if target_ms else ""
        met = not target_ms or slow < target_ms
        return line(name, f"{slow:.0f} ms, {cores:.2f} cores", target, met)

    print(f"95th percentile of a move every {PAUSE:g} s, on {WORKERS} workers, with no error")
    met = [
        await load("warming up", 1000, WARM_UP),
        await load("warm", 1000, SECONDS, target_ms=150),
        await load("heavy odds", 1000, SECONDS, target_ms=150, askers=3),
        await load("warm", 500, SECONDS),
        await load("heavy odds", 200, SECONDS, target_ms=100, askers=3),
    ]

    print(f"A soak of {SOAK_MOVES:,} more moves, with no pauses")
    sizes, turns = [], cycle(everyone)
    for _ in range(SOAK_PARTS):
        for _ in range(SOAK_MOVES // SOAK_PARTS // 4):
            await asyncio.gather(*(next(turns).move() for _ in range(4)))
        sizes.append([megabytes(worker, "VmRSS") for worker in workers])
    for number, (worker, *own) in enumerate(zip(workers, *sizes, strict=True), 1):
        shown, flat = " ".join(f"{mb:.0f}" for mb in own), own[-1] <= 1.03 * own[1]
        met.append(line(f"worker {number}, MB after each quarter", shown, "+3% from half", flat))
        peak = megabytes(worker, "VmHWM")
        name = f"worker {number} at its largest"
        met.append(line(name, f"{peak:.0f} MB", f"{TARGET_MB} MB", peak < TARGET_MB))
    return met


if __name__ == "__main__":
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))  # The usual 1,024 are too few.
    program = ["bench.server", "--workers", str(WORKERS)]
    with TemporaryDirectory() as data, serving(data, program=program, RATE_LIMIT="on") as server:
        sys.exit(not all(asyncio.run(run(server.port, server.process.pid))))
