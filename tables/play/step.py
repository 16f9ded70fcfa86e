"""One change to a table: lock it, change it, let play run on, save, and publish after commit."""

from collections.abc import Callable
from datetime import datetime

from django.db import connection, transaction

from casino.players.models import Player
from tables.live import outbox
from tables.play import deadlines, dealer, rounds
from tables.play.state import TableState
from tables.scene import Scene
from tables.staging import scene_of

# In id order, so that two tables with the same players cannot deadlock.
_LOCK_WALLETS = """
    SELECT id FROM ledger_wallet WHERE id IN (
        SELECT wallet_id FROM players_player JOIN tables_seat ON player_id = players_player.id
        WHERE table_id = %s UNION SELECT %s
    ) ORDER BY id FOR NO KEY UPDATE
"""

Change = Callable[[TableState], None]


def step(slug: str, change: Change | None = None, actor: Player | None = None) -> Scene:
    """Raises Table.DoesNotExist, or Refused, and then nothing has changed.

    Name the `actor` if they may not be seated yet, so that their wallet is locked with the rest.
    """
    with transaction.atomic():
        if connection.features.has_select_for_update:
            _lock(slug, actor)
        state = TableState.load(slug)
        if state.table.round is None:
            rounds.open_next(state)
        if change:
            change(state)
        dealer.carry_on(state)
        table = state.table
        state.change(table, quietly=True, deadline=deadlines.next_deadline(state))
        state.change(table, quietly=True, failing_since=None)
        if state.changed:
            state.change(table, version=table.version + 1)
        state.save()
        scene = scene_of(state)
        transaction.on_commit(lambda: outbox.post(scene, table.deadline))
    return scene


def look(slug: str) -> Scene:
    """The table as it stands, without waiting for its lock."""
    state = TableState.load(slug)
    return scene_of(state) if state.table.round else step(slug)


def refresh(slug: str) -> Scene:
    """Show viewers a change made outside the table: to its rule set, the room or a player."""
    return step(slug, lambda state: setattr(state, "changed", True))


def run_due(slug: str, awake_since: datetime) -> Scene:
    """The clock's step, and the only one that lets a player's timer run out."""
    return step(slug, lambda state: dealer.call_time(state, awake_since))


def _lock(slug: str, actor: Player | None) -> None:
    # Apart from the read: after waiting for a lock, PostgreSQL would join rows of before the wait.
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM tables_table WHERE slug = %s FOR NO KEY UPDATE", [slug])
        for (table_id,) in cursor.fetchall():
            cursor.execute(_LOCK_WALLETS, [table_id, actor.wallet_id if actor else 0])
