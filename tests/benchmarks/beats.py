"""A crowd on one hand: what a choice costs, how soon a beat's end is seen, and settling."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from itertools import cycle
from statistics import mean, median
from typing import NamedTuple

from tests.benchmarks.crowd import Crowd
from tests.benchmarks.fanout import timed, watched_baseline
from tests.benchmarks.move import SETTLE
from tests.benchmarks.stage import (
    Player,
    baseline,
    cpu_seconds,
    megabytes,
    percentile,
    report,
    room,
    run,
    stranger,
)
from tests.benchmarks.throng import SLUG, Throng

WARM_UP, FEW, PLAYERS, MANY = 30, 500, 1000, 5000
ROUNDS, NEIGHBOURS = 3, 4
BEAT, CHOOSING, LONG = 12, 10, 3600
MOVES = ("hit", "hit", "stand", "stand", "double")
SET_BEAT = "Table.objects.filter(slug='{}').update(betting_seconds=3600, decision_seconds={})"
STORED = """
import json
from tables.models.paths import moves_of
bets = list(Bet.objects.filter(round='{}'))
made = {{b.player_id: moves_of(b.path, b.marks) for b in bets}}
moves = {{who: [m['move'] for m in each if 'auto' not in m] for who, each in made.items()}}
print(json.dumps([moves, min(b.finished_at for b in bets).timestamp()]))
"""


class Beat(NamedTuple):
    """Seconds of the server's CPU, and the milliseconds that the beat's end took to arrive."""

    choice: float  # With its share of all that the server did meanwhile.
    request: float  # The median from a post to its answer.
    empty_view: float
    end: float


class Bench:
    def __init__(self, server, empty_view):
        self.server, self.empty_view = server, empty_view
        self.throng, self.browser = Throng(server.port), stranger(empty_view.port)

    @property
    def cpu(self):
        return cpu_seconds(self.server.process)

    async def shell(self, code):
        return await asyncio.to_thread(self.server.shell, code)

    async def deal(self):
        """Until a hand opens with an ordinary decision. Returns the CPU that its bets took."""
        while True:
            await self.throng.reach("betting")
            start = self.cpu
            await self.throng.bet()
            if self.throng.page.hook("phase") == "hands":
                return self.cpu - start
            await self.throng.stand()

    async def beat(self):
        """Choices and empty views by turns, so that both meet the same machine."""
        throng, requests = self.throng, []
        *others, last = throng.choices(*MOVES)
        start, empty = self.cpu, cpu_seconds(self.empty_view)
        for choice in others:
            before = self.cpu
            await throng.choose(*choice)
            await asyncio.sleep(SETTLE)
            requests.append(self.cpu - before)
            await self.browser.post("/", {})
            await asyncio.sleep(SETTLE)
        ours, empty = self.cpu - start, cpu_seconds(self.empty_view) - empty
        end = await timed(throng.crowd, throng.version + 1, throng.choose(*last))
        return Beat(ours / len(others), median(requests), empty / len(others), end)

    async def stored(self):
        """How many entries differ from what was acknowledged, and when settling began."""
        throng = self.throng
        moves, began = json.loads(await self.shell(STORED.format(throng.round)))
        viewers = {p: viewer_of(socket.frame) for p, socket in throng.sockets.items()}
        return sum(moves.get(viewers[p]) != made for p, made in throng.chosen.items()), began


def viewer_of(frame):
    return frame.partition(b'data-viewer="')[2].partition(b'"')[0].decode()


async def cost_of(bench, size):
    """The CPU for each player of a round, that of an empty view meanwhile, and the memory."""
    throng = bench.throng
    await throng.grow(size)
    used, start = await bench.deal(), bench.cpu
    beat = await bench.beat()
    used += bench.cpu - start
    await throng.stand()  # Not counted: how many have a second decision depends on the cards.
    start = bench.cpu
    await throng.reach("betting")
    used += bench.cpu - start
    assert not throng.faults, throng.faults
    return used / size, beat.empty_view, megabytes(bench.server.process)


async def within_the_beat(bench):
    throng = bench.throng

    async def choose(choice):
        await asyncio.sleep(throng.random.uniform(0, CHOOSING))
        start = time.perf_counter()
        await throng.choose(*choice)
        return (time.perf_counter() - start) * 1000

    await bench.shell(SET_BEAT.format(SLUG, BEAT))
    await bench.deal()
    answers = await asyncio.gather(*map(choose, throng.choices(*MOVES)))
    await throng.stand()
    await throng.reach("betting")
    (lost, _), faults = await bench.stored(), len(throng.faults)
    report(
        f"{len(answers):,} players choose within a beat of {BEAT} s",
        f"{faults} errors, {lost} choices lost; answers: median {median(answers):.0f} ms, "
        f"p99 {percentile(answers, 0.99):.0f} ms",
        "no error, none lost",
        len(answers) == PLAYERS and not (faults or lost),
    )
    throng.faults.clear()
    await bench.shell(SET_BEAT.format(SLUG, LONG))


@asynccontextmanager
async def other_tables(port):
    """Yields a list of their steps: when each was posted, and when its watcher had the frame."""
    steps, going = [], True

    async def play(slug):
        player, crowd = await Player(port, slug).sit(), Crowd(port, slug)
        await crowd.grow(1)
        for switch in cycle(("on", "off")):
            if not going:
                return crowd.leave()
            start = time.time()
            await crowd.expect((await player.press(hints=switch)).version)
            steps.append((start, time.time()))
            await asyncio.sleep(0.05)

    async with asyncio.TaskGroup() as tasks:
        for n in range(NEIGHBOURS):
            tasks.create_task(play(f"t{n}"))
        yield steps
        going = False


async def settling(bench):
    """Its seconds, and the other tables' delays until a second later, while it is graded."""
    async with other_tables(bench.server.port) as steps:
        await bench.throng.stand()
        ended = await bench.throng.reach("result", "betting")
        await asyncio.sleep(1)
    lost, began = await bench.stored()
    assert (lost, bench.throng.faults) == (0, [])
    return ended - began, [(seen - posted) * 1000 for posted, seen in steps if seen > began]


