"""One change to a table: lock it, change it, let play run on, save, and publish after commit."""

from collections.abc import Callable
from datetime import datetime

from django.db import connection, transaction

from casino.ledger.transfers import lock_wallets
from casino.players.models import Player
from tables.live import outbox
from tables.models import Seat, Table
from tables.play import deadlines, dealer, rounds
from tables.play.state import TableState
from tables.scene import Scene
from tables.staging import scene_of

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
    tables = Table.objects.filter(slug=slug).select_for_update(no_key=True)
    seats = Seat.objects.filter(table_id=tables.values_list("pk", flat=True).get())
    wallets = list(seats.values_list("player__wallet_id", flat=True))
    lock_wallets([*wallets, actor.wallet_id] if actor else wallets)
