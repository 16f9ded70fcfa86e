"""A live table's scene, built after its step has committed. Hidden cards stop here."""

from datetime import datetime
from functools import lru_cache

from casino.coach.store import coach_for, wait_for
from casino.coach.verdicts import verdicts
from casino.ledger.models import Wallet
from casino.players.models import Player
from casino.rules.game import CHIP
from casino.rules.moves import Move
from casino.rules.options import Rules
from casino.rules.payouts import PAYS, Outcome, share
from tables.felt.from_round import empty_spread, settled_spread, spread_in_play
from tables.felt.scene import Controls, Felt, Hint, Place, Purse, Scene, ShownMistake, Spread
from tables.models import Round, Seat, Table
from tables.play import betting, deadlines, decisions, refills, talk
from tables.play.notices import notices_of
from tables.play.state import Phase, TableState, rules_of
from tables.play.step import read_table


def scene_of(state: TableState) -> Scene:
    table, people = state.table, state.people
    closed = table.status == Table.Status.CLOSED
    free_seats = () if closed else state.free_seats
    mistakes = _mistakes(state) if people else {}
    seats = [*state.departed, *people]
    return Scene(
        felt=_felt(state),
        watching=Controls(
            table.slug, free_seats=free_seats, closed=closed, can_play_elsewhere=not free_seats
        ),
        controls={seat.player_id: _controls(state, seat, mistakes) for seat in people},
        purses={seat.player_id: purse_of(seat.player, seat.wallet) for seat in seats},
        has_bots=table.bots > 0,
    )


def read_scene(slug: str) -> Scene:
    return scene_of(read_table(slug))


def purse_of(player: Player, wallet: Wallet | None = None) -> Purse:
    balance = (wallet or player.wallet).balance
    visit = player.visit_started_at, player.visit_net
    return Purse(player.username, balance, *visit, notices_of(player))


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def _felt(state: TableState) -> Felt:
    table, round_, terms = state.table, state.round, state.terms
    due = None if table.solo else deadlines.countdown(state)
    return Felt(
        slug=table.slug,
        version=table.version,
        round_id=str(round_.pk),
        number=round_.number,
        commitment=round_.commitment,
        phase=state.phase,
        rules=state.rules,
        min_stake=terms.min_stake,
        max_stake=terms.max_stake,
        spread=_spread(state),
        deadline=milliseconds(due) if due else 0,
        seconds=round((due - round_.since).total_seconds()) if due and round_.since else 0,
        status=str(state.status),
        notice=table.room.notice if table.room.paused else "",
    )


def _spread(state: TableState) -> Spread:
    round_ = state.round
    numbers = range(1, max([state.table.seat_count, *state.seats]) + 1)
    places = [_place(state, state.seats[n]) if n in state.seats else Place(n) for n in numbers]
    empty = empty_spread(str(round_.pk), round_.number, places)
    if round_.status == Round.Status.PLAYING:
        return spread_in_play(empty, state.game, round_.shown)
    if round_.result:
        return settled_spread(empty, round_.bets, round_.result)
    # A player's last hand stays on show until they bet again.
    lingering = {seat.number for seat in state.people if _played_last_round(state, seat)}
    if lingering and (last := state.last_round) and last.result:
        bets = [bet for bet in last.bets if bet["seat"] in lingering]
        return settled_spread(empty_spread(str(last.pk), last.number, places), bets, last.result)
    return empty


def _played_last_round(state: TableState, seat: Seat) -> bool:
    return (
        state.phase is Phase.BETTING
        and 0 < seat.last_round == state.round.number - 1
        and not state.stake_of(seat)
    )


def _place(state: TableState, seat: Seat) -> Place:
    said_at = seat.said_at if seat.said_at and state.now - seat.said_at < talk.ON_SHOW else None
    return Place(
        seat.number,
        taken=True,
        name=seat.player.username,
        bot=seat.player.is_bot,
        stake=0 if state.round.status == Round.Status.VOID else state.stake_of(seat),
        away=seat.away,
        sitting_out=seat.sitting_out and not state.stake_of(seat),
        leaving=seat.leaving,
        said=seat.said if said_at else "",
        said_at=milliseconds(said_at) if said_at else 0,
    )


