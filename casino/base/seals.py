"""Triggers that make the database itself refuse to change history.

SQLite drops a table's triggers when a migration rebuilds it, so such a migration must seal the
table again; a test tries every seal. Released migrations call this: keep its SQL as it is.
"""

from typing import Any

from django.db import migrations


def seal(table: str, when: str = "TRUE", deleting: str = "TRUE") -> migrations.RunPython:
    """Refuse to update a row where `when` holds of OLD, or to delete one where `deleting` does."""
    guards = {"UPDATE": when, "DELETE": deleting}

    def forwards(apps: Any, editor: Any) -> None:
        if editor.connection.vendor == "sqlite":
            action = f"BEGIN SELECT RAISE(ABORT, '{table} is sealed'); END"
        else:
            editor.execute(
                f"CREATE OR REPLACE FUNCTION {table}_sealed() RETURNS trigger AS $$ BEGIN "
                f"RAISE integrity_constraint_violation USING MESSAGE = '{table} is sealed'; "
                "END $$ LANGUAGE plpgsql"
            )
            action = f"EXECUTE FUNCTION {table}_sealed()"
        for event, condition in guards.items():
            editor.execute(
                f"CREATE TRIGGER {table}_no_{event.lower()} BEFORE {event} ON {table} "
                f"FOR EACH ROW WHEN ({condition}) {action}"
            )

    def backwards(apps: Any, editor: Any) -> None:
        on = "" if editor.connection.vendor == "sqlite" else f" ON {table}"
        for event in guards:
            editor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{event.lower()}{on}")

    return migrations.RunPython(forwards, backwards)
