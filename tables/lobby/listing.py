"""What the lobby lists. Private tables, and who sits at them, are never read here."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from casino.coach.store import coach_for
from casino.rules.options import Rules
from casino.rules.payouts import BONUS_PAYS, Bonus
from casino.rules.words import BONUSES, odds
from tables.models import Bet, Room, RuleSet, Seat, Table

HEADLINES = 5
# After anyone's last press at a table. A little longer than the usual time for a decision.
PLAY_LASTS = timedelta(seconds=25)


class Sitter(NamedTuple):
    name: str
    bot: bool
    playing: bool  # Bets here, and is not just holding the seat.


class ListedTable(NamedTuple):
    slug: str
    name: str
    min_stake: int
    max_stake: int
    rule_set: RuleSet
    edge: float | None  # In per cent; None while the coach is calculating.
    paused: bool
    seats: tuple[Sitter | None, ...]
    watchers: int

    @property
    def free(self) -> int:
        return self.seats.count(None)

    @property
    def empty(self) -> bool:
        return not any(self.seats)

    @property
    def people(self) -> int:
        return sum(1 for sitter in self.seats if sitter and sitter.playing and not sitter.bot)

    @property
    def idlers(self) -> int:
        """Those whom a newcomer would have to wait for."""
        return sum(1 for sitter in self.seats if sitter and not (sitter.playing or sitter.bot))

    @property
    def has_bots(self) -> bool:
        return any(sitter and sitter.bot for sitter in self.seats)


class Headline(NamedTuple):
    round_id: str
    player: str
    table: str
    bonus: Bonus
    net: int

    @property
    def words(self) -> str:
        return str(BONUSES[self.bonus])

    @property
    def odds(self) -> str:
        return odds(BONUS_PAYS[self.bonus])


class Listing(NamedTuple):
    tables: tuple[ListedTable, ...]
    headlines: tuple[Headline, ...]
    paused: bool
    notice: str

    @property
    def featured(self) -> ListedTable | None:
        """The busiest table; with no one playing, the one where the bots do."""
        playing = (table for table in self.tables if not table.paused)
        return max(playing, key=lambda table: (table.people, table.has_bots), default=None)

    @property
    def suggested(self) -> list[ListedTable]:
        """For a newcomer: the lowest stakes first, and then the best company."""
        free = (table for table in self.tables if table.free and not table.paused)
        return sorted(free, key=lambda table: (table.min_stake, -table.people, table.idlers))


def listing(watching: Callable[[str], int]) -> Listing:
    """`watching` counts a table's watchers, by its slug."""
    room = Room.objects.get()
    rule_sets = RuleSet.objects.in_bulk()
    sitters: dict[int, dict[int, Sitter]] = defaultdict(dict)
    lately = timezone.now() - PLAY_LASTS
    plays = Q(last_stake__gt=0, away=False, sitting_out=False, table__used_at__gt=lately)
    seats = Seat.objects.filter(table__private=False).annotate(plays=plays)
    for table_id, number, name, bot, playing in seats.values_list(
        "table_id", "number", "player__username", "player__is_bot", "plays"
    ):
        sitters[table_id][number] = Sitter(name, bot, bool(playing))
    rows = Table.objects.public().order_by("pk")
    fields = ("id", "slug", "name", "min_stake", "max_stake", "rule_set_id", "status", "seat_count")
    tables = list(rows.values_list(*fields, named=True))
    edges = {pk: edge_of(rule_sets[pk].rules) for pk in {table.rule_set_id for table in tables}}
    listed = tuple(
        ListedTable(
            table.slug,
            table.name,
            table.min_stake,
            table.max_stake,
            rule_sets[table.rule_set_id],
            edges[table.rule_set_id],
            paused=room.paused or table.status == Table.Status.PAUSED,
            seats=tuple(sitters[table.id].get(n) for n in range(1, table.seat_count + 1)),
            watchers=watching(table.slug),
        )
        for table in tables
    )
    return Listing(listed, _headlines(), room.paused, room.notice)


def seating_stamp() -> object:
    """Cheap to read, and different once anyone has sat down or got up, or a table has opened."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT COUNT(*), MAX(seat.id), (SELECT MAX(t.id) FROM tables_table t) "
            "FROM tables_seat seat"
        )
        return cursor.fetchone()


def edge_of(rules: Rules) -> float | None:
    coach = coach_for(rules)
    return coach and 100 * coach.house_edge


def _headlines() -> tuple[Headline, ...]:
    bets = Bet.objects.filter(headline=True, player__is_active=True).order_by("-finished_at")
    rows = bets.values_list("round_id", "player__username", "round__table__name", "bonus", "net")
    return tuple(
        Headline(str(round_id), player, table, Bonus(bonus), net or 0)
        for round_id, player, table, bonus, net in rows[:HEADLINES]
    )
