"""Changes that staff, or a player's account, make to tables. Each is published after its commit."""

from datetime import datetime, timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from casino.base.background import logging_failure
from casino.players import community
from casino.players.models import Player
from tables.live.hub import publish
from tables.models import Seat, Table
from tables.play import members, seating
from tables.play.state import TableState
from tables.play.step import Change, step

STEPPED_AT_ONCE = 8
# Tables fall due a batch at a time, so that the clock has room for rounds in play between them.
_BATCH, _BETWEEN_BATCHES = 25, timedelta(seconds=0.2)


def change_table(slug: str, change: Change) -> None:
    state = step(slug, change)
    transaction.on_commit(lambda: publish(state), robust=True)


def refresh(slug: str) -> None:
    """Show viewers a change made outside the table: to its rule set, the room or a player."""
    change_table(slug, lambda state: setattr(state, "changed", True))


def refresh_all(tables: QuerySet[Table]) -> None:
    """Call it in the transaction that changes the room or a rule set.

    Each table gets a new version, which viewers are sent, and falls due, so that the clock
    steps it even after a restart. Those with people come first. A few are stepped at once.
    """
    people = Exists(Seat.objects.filter(table=OuterRef("pk"), player__is_bot=False))
    slugs = dict(tables.order_by(people.desc(), "private", "pk").values_list("pk", "slug"))
    # Waiting for one table while holding the others would stop play at all of them.
    free = set(tables.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    ids, now = [pk for pk in slugs if pk in free], timezone.now()
    for turn, start in enumerate(range(0, len(ids), _BATCH)):
        _make_due(ids[start : start + _BATCH], now + turn * _BETWEEN_BATCHES)

    def after_commit() -> None:
        for pk in slugs.keys() - free:
            with logging_failure(f"Table {pk}"):
                _make_due([pk], now)
        for pk in ids[:STEPPED_AT_ONCE]:
            with logging_failure(f"Table {pk}"):
                refresh(slugs[pk])

    transaction.on_commit(after_commit)


def _make_due(ids: list[int], due: datetime) -> None:
    Table.objects.filter(pk__in=ids).update(
        version=F("version") + 1, deadline=Least(Coalesce("deadline", due), due)
    )


def refresh_seats(player_id: int) -> None:
    for slug in _slugs(player_id):
        refresh(slug)


def leave_all(player_id: int, cause: str | None = None) -> None:
    """`cause` names a notice from each table, where they would not otherwise know why."""

    def get_up(state: TableState) -> None:
        if seat := state.seat_of(player_id):
            seating.free(state, seat, cause)
            state.changed = True
        elif state.table.crowd and (member := members.find(state, player_id)):
            members.leave(state, member)

    for slug in _slugs(player_id):
        change_table(slug, get_up)


def apply_access() -> None:
    """After a change to whom the room lets in: those who may no longer play get up."""
    community.forget()
    cache.clear()  # Of the pages that show the settings.
    allowed = community.current()
    seated = Player.objects.filter(pk__in=Seat.objects.values("player"), is_bot=False)
    for player in seated:
        with logging_failure(f"The seats of player {player.pk}"):
            if player.is_program and not allowed.programs:
                leave_all(player.pk, "freed")
            elif not allowed.lets_play(player):
                leave_all(player.pk, "not_invited")


def _slugs(player_id: int) -> list[str]:
    seated = Table.objects.filter(seats__player_id=player_id)
    joined = Table.objects.unclosed().filter(members__player_id=player_id)
    return [*seated.values_list("slug", flat=True), *joined.values_list("slug", flat=True)]