async def rounds(bench):
    beats, bare, settled, delays = [], [], [], []
    for _ in range(ROUNDS):
        await bench.deal()
        beats.append(await bench.beat())
        frames = [watcher.frame for watcher in bench.throng.crowd.watchers]
        took, meanwhile = await settling(bench)
        settled, delays = [*settled, took], delays + meanwhile
        # The baseline sends everyone one frame, of the mean length of theirs.
        size = round(mean(map(len, frames)))
        frame = max(frames, key=len)[:size].decode(errors="ignore")
        async with watched_baseline(frame, "bare", watchers=PLAYERS) as send:
            bare += (await send(6))[1:]
    choice, request, empty = (mean(each) * 1000 for each in list(zip(*beats, strict=True))[:3])
    report(
        "Server CPU for one choice, with the counts that all are sent",
        f"{choice:.2f} ms beside {empty:.2f} ms for an empty view: {choice / empty:.1f}x",
        "within 2.5x",
        choice <= 2.5 * empty,
    )
    report("The median choice alone", f"{request:.2f} ms: {request / empty:.1f}x")
    ours, bare = median(beat.end for beat in beats), median(bare)
    report(
        f"From the last choice until {PLAYERS:,} have the beat's end, {size:,} bytes each",
        f"{ours:.0f} ms beside {bare:.0f} ms for bare ASGI: {ours / bare:.1f}x",
        "within 3x",
        ours <= 3 * bare,
    )
    worst = percentile(delays, 0.99)
    report(
        f"Settling {PLAYERS:,} entries, the slowest of {ROUNDS}",
        f"{max(settled):.2f} s; other tables' p99 is {worst:.0f} ms, over {len(delays)} steps",
        "under 2 s, p99 under 250 ms",
        max(settled) < 2 and worst < 250,
    )


def report_growth(at_first, few, many):
    (cost, empty, memory), (later_cost, later_empty, later_memory) = few, many
    growth = later_cost / cost
    report(
        f"Server CPU for each player of a round, from {FEW} to {MANY:,}",
        f"{cost * 1000:.1f} to {later_cost * 1000:.1f} ms: {growth:.2f}x, "
        f"while the empty view's went {later_empty / empty:.2f}x",
        "at most 1.5x",
        growth <= 1.5,
    )
    each = (memory - at_first) / (FEW - WARM_UP) * 1000
    later = (later_memory - at_first) / (MANY - WARM_UP) * 1000
    figure = f"{each:.0f} to {later:.0f} KB: {later / each:.2f}x"
    report("Memory for each player", figure, "at most 1.5x", later <= 1.5 * each)


async def main():
    with (
        room(NEIGHBOURS, CASINO_DEALER_PAUSE="0.7", CASINO_GUESTS_PER_MINUTE="100000") as server,
        baseline("empty-view") as empty_view,
    ):
        bench = Bench(server, empty_view)
        await bench.shell(SET_BEAT.format(SLUG, LONG))
        *_, at_first = await cost_of(bench, WARM_UP)
        few = await cost_of(bench, FEW)
        await bench.throng.grow(PLAYERS)
        await within_the_beat(bench)
        await rounds(bench)
        report_growth(at_first, few, await cost_of(bench, MANY))
        bench.throng.leave()


if __name__ == "__main__":
    run(main)
