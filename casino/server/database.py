"""Getting the database ready, safely when several servers start at once."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from casino.base import environment
from casino.server.models import SharedKey

_STARTING_LOCK = 0x636173696E6F  # "casino"
# A worker that hangs in a transaction loses its locks, and no one waits long for them.
_TIMEOUTS = "-c idle_in_transaction_session_timeout=10s -c lock_timeout=5s"


@contextmanager
def embedded_folder() -> Iterator[None]:
    """Held for as long as a server uses the SQLite file. The system frees it after a crash."""
    lock = FileLock(environment.open_folder(settings.DATA_DIR) / "server.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(
            f"Another server is already using {settings.DATA_DIR}. The embedded database takes "
            "one: stop that server, or set CASINO_DATA_DIR to another folder. "
            "Several servers need DATABASE_URL and REDIS_URL."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def migrated() -> Iterator[None]:
    """Migrate, and keep other starting servers waiting until the block ends."""
    try:
        with connection.cursor() as cursor:
            if settings.DATABASE_URL:
                cursor.execute("SELECT pg_advisory_lock(%s)", [_STARTING_LOCK])
        # An upgrade may take a while, so it names each migration as it goes.
        migrations = MigrationExecutor(connection)
        pending = migrations.migration_plan(migrations.loader.graph.leaf_nodes())
        upgrading = bool(pending and migrations.loader.applied_migrations)
        call_command("migrate", interactive=False, verbosity=int(upgrading))
        yield
    except DatabaseError as error:
        where = "that DATABASE_URL names" if settings.DATABASE_URL else f"in {settings.DATA_DIR}"
        cause = str(error).partition("\n")[0]
        raise CommandError(f"Cannot use the database {where}: {cause}") from None
    finally:
        # That frees the lock too, and leaves a forked worker no connection of its parent's.
        connections.close_all()


def limit_waiting() -> None:
    """For the server's connections alone: a migration or an audit may take its time."""
    options: dict[str, Any] = connection.settings_dict["OPTIONS"]
    options["options"] = f"{_TIMEOUTS} {options.get('options', '')}".strip()


def agree_on_key(replace: bool = False) -> None:
    """A server with another key would sign out every guest it met, and their chips with them."""
    own, chosen = str(settings.SECRET_KEY), bool(environment.text("CASINO_SECRET_KEY"))
    digest = hashlib.sha256(own.encode()).hexdigest()
    shared = SharedKey.objects.first()
    if shared is None or replace or shared.digest == digest:
        SharedKey(1, digest, "" if chosen else own).save()
    elif shared.generated and not chosen:
        settings.SECRET_KEY = shared.generated
    else:
        raise CommandError(
            "This server's secret key is not the room's. Give every server the same "
            "CASINO_SECRET_KEY, or none. To change the key, which signs everyone out and parts "
            "guests from their chips, stop the other servers and start with --new-key."
        )
