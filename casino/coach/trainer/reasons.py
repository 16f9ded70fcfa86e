"""Why a move is best, in a sentence or two drawn from the coach's numbers."""

from django.utils.translation import gettext

from casino.base.amounts import percent, show_chips
from casino.coach.advice import Chances, Coach, best_of
from casino.coach.situations import Situation
from casino.rules import words
from casino.rules.cards import DECK
from casino.rules.game import CHIP
from casino.rules.moves import Move
from casino.rules.payouts import BONUS_PAYS, bonus_of

STAKE = 100 * CHIP  # The trainer shows every value as chips on this stake.
_BONUS_WORTH_NAMING = 0.02


def in_chips(value: float, signed: bool = True) -> str:
    return show_chips(round(value * STAKE), signed)


def reason(coach: Coach, situation: Situation) -> str:
    values, chances = coach.advise(situation), coach.chances(situation)
    best = best_of(values)
    figures = {name: percent(chance) for name, chance in chances._asdict().items()} | {
        "best": in_chips(values[best]),
        "next": in_chips(max(value for move, value in values.items() if move is not best)),
    }
    if situation.doubled:
        return _after_double(best) % figures
    sentences = [_sentence(best, chances, Move.HIT in values) % figures]
    if best is Move.HIT and chances.bonus >= _BONUS_WORTH_NAMING:
        sentences += [gettext("Drawing on makes a bonus hand %(bonus)s of the time.") % figures]
        sentences += _best_card(situation)
    return " ".join(sentences)


def _after_double(best: Move) -> str:
    if best is Move.STAND:
        return gettext("Standing wins %(win)s of the time: too often to give up one of two stakes.")
    return gettext("Standing wins only %(win)s of the time, so save one of your two stakes.")


def _sentence(best: Move, chances: Chances, may_hit: bool) -> str:
    if best is Move.SPLIT:
        return gettext("As two hands these cards are worth %(best)s; as one, %(next)s at best.")
    if best is Move.DOUBLE:
        return gettext(
            "One card on twice the stake is worth %(best)s, and the next best move %(next)s. "
            "The dealer busts %(dealer_bust)s of the time."
        )
    if best is Move.SURRENDER:
        return gettext(
            "Standing wins only %(win)s of the time and a hit busts %(bust)s, "
            "so playing on loses more than half the stake."
        )
    if best is Move.HIT and chances.bust:
        return gettext("A hit busts %(bust)s of the time, but standing wins only %(win)s.")
    if best is Move.HIT:
        return gettext("The next card cannot bust you, and standing wins %(win)s of the time.")
    if chances.bust and may_hit:
        return gettext("A hit busts %(bust)s of the time, while standing wins %(win)s.")
    return gettext(
        "Standing wins %(win)s of the time and is worth %(best)s; the next best move, %(next)s."
    )


def _best_card(situation: Situation) -> list[str]:
    """Names the card that pays more than any other, where suits make one do so."""
    hand = situation.hand
    made = {c: bonus_of(hand._replace(cards=(*hand.cards, c)), situation.upcard) for c in DECK}
    pays = {card: BONUS_PAYS[bonus] for card, bonus in made.items() if bonus}
    most = max(pays.values(), default=None)
    cards = [card for card in pays if pays[card] == most]
    if most is None or len(cards) > 1:
        return []
    names = {"card": words.card_name(cards[0]), "odds": words.odds(most)}
    return [gettext("The %(card)s would pay %(odds)s.") % names]
