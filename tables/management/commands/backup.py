import sqlite3
from argparse import ArgumentParser
from os.path import expanduser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from tables.audit.backups import back_up


class Command(BaseCommand):
    help = "Copy the embedded database, voiding unfinished rounds in the copy. Safe while serving."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="where to write; an earlier backup there is replaced")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file.strip() in ("", "-") or file.endswith("/"):
            raise CommandError("Name a file to write, such as backup.sqlite3.")
        try:
            voided = back_up(Path(expanduser(file)))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}") from None
        except (DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"Cannot copy the database to {file}: {error}") from None
        self.stdout.write(f"Wrote {file}. Unfinished rounds voided in the copy: {voided}.")
