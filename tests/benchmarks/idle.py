"""What the server costs while no one plays."""

import asyncio

from tests.benchmarks.stage import cpu_seconds, megabytes, report, room, run, stranger

SECONDS = 20


async def main():
    for name, tables in (("An idle server", 0), ("1,000 idle tables", 1000)):
        with room(tables) as server:
            # So that the pages and both rule sets' coaches are loaded.
            for address in ("/", "/tables/madrid/", "/rules/"):
                await stranger(server.port).get(address)
            await asyncio.sleep(3)
            start = cpu_seconds(server.process)
            await asyncio.sleep(SECONDS)
            busy, memory = (
                (cpu_seconds(server.process) - start) / SECONDS,
                megabytes(server.process),
            )
        figure = f"{busy:.2%} of a core, {memory:.0f} MB"
        report(name, figure, "under 1% and 150 MB", busy < 0.01 and memory < 150)


if __name__ == "__main__":
    run(main)
