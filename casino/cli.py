"""The `casino` command: Django's own, with this project's settings."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line
from django.db import DatabaseError


def main() -> None:
    # Not setdefault: a shell set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
    try:
        import casino.settings  # noqa: F401

        if sys.argv[1:2] == ["dumpdata"]:  # It rewords the database's errors as its own.
            _check_database()
        try:
            execute_from_command_line(sys.argv)
        except DatabaseError:
            _check_database()
            raise
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(f"casino: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _check_database() -> None:
    django.setup()
    from casino.server.database import check_ready

    check_ready()
