"""A table as a viewer may see it. Templates get these values and nothing else.

There is no field for the hole card, the shoe or the server seed. All are hashable, so that
what has not changed since the last frame is not rendered again.
"""

from datetime import datetime
from typing import NamedTuple

from casino.coach.situations import Situation
from casino.coach.verdicts import Remark
from casino.rules.cards import Card, Total
from casino.rules.moves import Move
from casino.rules.options import Rules
from casino.rules.payouts import Bonus, Outcome
from tables.models.tables import LastResult
from tables.play.notices import Notice
from tables.play.state import Phase


class ShownHand(NamedTuple):
    cards: tuple[Card, ...]
    total: Total
    stake: int
    doubled: int = 0  # How often.
    active: bool = False
    # Known early where the dealer cannot change it, as for a bust or a blackjack.
    outcome: Outcome | None = None
    bonus: Bonus | None = None
    net: int | None = None

    @property
    def stakes(self) -> int:
        """How many first stakes its doubles have made it."""
        return 1 << self.doubled


class Hint(NamedTuple):
    move: Move
    worth: int  # Expected profit, in hundredths of a chip.
    best: bool


class ShownChoice(NamedTuple):
    played: Move
    best: Move
    doubled: bool


class Place(NamedTuple):
    """One of the places on the arc, free or taken."""

    number: int
    taken: bool = False
    name: str = ""
    bot: bool = False
    stake: int = 0  # The first stake in this round.
    insurance: int = 0
    hands: tuple[ShownHand, ...] = ()
    net: int | None = None  # With the result.
    deciding: bool = False
    away: bool = False
    sitting_out: bool = False
    leaving: bool = False
    said: str = ""  # A key of `tables.play.talk.PHRASES`, for a few seconds.
    said_at: int = 0  # Milliseconds since the epoch.
    side_stake: int = 0
    side_net: int | None = None  # From the deal on.
    deadline: int = 0  # Of its own countdown, where all decide at once.
    # Only for watchers who ask: what each move is worth now, and the moves made so far.
    values: tuple[Hint, ...] = ()
    choices: tuple[ShownChoice, ...] = ()
    shared: bool = False  # A crowd's hand, and not the viewer's own.


class Spread(NamedTuple):
    """The cards and chips of one round, as far as they have been shown."""

    round_id: str
    number: int
    dealer: tuple[Card, ...]
    hole: bool  # Whether a card lies face down beside them.
    dealer_total: Total | None
    places: tuple[Place, ...]


class Felt(NamedTuple):
    """What everyone at a table sees."""

    slug: str
    version: int
    round_id: str
    number: int
    commitment: str
    phase: Phase
    rules: Rules
    min_stake: int
    max_stake: int
    # While bets are taken this may be the last round's, left on show; see `past`.
    spread: Spread
    deadline: int = 0  # Of the countdown, in milliseconds since the epoch; 0 for none.
    seconds: int = 0  # The countdown's full length.
    status: str = "open"  # Or paused, or closed.
    notice: str = ""  # From staff, while the room is paused.
    at_once: bool = False
    crowd: bool = False
    skippable: bool = False  # The dealer is playing, and only one person is seated.
    results: tuple[LastResult, ...] = ()

    @property
    def past(self) -> bool:
        return self.spread.round_id != self.round_id


class Choice(NamedTuple):
    """A decision in the round on show, by the cards that everyone could see."""

    seat: int
    stake: int
    situation: Situation
    insuring: bool
    played: Move | None = None  # None while it is being made.
    short: bool = False


class ShownRemark(NamedTuple):
    kind: Remark
    cards: tuple[Card, ...]
    upcard: Card
    played: Move
    best: Move
    cost: int
    rescue: int = 0  # What a surrender would give back, if the hand was doubled.


class Controls(NamedTuple):
    """What one viewer can do now. Everyone without a seat shares one value."""

    slug: str
    seat: int = 0  # 0 for a watcher.
    free_seats: tuple[int, ...] = ()  # Those that a watcher may take.
    closed: bool = False
    round_id: str = ""
    decision: int = 0  # How many moves this seat has made in the round.
    can_bet: bool = False
    min_stake: int = 0
    max_stake: int = 0
    affordable: int = 0  # The highest stake that the table takes and the player can pay.
    stake: int = 0  # In this round.
    last_stake: int = 0
    side_bet_decks: int = 0  # They set the side bet's odds. 0 while none can be placed.
    last_side_stake: int = 0
    net: int | None = None  # While the result is on show.
    insuring: bool = False  # Whether the moves on offer are the answers to insurance.
    moves: tuple[Move, ...] = ()
    rescue: int = 0  # If the hand is doubled, what a surrender would give back.
    plans: tuple[Move, ...] = ()  # First moves that can be chosen ahead.
    planned: Move | None = None
    short: bool = False  # Bets are open, but the balance is below the lowest stake.
    can_refill: bool = False
    can_play_elsewhere: bool = False
    full: bool = False
    away: bool = False
    sitting_out: bool = False
    leaving: bool = False
    freed: bool = False  # Leaving by staff's decision.
    hints_on: bool = False
    hints: tuple[Hint, ...] = ()
    calculating: bool = False  # A hint is wanted, but the coach is not ready.
    remarks: tuple[ShownRemark, ...] = ()  # On the round that has just finished.
    in_a_crowd: bool = False
    chosen: Move | None = None  # In this beat.
    note: str = ""  # A key of `NOTES` in the felt's template tags, in place of the usual prompt.
    needs_a_name: bool = False
    no_hints: bool = False


class Purse(NamedTuple):
    name: str
    balance: int
    visit_started_at: datetime | None = None
    visit_net: int = 0
    notices: tuple[Notice, ...] = ()


class Scene(NamedTuple):
    """One version of a table, for every viewer. The dictionaries are by player id."""

    felt: Felt
    watching: Controls
    controls: dict[int, Controls]
    purses: dict[int, Purse]
    has_bots: bool
    choices: tuple[Choice, ...] = ()
    calculating: bool = False  # The coach cannot value them yet.
