"""Real moves against a bare Flask view, and what travels: `python -m bench.moves`."""

import asyncio
import re
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.players import Browser, Player
from bench.report import line
from tests.server import serving
from webgame.rules.games import GAMES
from webgame.web.query import query_of

ROUNDS, SECONDS = 15, 0.4


class Yardstick(Browser):
    async def move(self):
        await self.ask("/bare", {"move": "roll"})
        assert self.status == 200


async def rate(callers):
    """Requests a second, each caller sending its next as soon as it has an answer.

    A lone caller leaves the server idle while it chooses a move, so only its waits are counted.
    """
    deadline, waits = perf_counter() + SECONDS, []

    async def repeat(caller):
        while perf_counter() < deadline:
            await caller.move()
            waits.append(caller.seconds)

    start = perf_counter()
    await asyncio.gather(*map(repeat, callers))
    return len(waits) / (sum(waits) if len(callers) == 1 else perf_counter() - start)


async def speeds(port):
    print(f"Moves a second as a share of a bare view's, median of {ROUNDS} alternating rounds")
    met = []
    for callers in (1, 8):
        bare = [Yardstick(port) for _ in range(callers)]
        for caller in bare:
            await caller.ask("/bare/start")
        for game in GAMES.values():
            players = [Player(port, seed) for seed in range(callers)]
            for player in players:
                await player.visit(f"/play/{game.id}")
                if cold := re.search('hx-get="(/meter/[^"]+)', player.page):
                    await player.ask(cold[1])
            rounds = [(await rate(bare), await rate(players)) for _ in range(ROUNDS)]
            assert not any("meter cold" in player.page for player in players)
            share = median(ours / yardstick for yardstick, ours in rounds)
            measured = f"{median(ours for _, ours in rounds):.0f}/s, {share:.0%}"
            met.append(line(f"{game.name}, {callers} at once", measured, "over 30%", share > 0.3))
    return met


async def size_of_first_visit(port, url):
    """Counts every file that the page names, though a browser fetches some only when asked."""
    player = Player(port, 0)
    await player.visit(url)
    total = player.size
    for file in set(re.findall('"(/static/[^"]+)"', player.page)):
        await player.ask(file)
        total += player.size
    return total


async def size_of_largest_move(port, url):
    player, largest = Player(port, 0), 0
    await player.visit(url)
    for _ in range(100):
        await player.move()
        largest = max(largest, player.size)
    return largest


async def sizes(port):
    print("Bytes sent, headers included: the largest first visit and move, of every preset")
    met = []
    for game in GAMES.values():
        queries = [query_of(preset.options) for preset in game.presets]
        urls = [f"/{area}/{game.id}?{query}" for area in ("play", "embed") for query in queries]
        visit = max([await size_of_first_visit(port, url) for url in urls])
        move = max([await size_of_largest_move(port, url) for url in urls])
        measured = f"{visit / 1000:.1f} KB, {move / 1000:.1f} KB"
        met.append(line(game.name, measured, "60 KB, 4 KB", visit <= 60_000 and move <= 4000))
    return met


if __name__ == "__main__":
    # The limiter stays on, as its cost is part of a move's. Only its allowance is lifted.
    with (
        TemporaryDirectory() as data,
        serving(data, program=["bench.server"], RATE_LIMIT="on") as server,
    ):
        sys.exit(not all([*asyncio.run(speeds(server.port)), *asyncio.run(sizes(server.port))]))