def _controls(state: TableState, seat: Seat, mistakes: dict[int, list[ShownMistake]]) -> Controls:
    terms, funds = state.terms, seat.wallet.balance
    deciding = decisions.is_deciding(state, seat)
    moves = state.game.legal_moves(seat.number, funds) if deciding else ()
    hints = _hints(state, seat, moves) if moves and seat.hints else ()
    can_bet = betting.bet_refusal(state, seat) is None
    short = can_bet and funds < terms.min_stake
    no_refill = refills.refill_refusal(seat) if short else None
    doubled = Move.SURRENDER in moves and state.game.hand.doubled
    results = state.round.result["seats"] if state.round.result else ()
    reviewing = state.round.finished or _played_last_round(state, seat)
    return Controls(
        slug=state.table.slug,
        seat=seat.number,
        round_id=str(state.round.pk),
        decision=state.decisions_of(seat),
        can_bet=can_bet and not short,
        min_stake=terms.min_stake,
        max_stake=terms.max_stake,
        affordable=min(terms.max_stake, funds - funds % CHIP) if can_bet else 0,
        stake=state.stake_of(seat),
        last_stake=seat.last_stake,
        net=next((each["net"] for each in results if each["seat"] == seat.number), None),
        insuring=deciding and state.phase is Phase.INSURANCE,
        moves=moves,
        rescue=_rescued(state.stake_of(seat)) if doubled else 0,
        plans=decisions.open_plans(state, seat),
        planned=Move(seat.planned) if seat.planned else None,
        can_refill=short and no_refill is None,
        can_play_elsewhere=no_refill == "no_refill",
        short=short,
        away=seat.away,
        sitting_out=seat.sitting_out,
        leaving=seat.leaving,
        freed=seat.freed,
        hints_on=seat.hints,
        hints=hints,
        calculating=bool(moves) and seat.hints and not hints,
        mistakes=tuple(mistakes.get(seat.number, ())) if reviewing else (),
    )


def _rescued(first_stake: int) -> int:
    """What comes back from a doubled hand that is surrendered."""
    return share(2 * first_stake, 1 + PAYS[Outcome.SURRENDER])


def _hints(state: TableState, seat: Seat, moves: tuple[Move, ...]) -> tuple[Hint, ...]:
    coach = coach_for(state.rules)
    if coach is None:
        return ()
    values, stake = coach.values(state.game, seat.number), state.stake_of(seat)
    best = coach.best(state.game, seat.number, seat.wallet.balance)
    return tuple(Hint(move, round(values[move] * stake), move is best) for move in moves)


def _mistakes(state: TableState) -> dict[int, list[ShownMistake]]:
    """By seat, in the round whose result is on show."""
    round_: Round | None = state.round
    if any(_played_last_round(state, seat) for seat in state.people):
        round_ = state.last_round
    if round_ is None or not round_.result or not round_.moves:
        return {}
    rules = rules_of(*round_.rules.items())
    return _mistakes_in(round_, rules) if coach_for(rules) else {}


@lru_cache(maxsize=256)
def _mistakes_in(finished: Round, rules: Rules) -> dict[int, list[ShownMistake]]:
    """The coach must be ready. Cached, because each bet on the next round shows them again."""
    found: dict[int, list[ShownMistake]] = {}
    stakes = {bet["seat"]: bet["stake"] for bet in finished.bets}
    for each in verdicts(wait_for(rules), finished.record()):
        if each.mistake:
            rescue = _rescued(stakes[each.seat]) if each.doubled else 0
            found.setdefault(each.seat, []).append(
                ShownMistake(each.cards, each.upcard, each.played, each.best, each.cost, rescue)
            )
    return found
