"""How long a round takes in company, beside one alone."""

import asyncio
from statistics import mean

from tests.benchmarks.hall import Hall
from tests.benchmarks.stage import report, room, run

SECONDS = 180
# Tables, players at each, and whether they decide at once.
KINDS = {"alone": (30, 1, True), "seven": (16, 7, True), "in-turn": (4, 7, False)}
OPEN = """
for kind, (tables, _, at_once) in {}.items():
    for n in range(tables):
        Table.objects.create(slug=f"{{kind}}-{{n}}", name=kind, rule_set_id=1, at_once=at_once)
"""
# From one payout to the next, so that betting and the result's pause count too.
LENGTHS = """
for table in Table.objects.filter(name={!r}):
    ends = list(table.rounds.exclude(result=None).order_by("number").values_list("finished_at"))
    print(*((b - a).total_seconds() for (a,), (b,) in zip(ends, ends[1:])))
"""


async def main():
    with room(CASINO_DEALER_PAUSE="0.7") as server:
        server.shell(OPEN.format(KINDS))
        hall = Hall(server.port)
        slugs = [
            f"{k}-{n}" for k, (tables, each, _) in KINDS.items() for n in [*range(tables)] * each
        ]
        seats = [await hall.seat(slug) for slug in slugs]
        async with asyncio.TaskGroup() as tasks:
            playing = [tasks.create_task(hall.play(*seat)) for seat in seats]
            await asyncio.sleep(SECONDS)
            for task in playing:
                task.cancel()
        alone, seven, in_turn = (
            [*map(float, server.shell(LENGTHS.format(kind)).split())] for kind in KINDS
        )

    def beside_alone(lengths):
        return f"{mean(lengths):.1f} s over {len(lengths)}: {mean(lengths) / mean(alone):.2f}x"

    report("A round alone", f"{mean(alone):.1f} s over {len(alone)} rounds")
    holds = mean(seven) <= 1.5 * mean(alone)
    report("With seven who decide at once", beside_alone(seven), "at most 1.5x", holds)
    report("With seven in turn", beside_alone(in_turn))


if __name__ == "__main__":
    run(main)
