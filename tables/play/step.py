"""One change to a table: lock it, change it, let play run on, and save. It is one transaction."""

from collections.abc import Callable

from django.db import connection, transaction

from casino.base import rows
from tables.play import crowd_dealer, deadlines, dealer, rounds, timers
from tables.play.state import TableState

# In id order, so that two tables with the same players cannot deadlock.
_LOCK_WALLETS = """
    SELECT wallet.id FROM ledger_wallet wallet WHERE wallet.id IN (
        SELECT seat.wallet_id FROM tables_seat seat WHERE seat.table_id = %s UNION SELECT %s
    ) ORDER BY wallet.id FOR NO KEY UPDATE
"""
_LOCK_TABLE = "SELECT t.id FROM tables_table t WHERE t.slug = %s FOR NO KEY UPDATE"

Change = Callable[[TableState], None]


def step(slug: str, change: Change | None = None, wallet_id: int = 0) -> TableState:
    """Raises Table.DoesNotExist, or Refused, and then nothing has changed.

    The seats' wallets are locked. Name one more if the change may seat someone.
    """
    with transaction.atomic():
        if connection.features.has_select_for_update:
            _lock(slug, wallet_id)
        state = TableState.load(slug)
        if state.table.round is None:
            rounds.open_next(state)
        timers.allow_for_a_clock_set_back(state)
        timers.allow_for_a_pause(state)
        if change:
            change(state)
            timers.allow_for_a_pause(state)  # The change may have begun one, or ended it.
        table = state.table
        (crowd_dealer if table.crowd else dealer).carry_on(state)
        state.change(table, quietly=True, deadline=deadlines.next_deadline(state))
        state.change(table, quietly=True, failing_since=None)
        if state.changed:
            state.change(table, quietly=True, version=table.version + 1)
        state.save()
    return state


def read_table(slug: str) -> TableState:
    """The table as it stands, without waiting for its lock."""
    state = TableState.load(slug)
    return state if state.table.round else step(slug)


def _lock(slug: str, wallet_id: int) -> None:
    # Not part of the read: after waiting for a lock, PostgreSQL would join it to outdated rows.
    for (table_id,) in rows.run(_LOCK_TABLE, [slug]):
        rows.run(_LOCK_WALLETS, [table_id, wallet_id])
