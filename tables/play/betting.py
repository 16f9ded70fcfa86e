"""Putting a stake down, and taking it back before the deal."""

from casino.base import rows
from casino.base.amounts import show_chips
from casino.ledger.models import Transfer
from casino.players.visits import note_play
from casino.rules.game import CHIP
from casino.rules.shuffle import PLAYER_SEED
from tables.models import Bet, Seat, Table
from tables.play import notices, rounds
from tables.play.refusals import Refused
from tables.play.state import Phase, TableState


def bet_refusal(state: TableState, seat: Seat) -> str | None:
    """Why the seat cannot bet now, whatever the stake."""
    if state.status != Table.Status.OPEN:
        return f"table_{state.status}"
    if state.in_play(seat):
        return "already_bet"
    return None if state.phase is Phase.BETTING else "betting_closed"


def place_bet(state: TableState, seat: Seat, round_id: str, stake: int, seed: str) -> None:
    round_ = state.round
    if round_id != str(round_.pk):
        raise Refused("wrong_round")
    if refusal := bet_refusal(state, seat):
        raise Refused(refusal, done=state.stake_of(seat) == stake)
    if not round_.bets:
        rounds.apply_settings(state)
    if stake < state.terms.min_stake:
        raise Refused("stake_too_low", limit=show_chips(state.terms.min_stake))
    if stake > state.terms.max_stake:
        raise Refused("stake_too_high", limit=show_chips(state.terms.max_stake))
    if not PLAYER_SEED.fullmatch(seed):
        raise Refused("bad_seed")
    assert stake % CHIP == 0, "the form takes whole chips"
    # The countdown runs from the first person's bet; a bot's hurries no one.
    if not state.a_person_has_bet:
        state.change(round_, since=state.now)
    bet = Bet(round_id=round_.pk, seat=seat.number, stake=stake)
    bet.player_id, bet.wallet_id = seat.player_id, seat.wallet_id
    rows.insert(bet)
    state.move_chips(seat.wallet, -stake, Transfer.Kind.STAKE, f"bet/{bet.pk}/stake")
    bets = [*round_.bets, {"seat": seat.number, "stake": stake, "seed": seed}]
    state.change(round_, bets=sorted(bets, key=lambda entry: entry["seat"]))
    state.change(seat, last_stake=stake, missed=0, sitting_out=False)
    notices.dismiss_at_table(state, seat)
    note_play(seat.player, state.now)


def withdraw_bet(state: TableState, seat: Seat) -> None:
    round_ = state.round
    bet = Bet.objects.get(round=round_, seat=seat.number)
    state.move_chips(seat.wallet, bet.stake, Transfer.Kind.REFUND, f"bet/{bet.pk}/refund")
    bet.delete()
    bets = [entry for entry in round_.bets if entry["seat"] != seat.number]
    state.change(round_, bets=bets, since=round_.since if bets else None)
    state.change(seat, idle_since=state.now)
