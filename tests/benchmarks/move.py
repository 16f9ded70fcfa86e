"""What one move at a seven-seat table costs the server, and how soon it is answered."""

import asyncio
import time
from random import Random
from statistics import mean, median

from tests.benchmarks.crowd import Crowd
from tests.benchmarks.stage import (
    Player,
    baseline,
    choice,
    cpu_seconds,
    report,
    room,
    run,
    stranger,
)
from tests.faults.browser import Page
from tests.releases.released import RELEASES, installed

BATCHES = 30
MOVES = 20
# After each request, of both kinds: a server tidies up after its last write.
SETTLE = 0.002


async def empty_views(process, browser, pause):
    start = cpu_seconds(process)
    for _ in range(MOVES):
        await browser.post("/", {})
        await asyncio.sleep(pause)
    return (cpu_seconds(process) - start) / MOVES


async def moves(server, crowd, seats, random):
    """For each move, its answer's time, and the CPU from its post until all have its frame."""
    answers, costs = [], []
    while len(costs) < MOVES:
        await asyncio.sleep(SETTLE)
        for player, socket in seats:
            page = Page(socket.frame.decode())
            if fields := choice(page, random):
                cpu, start = cpu_seconds(server.process), time.perf_counter()
                answer = await player.press(page, **fields)
                took = time.perf_counter() - start
                await crowd.expect(answer.version)
                await asyncio.sleep(SETTLE)
                server.actions += 1
                if fields["intent"] != "bet":
                    answers.append(took)
                    costs.append(cpu_seconds(server.process) - cpu)
    return answers, costs


async def seated(server, slug, players):
    """With three watchers."""
    crowd, seats = Crowd(server.port, slug), []
    for seat in range(1, players + 1):
        player = await Player(server.port, slug).sit(seat)
        seats.append((player, await crowd.admit(player.browser.cookies)))
    await crowd.grow(players + 3)
    await crowd.expect(player.page.version)
    return server, crowd, seats, Random(1)


async def whole_rounds(server, release, slug, players, batches):
    """The CPU for each action, with all that the table does by itself, today and as released."""
    tables = [await seated(each, slug, players) for each in (server, release)]
    figures = []
    for _ in range(batches + 1):
        for table in tables:
            await moves(*table)
        figures.append([(cpu_seconds(each.process), each.actions) for each in (server, release)])
    return [
        (end - start) / (actions - before) * 1000
        for (start, before), (end, actions) in zip(figures[0], figures[-1], strict=True)
    ]


async def main():
    answers, costs, released, empty = [], [], [], []
    with (
        room(2, CASINO_DEALER_PAUSE="0.05") as server,
        room(2, CASINO_DEALER_PAUSE="0.05", program=installed(RELEASES[-1])) as release,
        baseline("empty-view") as process,
    ):
        server.actions = release.actions = 0
        ours, theirs = await seated(server, "madrid", 7), await seated(release, "madrid", 7)
        browser = stranger(process.port)
        # By turns, so that all meet the same machine; the first batch only warms them up.
        for batch in range(BATCHES + 1):
            times, cpu = await moves(*ours)
            _, their_cpu = await moves(*theirs)
            idle = [await empty_views(process, browser, pause) for pause in (SETTLE, 0)]
            if batch:
                answers, costs, empty = answers + times, costs + cpu, [*empty, idle]
                released += their_cpu
        wholes = {
            "five seats": await whole_rounds(server, release, "t0", 5, 15),
            "one seat": await whole_rounds(server, release, "t1", 1, 8),
        }
    cost, before, answer = mean(costs) * 1000, mean(released) * 1000, median(answers) * 1000
    paced, hot = (mean(each) * 1000 for each in zip(*empty, strict=True))
    report("Server CPU for a move at seven seats, broadcast included", f"{cost:.2f} ms")
    figure = f"{before:.2f} ms: {cost / before:.2f}x"
    report("Beside the last release", figure, "no more", cost <= before)
    figure = f"{paced:.2f} ms: {cost / paced:.1f}x"
    report("Beside an empty Django view, paced alike", figure, "within 6x", cost <= 6 * paced)
    # A processor that never rests does the same work faster, so this flatters the baseline.
    figure = f"{hot:.2f} ms: {cost / hot:.1f}x"
    report("Beside that view called with no pause", figure, "within 6x", cost <= 6 * hot)
    report("A move's answer, median", f"{answer:.1f} ms", "under 25 ms", answer < 25)
    for seats, (whole, before) in wholes.items():
        figure = f"{whole:.2f} ms: {whole / paced:.1f}x the empty view"
        report(f"Server CPU for each action of whole rounds at {seats}, grading included", figure)
        figure = f"{before:.2f} ms: {whole / before:.2f}x"
        report("Beside the last release", figure, "a third less", whole <= before * 2 / 3)


if __name__ == "__main__":
    run(main)
