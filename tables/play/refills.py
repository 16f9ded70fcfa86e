"""Fresh chips for a player who has run out."""

from django.db.models import Min

from casino.ledger.models import Transfer
from casino.ledger.transfers import STARTING_CHIPS
from casino.players.models import Player
from tables.models import Bet, Table
from tables.play.refusals import Refused
from tables.play.state import TableState


def refill_refusal(player: Player) -> str | None:
    public = Table.objects.filter(private=False).exclude(status=Table.Status.CLOSED)
    lowest = public.aggregate(lowest=Min("min_stake"))["lowest"] or STARTING_CHIPS
    if player.wallet.balance >= min(lowest, STARTING_CHIPS):
        return "no_refill"
    # By way of their seats, so that a long history costs nothing.
    rounds = player.seats.values("table__round")
    in_play = Bet.objects.filter(round__in=rounds, player=player, finished_at=None)
    return "chips_in_play" if in_play.exists() else None


def refill(state: TableState, player: Player) -> None:
    if refusal := refill_refusal(player):
        raise Refused(refusal)
    top_up(state, player, STARTING_CHIPS)


def top_up(state: TableState, player: Player, to: int) -> None:
    key = f"table/{state.table.pk}/version/{state.table.version}/refill/{player.wallet_id}"
    state.move_chips(player, to - player.wallet.balance, Transfer.Kind.REFILL, key)
