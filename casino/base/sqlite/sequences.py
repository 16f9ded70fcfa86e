"""SQLite rebuilds a table to alter it, and then forgets the ids of its deleted rows.

Those must never be given again: a withdrawn bet's is in ledger keys, for one. Released migrations
call this: keep what it does as it is.
"""

from typing import Any

from django.db import migrations


def keeping_ids(table: str, *operations: Any) -> list[Any]:
    return [_rename(table, f"saved_{table}"), *operations, _rename(f"saved_{table}", table)]


def _rename(source: str, target: str) -> migrations.RunPython:
    def rename(apps: Any, editor: Any) -> None:
        if editor.connection.vendor == "sqlite":
            editor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [target])
            editor.execute("UPDATE sqlite_sequence SET name = %s WHERE name = %s", [target, source])

    return migrations.RunPython(rename)
