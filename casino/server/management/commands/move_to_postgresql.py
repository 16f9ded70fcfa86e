from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from casino.server import database
from casino.server.moving import copy_room


class Command(BaseCommand):
    help = "Copy the room in the data folder into the empty database that DATABASE_URL names."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        file = settings.EMBEDDED_DATABASE
        if not settings.DATABASE_URL:
            raise CommandError("Set DATABASE_URL to the PostgreSQL database to move to.")
        if not file.is_file():
            raise CommandError(f"There is no room at {file}. Set CASINO_DATA_DIR to its folder.")
        with database.embedded_folder(), database.migrated():
            counts = copy_room(file)
            database.agree_on_key(replace=True)
        for label, count in counts.items():
            if count:
                self.stdout.write(f"{count:>12,}  {label}")
        self.stdout.write(
            "The room is moved. Run `casino audit`, then `casino serve`. Keep "
            f"{file} private and serve it no more: it holds the seeds of rounds in play."
        )
