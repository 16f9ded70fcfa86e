"""What one move at a seven-seat table costs the server, and how soon it is answered."""

import asyncio
import time
from random import Random
from statistics import mean, median

from tests.benchmarks.crowd import Crowd
from tests.benchmarks.hall import Hall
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
TABLES = 40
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
                if fields["intent"] != "bet":
                    answers.append(took)
                    costs.append(cpu_seconds(server.process) - cpu)
    return answers, costs


async def seven_seats(server):
    crowd, seats = Crowd(server.port, "madrid"), []
    for seat in range(1, 8):
        player = await Player(server.port, "madrid").sit(seat)
        seats.append((player, await crowd.admit(player.browser.cookies)))
    await crowd.grow(10)
    await crowd.expect(player.page.version)
    return server, crowd, seats, Random(1)


async def whole_rounds(servers, slugs, seats):
    """The CPU for each action, with all that tables do by themselves. The servers run together."""
    halls = [Hall(server.port) for server in servers]
    players = [(hall, await hall.seat(slug)) for hall in halls for slug in slugs * seats]
    async with asyncio.TaskGroup() as tasks:
        playing = [tasks.create_task(hall.play(*seat)) for hall, seat in players]
        await asyncio.sleep(20)
        start, before = time.perf_counter(), [cpu_seconds(each.process) for each in servers]
        await asyncio.sleep(60)
        used = [cpu_seconds(each.process) - cpu for each, cpu in zip(servers, before, strict=True)]
        for task in playing:
            task.cancel()
    actions = [sum(at > start for made in h.posted.values() for _, at in made) for h in halls]
    return [cpu / count * 1000 for cpu, count in zip(used, actions, strict=True)]


async def main():
    answers, costs, released, empty = [], [], [], []
    with (
        room(CASINO_DEALER_PAUSE="0.05") as server,
        room(CASINO_DEALER_PAUSE="0.05", program=installed(RELEASES[-1])) as release,
        baseline("empty-view") as process,
    ):
        ours, theirs = await seven_seats(server), await seven_seats(release)
        browser = stranger(process.port)
        # By turns, so that all meet the same machine; the first batch only warms them up.
        for batch in range(BATCHES + 1):
            times, cpu = await moves(*ours)
            _, their_cpu = await moves(*theirs)
            idle = [await empty_views(process, browser, pause) for pause in (SETTLE, 0)]
            if batch:
                answers, costs, empty = answers + times, costs + cpu, [*empty, idle]
                released += their_cpu
    wholes = {}
    for seats in (5, 1):
        with (
            room(TABLES, CASINO_DEALER_PAUSE="0.7") as server,
            room(TABLES, CASINO_DEALER_PAUSE="0.7", program=installed(RELEASES[-1])) as release,
        ):
            slugs = [f"t{n}" for n in range(TABLES)]
            wholes[seats] = await whole_rounds((server, release), slugs, seats)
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
        report(f"Server CPU for each action of whole rounds, {seats} to a table", figure)
        figure = f"{before:.2f} ms: {whole / before:.2f}x"
        report("Beside the last release", figure, "a third less", whole <= before * 2 / 3)


if __name__ == "__main__":
    run(main)
