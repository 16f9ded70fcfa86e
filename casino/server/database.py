"""Getting the database ready, safely when several servers start at once."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils.crypto import salted_hmac
from filelock import FileLock, Timeout

from casino.base import environment
from casino.ledger.models import Transfer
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
        upgrading = not is_empty() and _is_behind()
        call_command("migrate", interactive=False, verbosity=int(upgrading))
        yield
    except DatabaseError as error:
        raise _unusable(error) from None
    finally:
        # That frees the lock too, and leaves a forked worker no connection of its parent's.
        connections.close_all()


def is_empty() -> bool:
    return not MigrationRecorder(connection).applied_migrations()


def check_ready() -> None:
    """Says what to do about a database that is out of reach, not set up, or not upgraded."""
    try:
        if is_empty():
            raise CommandError(
                f"There is no room yet in the database {where()}. `casino serve` sets one up. "
                "If you have one, set CASINO_DATA_DIR or DATABASE_URL as for its server."
            )
        if _is_behind():
            raise CommandError(
                f"The database {where()} is from an earlier version. Stop its server, and run "
                "`casino serve` or `casino migrate` to upgrade it."
            )
    except DatabaseError as error:
        raise _unusable(error) from None


def where() -> str:
    return "that DATABASE_URL names" if settings.DATABASE_URL else f"in {settings.DATA_DIR}"


def _is_behind() -> bool:
    migrations = MigrationExecutor(connection)
    return bool(migrations.migration_plan(migrations.loader.graph.leaf_nodes()))


def _unusable(error: DatabaseError) -> CommandError:
    cause = str(error).partition("\n")[0]
    return CommandError(f"Cannot use the database {where()}: {cause}")


def limit_waiting() -> None:
    """For the server's connections alone: a migration or an audit may take its time."""
    options: dict[str, Any] = connection.settings_dict["OPTIONS"]
    options["options"] = f"{_TIMEOUTS} {options.get('options', '')}".strip()


def cookie_prefix() -> str:
    """From the room's first transfer, which never changes, and is in every backup and move."""
    opened = Transfer.objects.order_by("pk").values_list("at", flat=True)[0]
    return f"casino_{salted_hmac('cookies', opened.isoformat()).hexdigest()[:8]}_"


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
