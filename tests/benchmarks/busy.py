"""A full room on one process and SQLite, and how it takes a stampede and a stalled reader."""

import asyncio
import time
from collections import defaultdict
from random import Random

from tests.benchmarks.crowd import Crowd, watch
from tests.benchmarks.stage import (
    Player,
    choice,
    cpu_seconds,
    megabytes,
    percentile,
    report,
    room,
    run,
)
from tests.faults.browser import Page

TABLES, SEATS, WATCHERS, SECONDS = 60, 5, 2000, 60
STAMPEDE, STAMPEDES = 1000, 6


class Hall:
    """Players who act one to three seconds after their turn comes, and those who watch them."""

    def __init__(self, port):
        self.port, self.random = port, Random(6)
        self.posted = defaultdict(list)  # By table: each move's version and when it was posted.
        self.seen = {}  # By watcher: its table, and each version with when it came.
        self.sockets = []

    async def seat(self, slug):
        player, changed = await Player(self.port, slug).sit(), asyncio.Event()
        socket = await watch(self.port, slug, player.browser.cookies, lambda _: changed.set())
        self.sockets.append(socket)
        return player, socket, changed

    async def admit(self, slug):
        frames = []
        socket = await watch(
            self.port,
            slug,
            {"csrftoken": "w" * 32},
            lambda watcher: frames.append((watcher.version, time.perf_counter())),
        )
        self.sockets.append(socket)
        self.seen[socket] = slug, frames

    async def play(self, player, socket, changed):
        while True:
            await changed.wait()
            changed.clear()
            page = Page(socket.frame.decode())
            if socket.version >= player.page.version and (fields := choice(page, self.random)):
                await asyncio.sleep(self.random.uniform(1, 3))
                start = time.perf_counter()
                answer = await player.press(page, **fields)
                self.posted[player.slug].append((answer.version, start))

    def delays(self, since, until):
        """From each post in the period to each watcher's first frame that shows it."""
        found = []
        for slug, frames in self.seen.values():
            for version, posted in self.posted[slug]:
                if since <= posted < until:
                    found.append(next(at for shown, at in frames if shown >= version) - posted)
        return [delay * 1000 for delay in found]


async def steady(server, hall):
    start, cpu = time.perf_counter(), cpu_seconds(server.process)
    await asyncio.sleep(SECONDS)
    end, busy = time.perf_counter(), (cpu_seconds(server.process) - cpu) / SECONDS
    await asyncio.sleep(2)
    delays = hall.delays(start, end)
    actions = sum(start <= at < end for moves in hall.posted.values() for _, at in moves)
    middle, worst = percentile(delays, 0.5), percentile(delays, 0.99)
    report(
        f"300 players, 60 tables, 2,000 watchers: move to frame, over {actions:,} actions",
        f"median {middle:.0f} ms, p99 {worst:.0f} ms, {busy:.0%} of a core",
        "p99 under 250 ms, no errors",
        worst < 250,
    )


async def stampedes(server, hall):
    crowd, memory, took, start = Crowd(server.port, "t0"), [], [], time.perf_counter()
    for _ in range(STAMPEDES):
        crowd.leave()
        began = time.perf_counter()
        await crowd.grow(STAMPEDE, at_once=STAMPEDE)
        took.append(await crowd.expect(0) - began)
        await asyncio.sleep(2)
        memory.append(megabytes(server.process))
    crowd.leave()
    delays = hall.delays(start, time.perf_counter() - 1.5)
    report(
        f"1,000 more watchers reconnect at once, {STAMPEDES} times",
        f"all back within {max(took):.2f} s; others' p99 {percentile(delays, 0.99):.0f} ms; "
        f"{memory[1]:.0f} MB after the second, {memory[-1]:.0f} MB after the last",
        "play goes on, memory flat",
        memory[-1] < 1.05 * memory[1],
    )


async def stalled_reader():
    with room() as server:
        player, crowd = await Player(server.port, "madrid").sit(), Crowd(server.port, "madrid")
        await crowd.grow(2)
        stalled = crowd.watchers.pop()
        stalled.transport.pause_reading()
        memory = []
        for _ in range(2):
            for switch in ("on", "off") * 2000:
                await player.press(hints=switch)
            await crowd.expect(player.page.version)
            memory.append(megabytes(server.process))
        crowd.leave()
        stalled.transport.abort()
    report(
        "A watcher stops reading while another gets 8,000 changes",
        f"{memory[0]:.1f} MB half way, {memory[1]:.1f} MB at the end",
        "play goes on, memory flat",
        memory[1] < 1.02 * memory[0],
    )


async def main():
    with room(TABLES, CASINO_DEALER_PAUSE="0.7") as server:
        hall = Hall(server.port)
        seats = [await hall.seat(f"t{n % TABLES}") for n in range(TABLES * SEATS)]
        for n in range(WATCHERS):
            await hall.admit(f"t{n % TABLES}")
        # A refusal or a failed request in any player's task ends the run with its error.
        async with asyncio.TaskGroup() as tasks:
            playing = [tasks.create_task(hall.play(*seat)) for seat in seats]
            await asyncio.sleep(10)
            await steady(server, hall)
            await stampedes(server, hall)
            for task in playing:
                task.cancel()
        assert not any(socket.lost for socket in hall.sockets)
        for socket in hall.sockets:
            socket.transport.abort()
    await stalled_reader()


if __name__ == "__main__":
    run(main)
