"""The dealer's place and the players' as HTML. Each piece is cached by what it shows."""

from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString

from casino.rules.cards import Total
from casino.rules.templatetags.cards import fan
from tables.felt.parts import render_part, render_with_blanks
from tables.felt.scene import Hint, Place, ShownChoice, ShownHand, Spread
from tables.play.talk import PHRASES


def render_places(spread: Spread, past: bool, hooks: bool, language: str) -> SafeString:
    places = spread.places
    drawn = (_place(each, _has_room(each, places), past, hooks, language) for each in places)
    return SafeString("".join(drawn))


def render_dealer(spread: Spread, live: bool, language: str) -> SafeString:
    cards = spread.dealer
    html = _dealer(len(cards), spread.hole, spread.dealer_total, language)
    return SafeString(html.format(cards=fan(cards, live, language)))


def _has_room(place: Place, places: tuple[Place, ...]) -> bool:
    """Whether split hands can lie side by side, over neighbouring places with no cards."""
    if len(place.hands) < 2 or (len(places) > 1 and place in (places[0], places[-1])):
        return False
    return all(
        len(other.hands) < abs(other.number - place.number)
        for other in places
        if abs(other.number - place.number) in (1, 2)
    )


@lru_cache(maxsize=4096)
def _place(place: Place, wide: bool, past: bool, hooks: bool, language: str) -> str:
    hands, live = place.hands, hooks and not past and not place.shared
    split, advised = len(hands) > 1, place.choices or place.values
    staked = sum(hand.stake for hand in hands) if hands and not past else place.stake
    doubled = any(hand.active and hand.doubled for hand in hands)
    outline = Place(
        number=0,
        taken=place.taken or bool(hands),
        bot=place.bot,
        deciding=place.deciding,
        away=place.away,
        sitting_out=place.sitting_out,
        leaving=place.leaving,
        said=place.said,
        shared=place.shared,
    )
    return _outline(outline, split, wide, bool(place.deadline), hooks, language).format(
        number=place.number,
        deadline=place.deadline,
        name=escape(place.name),
        hands="".join(_hand(hand, split, live, language) for hand in hands),
        bet=_bet(staked, place.insurance, place.net, place.side_stake, place.side_net, language),
        values=_values(place.choices, place.values, doubled, language) if advised else "",
        said_at=place.said_at,
    )


@lru_cache(maxsize=256)
def _outline(place: Place, split: bool, wide: bool, timed: bool, hooks: bool, language: str) -> str:
    blanks = "number", "deadline", "name", "hands", "bet", "values", "said_at"
    said = PHRASES.get(place.said)
    return render_with_blanks(
        "place", *blanks, place=place, split=split, wide=wide, timed=timed, hooks=hooks, said=said
    )


def _hand(hand: ShownHand, split: bool, live: bool, language: str) -> str:
    outline = hand._replace(cards=(), stake=0, net=None)
    return _hand_outline(outline, split, language).format(cards=fan(hand.cards, live, language))


@lru_cache(maxsize=1024)
def _hand_outline(hand: ShownHand, split: bool, language: str) -> str:
    return render_with_blanks("hand", "cards", hand=hand, split=split)


@lru_cache(maxsize=2048)
def _bet(
    staked: int, insured: int, net: int | None, side_stake: int, side_net: int | None, language: str
) -> SafeString:
    return render_part(
        "bet", staked=staked, insured=insured, net=net, side_stake=side_stake, side_net=side_net
    )


@lru_cache(maxsize=256)
def _values(
    choices: tuple[ShownChoice, ...], values: tuple[Hint, ...], doubled: bool, language: str
) -> SafeString:
    return render_part("values", choices=choices, values=values, doubled=doubled)


@lru_cache(maxsize=512)
def _dealer(count: int, hole: bool, total: Total | None, language: str) -> str:
    return render_with_blanks("dealer", "cards", count=count, hole=hole, total=total)
