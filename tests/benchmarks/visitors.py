"""What the pages that every visitor sees cost the server, beside an empty view."""

import asyncio
from statistics import mean

from tests.benchmarks.move import SETTLE
from tests.benchmarks.stage import Player, baseline, cpu_seconds, report, room, run, stranger

PAGES = {"The lobby": "/", "The rules": "/rules/", "The leaderboard": "/leaderboard/"}
BATCHES, REQUESTS = 10, 50
RANK = """
from casino.players.visits import week_of
from django.utils import timezone
for n in range(500):
    Player.objects.create_user(f"P{n}", week=week_of(timezone.now()), week_rounds=50, week_net=n)
Player.objects.filter(week_rounds=50).update(password="hash")
"""


async def cost(process, browser, path, requests=REQUESTS):
    start = cpu_seconds(process)
    for _ in range(requests):
        assert (await browser.get(path)).status == 200
        await asyncio.sleep(SETTLE)
    return (cpu_seconds(process) - start) / requests * 1000


async def main():
    with room() as server, baseline("empty-view") as empty:
        server.shell(RANK)
        for slug in ("madrid", "sevilla", "las-vegas") * 4:
            await Player(server.port, slug).sit()
        asked = [(server.process, stranger(server.port), path) for path in PAGES.values()]
        asked.append((empty, stranger(empty.port), "/"))
        # By turns, so that all meet the same machine; the first batch only warms them up.
        batches = [[await cost(*each) for each in asked] for _ in range(BATCHES + 1)][1:]
    *costs, nothing = map(mean, zip(*batches, strict=True))
    for name, each in zip(PAGES, costs, strict=True):
        figure = f"{each:.2f} ms: {each / nothing:.1f}x an empty view's {nothing:.2f} ms"
        report(f"{name}, for a visitor", figure, "within 5x", each <= 5 * nothing)


if __name__ == "__main__":
    run(main)
