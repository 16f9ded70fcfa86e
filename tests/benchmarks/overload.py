"""More players than one process can serve, with newcomers and probes arriving all the while."""

import asyncio
import time
from functools import partial

from tests.benchmarks.hall import Hall
from tests.benchmarks.stage import cpu_seconds, percentile, report, room, run, stranger

LOADS, SEATS = (300, 600, 1000, 2000), 5
WARM_UP, SECONDS = 20, 30
NEWCOMERS_A_SECOND = 5
TOKEN = "t" * 32
STOOD_BY_THE_TABLE = """
moves = [move for each in Round.objects.values_list("moves", flat=True) for move in each]
print(sum("auto" in move for move in moves), Seat.objects.filter(missed__gt=0).count(), len(moves))
"""


class Throng(Hall):
    """With newcomers and probes."""

    def __init__(self, port):
        super().__init__(port)
        self.taken_at, self.probes, self.move_seconds = [], [], []

    async def press(self, player, page, fields):
        start, answer = time.perf_counter(), await super().press(player, page, fields)
        self.taken_at.append(time.perf_counter())
        if fields["intent"] != "bet":
            self.move_seconds.append(time.perf_counter() - start)
        return answer

    async def newcomer(self):
        browser, start = stranger(self.port), time.perf_counter()
        if (await self.count("pages", partial(browser.get, "/"))).status == 503:
            self.refusals.append(time.perf_counter() - start)
        browser.close()

    async def knock(self, tasks):
        while True:
            tasks.create_task(self.newcomer())
            await asyncio.sleep(1 / NEWCOMERS_A_SECOND)

    async def probe(self, path):
        (browser := stranger(self.port)).statuses = {200}
        while True:
            start = time.perf_counter()
            await browser.get(path, f"Authorization: Bearer {TOKEN}\r\n")
            self.probes.append(time.perf_counter() - start)
            await asyncio.sleep(0.5)


async def measure(server, throng, players):
    """Returns the actions taken in a second, and whether the room was past its capacity."""
    await asyncio.sleep(WARM_UP)
    for figures in (throng.taken_at, throng.move_seconds, throng.asked, throng.refused):
        figures.clear()
    cpu = cpu_seconds(server.process)
    await asyncio.sleep(SECONDS)
    rate, busy = len(throng.taken_at) / SECONDS, (cpu_seconds(server.process) - cpu) / SECONDS
    shares = (
        f"{throng.refused[k] / throng.asked[k]:.0%} of {k}" for k in ("pages", "bets", "moves")
    )
    figure = f"{rate:.0f} actions a second on {busy:.0%} of a core; refused {', '.join(shares)}"
    wait = percentile(throng.move_seconds, 0.99) * 1000
    report(f"{players:,} players", f"{figure}; a move's p99 is {wait:.0f} ms")
    return rate, throng.refused["bets"] > throng.asked["bets"] / 10


async def recovery(port):
    """Until ten pages in a row are served promptly."""
    browser, start, prompt = stranger(port), time.perf_counter(), 0
    while prompt < 10:
        asked = time.perf_counter()
        served = (await browser.get("/tables/t0/")).status == 200
        prompt = prompt + 1 if served and time.perf_counter() - asked < 0.1 else 0
    return time.perf_counter() - start


async def main():
    with room(
        LOADS[-1] // SEATS,
        CASINO_DEALER_PAUSE="0.7",
        CASINO_METRICS_TOKEN=TOKEN,
        CASINO_GUESTS_PER_MINUTE="100000",
    ) as server:
        throng, rates = Throng(server.port), []
        seats = [await throng.seat(f"t{n // SEATS}") for n in range(LOADS[-1])]
        async with asyncio.TaskGroup() as tasks:
            others = throng.knock(tasks), throng.probe("/healthz"), throng.probe("/metrics")
            load = [tasks.create_task(each) for each in others]
            for before, players in zip((0, *LOADS), LOADS, strict=False):
                load += [tasks.create_task(throng.play(*seat)) for seat in seats[before:players]]
                rates.append(await measure(server, throng, players))
            # While they still play: once they stop, the timers rightly run out on them.
            counts = await asyncio.to_thread(server.shell, STOOD_BY_THE_TABLE)
            for task in load:
                task.cancel()
        recovered = await recovery(server.port)
        stood, missed, moves = map(int, counts.split())
        assert not any(socket.lost for socket in throng.sockets)
        for socket in throng.sockets:
            socket.transport.abort()
    # Below capacity, the rate is all that the players asked for.
    share = min((rate for rate, refused in rates if refused), default=rates[-1][0]) / max(rates)[0]
    report("The lowest rate past capacity", f"{share:.0%} of the best", "80%", share >= 0.8)
    slowest = max(throng.refusals, default=0)
    figure = f"{len(throng.refusals):,}, the slowest in {slowest:.2f} s"
    report("Refusals, each with Retry-After", figure, "within 1 s", slowest < 1)
    figure = f"{stood} of {moves:,} moves; {missed} players dealt out"
    report("Decisions that the table made instead", figure, "none", not stood and not missed)
    slowest = max(throng.probes)
    report("/healthz and /metrics, the slowest", f"{slowest:.2f} s", "within 1 s", slowest < 1)
    report("Recovery once the load ends", f"{recovered:.1f} s", "within 5 s", recovered < 5)


if __name__ == "__main__":
    run(main)
