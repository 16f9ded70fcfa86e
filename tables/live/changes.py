"""Changes that staff, or a player's account, make to tables. Each is published after its commit."""

from django.db import transaction
from django.db.models import QuerySet

from casino.base.background import logging_failure
from tables.live.hub import publish
from tables.models import Table
from tables.play import seating
from tables.play.state import TableState
from tables.play.step import Change, step


def change_table(slug: str, change: Change) -> None:
    state = step(slug, change)
    transaction.on_commit(lambda: publish(state), robust=True)


def refresh(slug: str) -> None:
    """Show viewers a change made outside the table: to its rule set, the room or a player."""
    change_table(slug, lambda state: setattr(state, "changed", True))


def refresh_all(tables: QuerySet[Table]) -> None:
    """After commit, one table at a time, so that no lock waits on another and play goes on."""

    def one_by_one() -> None:
        for pk, slug in list(tables.order_by("private", "pk").values_list("pk", "slug")):
            with logging_failure(f"Table {pk}"):
                refresh(slug)

    transaction.on_commit(one_by_one)


def refresh_seats(player_id: int) -> None:
    for slug in _slugs(player_id):
        refresh(slug)


def leave_all(player_id: int, cause: str | None = None) -> None:
    """`cause` names a notice from each table, where they would not otherwise know why."""

    def get_up(state: TableState) -> None:
        if seat := state.seat_of(player_id):
            seating.free(state, seat, cause)
            state.changed = True

    for slug in _slugs(player_id):
        change_table(slug, get_up)


def _slugs(player_id: int) -> list[str]:
    return list(Table.objects.filter(seats__player_id=player_id).values_list("slug", flat=True))
