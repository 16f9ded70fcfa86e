"""One player's history and statistics with a long record, beside the same with a short one.

    python -m tests.benchmarks.history [--rounds 100000] [--keep FOLDER]

Pages go through Django's test client, so the time is the view, its queries and its template.
TEST_DATABASE_URL names an empty PostgreSQL database to use in place of SQLite.
"""

import argparse
import tempfile
import time

from tests.benchmarks.pages import TARGET_MS, measure, start_django
from tests.benchmarks.stage import report

SHORT = 100


def player_with(rounds):
    from tables.grading.models import Scorecard
    from tests.benchmarks.filling import fill

    if kept := Scorecard.objects.filter(rounds=rounds).first():
        return kept.player
    wall, cpu = time.perf_counter(), time.process_time()
    player = fill(rounds, players=200, one_players_share=1, tables=1)[0]
    report(f"Storing {rounds:,} rounds", since(wall, cpu))
    return player


def since(wall, cpu):
    return f"{time.perf_counter() - wall:.1f} s ({time.process_time() - cpu:.1f} s CPU)"


def run(rounds):
    from django.test import Client

    from casino.players.backends import PATH

    player, client = player_with(rounds), Client(SERVER_NAME="localhost")
    client.force_login(player, PATH)
    early = player.bets.order_by("pk")[50]
    pages = {
        "Statistics": "/statistics/",
        "My rounds": "/history/",
        "My rounds, an early page": f"/history/?before={early.pk}",
        "Statement": "/statement/",
        "A table's rounds": f"/tables/{early.round.table.slug}/rounds/",
        "A replay": f"/rounds/{early.round_id}/",
    }
    for name, address in pages.items():
        wall, cpu, queries = measure(client, address)
        figure = f"{wall:.0f} ms ({cpu:.0f} ms CPU), {queries} queries"
        report(f"{name}, at {rounds:,} rounds", figure, f"{TARGET_MS} ms", wall <= TARGET_MS)
    for address in ("/history.csv", "/statement.csv"):
        wall, cpu = time.perf_counter(), time.process_time()
        lines = sum(chunk.count(b"\n") for chunk in client.get(address).streaming_content)
        report(f"{address}, {lines:,} lines", since(wall, cpu))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--keep", help="a data folder to fill and keep, or one kept earlier")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        start_django(options.keep or scratch)
        for rounds in (SHORT, options.rounds):
            run(rounds)


if __name__ == "__main__":
    main()
