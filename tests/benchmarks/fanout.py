"""How long a frame takes to reach the last watcher of one table, and what a watcher costs."""

import asyncio
import re
import time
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

FRAMES = 16


async def timed(crowd, version, sending):
    reached, start = crowd.expect(version), time.perf_counter()
    await sending
    took = await reached - start
    await asyncio.sleep(0.15)
    return took * 1000


async def full_table(server):
    """Seven players who have been dealt in, at a table that will wait for them."""
    server.shell("Table.objects.update(decision_seconds=3600, lone_seconds=3600)")
    players = [await Player(server.port, "madrid").sit(seat) for seat in range(1, 8)]
    while True:
        for player in players:
            page = await player.browser.get("/tables/madrid/")
            if "stand" in page.intents:
                player.page = page
                return player
            if fields := choice(page, Random(0)):
                await player.press(page, **fields)


async def through_the_room(player, crowd):
    """Switching hints is a whole step, from post to frame, that leaves the felt full."""
    times = []
    for switch in ("on", "off") * (FRAMES // 2):
        sending = player.press(hints=switch)
        times.append(await timed(crowd, player.page.version + 1, sending))
    return median(times)


async def through_a_baseline(name, frame, watchers, frames):
    with baseline(name) as process:
        crowd, browser, times = Crowd(process.port, "madrid"), stranger(process.port), []
        await crowd.grow(watchers)
        for version in range(frames):
            text = re.sub(r'data-at="\d+"', f'data-at="{version}"', frame, count=1)
            times.append(await timed(crowd, version, browser.post("/", {"frame": text})))
        crowd.leave()
    return median(times)


async def main():
    took, memory = {}, {}
    with room() as server:
        player, crowd = await full_table(server), Crowd(server.port, "madrid")
        for watchers in (1000, 3000, 10_000):
            await crowd.grow(watchers)
            await crowd.expect(player.page.version)
            took[watchers] = await through_the_room(player, crowd)
            memory[watchers] = megabytes(server.process)
        frame = crowd.watchers[0].frame.decode()
        crowd.leave()
    assert Page(frame).hook("card")
    bare = await through_a_baseline("bare", frame, 3000, FRAMES)
    textbook = await through_a_baseline("textbook", frame, 3000, 3)
    ours = took[3000]
    report(f"A {len(frame.encode()):,}-byte frame to the last of 3,000 watchers", f"{ours:.0f} ms")
    report(
        "Beside a bare ASGI app",
        f"{bare:.0f} ms: {ours / bare:.2f}x",
        "within 2x",
        ours <= 2 * bare,
    )
    report(
        "Beside a textbook Channels group",
        f"{textbook:,.0f} ms: {textbook / ours:.0f}x faster",
        "10x faster",
        textbook >= 10 * ours,
    )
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
