"""How long a frame takes to reach the last watcher of one table, and what a watcher costs."""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from itertools import count, islice
from random import Random
from statistics import median

from tests.benchmarks.crowd import Crowd
from tests.benchmarks.stage import (
    Player,
    baseline,
    choice,
    megabytes,
    report,
    room,
    run,
    stranger,
)
from tests.faults.browser import Page
from tests.services import Redis

FRAMES, WATCHERS, SLUG = 16, 3000, "rapido"


async def timed(crowd, version, sending):
    reached, start = crowd.expect(version), time.perf_counter()
    await sending
    took = await reached - start
    await asyncio.sleep(0.15)
    return took * 1000


async def full_table(server):
    """Seven players who have been dealt in, at a table that will wait for them."""
    server.shell("Table.objects.update(decision_seconds=3600, lone_seconds=3600)")
    players = [await Player(server.port, SLUG).sit(seat) for seat in range(1, 8)]
    while True:
        for player in players:
            page = await player.browser.get(f"/tables/{SLUG}/")
            if "stand" in page.intents:
                player.page = page
                return player
            if fields := choice(page, Random(0)):
                await player.press(page, **fields)


async def through_the_room(player, crowd, frames=FRAMES):
    """Switching hints is a whole step, from post to frame, that leaves the felt full."""
    return [
        await timed(crowd, player.page.version + 1, player.press(hints=switch))
        for switch in ("on", "off") * (frames // 2)
    ]


@asynccontextmanager
async def watched_baseline(frame, *name, watchers=WATCHERS):
    """Yields a function that sends the frame so many times, and returns how long each took."""
    with baseline(*name) as process:
        crowd, browser, versions = Crowd(process.port, "madrid"), stranger(process.port), count()
        await crowd.grow(watchers)

        async def send(frames):
            times = []
            for version in islice(versions, frames):
                text = re.sub(r'data-at="\d+"', f'data-at="{version}"', frame, count=1)
                times.append(await timed(crowd, version, browser.post("/", {"frame": text})))
            return times

        yield send
        crowd.leave()


async def beside_bare_asgi(player, crowd, frame):
    """By turns, so that both meet the same machine."""
    ours, bare = [], []
    async with watched_baseline(frame, "bare") as send:
        for _ in range(FRAMES):
            ours += await through_the_room(player, crowd, 2)
            bare += await send(2)
    ours, bare = median(ours), median(bare)
    report(
        f"A {len(frame.encode()):,}-byte frame to 3,000 watchers, half with values",
        f"{ours:.0f} ms",
    )
    figure = f"{bare:.0f} ms: {ours / bare:.2f}x"
    report("Beside a bare ASGI app", figure, "within 1.5x", ours <= 1.5 * bare)
    return ours


async def beside_textbook_groups(ours, frame):
    with Redis() as redis:
        for layer, hosts in (("Redis", [redis.url()]), ("the in-memory layer", [])):
            async with watched_baseline(frame, "textbook", *hosts) as send:
                theirs = median(await send(3))
            figure = f"{theirs:,.0f} ms: {theirs / ours:.1f}x as long"
            report(f"Beside a textbook consumer group on {layer}", figure)


async def main():
    took, memory = {}, {}
    with room() as server:
        player, crowd = await full_table(server), Crowd(server.port, SLUG, ("", "?values=on"))
        for watchers in (1000, WATCHERS, 10_000):
            await crowd.grow(watchers)
            await crowd.expect(player.page.version)
            by_length = {len(watcher.frame): watcher.frame for watcher in crowd.watchers}
            frames = [by_length[pick(by_length)].decode() for pick in (min, max)]
            if watchers == WATCHERS:
                assert ["data-worth" in frame for frame in frames] == [False, True]
                # The baselines send everyone one frame, of the mean length of the two.
                frame = frames[1][: sum(map(len, frames)) // 2]
                ours = await beside_bare_asgi(player, crowd, frame)
            else:
                took[watchers] = median(await through_the_room(player, crowd))
                memory[watchers] = megabytes(server.process)
        crowd.leave()
    assert Page(frame).hook("card")
    await beside_textbook_groups(ours, frame)
    few, many = took[1000], took[10_000] / 10
    report(
        "Time for each watcher, from 1,000 to 10,000",
        f"{few:.1f} to {many:.1f} µs: {many / few:.2f}x",
        "at most 1.5x",
        many <= 1.5 * few,
    )
    each = (memory[10_000] - memory[1000]) / 9
    report("Memory for each watcher", f"{each:.1f} KB", "at most 40 KB", each <= 40)


if __name__ == "__main__":
    run(main)
