from contextlib import contextmanager

from django.db import connection


@contextmanager
def unsealed():
    """Lift the database's guards on history, as someone with its password could."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            triggers = cursor.fetchall()
            lift = [f"DROP TRIGGER {name}" for name, _ in triggers]
            restore = [sql for _, sql in triggers]
        else:
            lift = ["SET session_replication_role = replica"]
            restore = ["SET session_replication_role = DEFAULT"]
        for statement in lift:
            cursor.execute(statement)
        try:
            yield
        finally:
            for statement in restore:
                cursor.execute(statement)
