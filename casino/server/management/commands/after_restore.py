from typing import Any

from django.core.management import BaseCommand

from casino.server import database
from tables.models import Table
from tables.play import rounds
from tables.play.state import TableState
from tables.play.step import step


class Command(BaseCommand):
    help = (
        "Void every unfinished round of a database restored from pg_dump, before it is served: "
        "their seeds have become public since the dump was made."
    )
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with database.migrated():
            tables = Table.objects.filter(round__isnull=False, round__finished_at=None)
            slugs = list(tables.values_list("slug", flat=True))
            for slug in slugs:
                step(slug, _void)
        self.stdout.write(f"Unfinished rounds voided: {len(slugs)}.")


def _void(state: TableState) -> None:
    if not state.round.finished:
        rounds.void(state, even_if_decided=True, notice="restored")
