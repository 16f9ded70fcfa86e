import json
from collections import Counter
from typing import Any

from django.core.management.base import CommandError, CommandParser

from casino.coach.advice import best_of
from casino.coach.management.base import CoachCommand, analysed
from casino.coach.situations import Situation, can_be_drawn
from casino.rules.cards import read_card, total_of
from casino.rules.options import Rules


class Command(CoachCommand):
    help = "Show the expected profit of each legal move on an unsplit hand."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--up", required=True, metavar="CARD", help="the dealer's upcard")
        parser.add_argument("cards", nargs="+", metavar="CARD", help="your cards, such as 7S KD")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            situation = _read(options["rules"], options["cards"], options["up"])
        except ValueError as error:
            raise CommandError(error) from None
        values = analysed(situation.rules).advise(situation)
        best = best_of(values)
        if options["json"]:
            return json.dumps({"best": best, "values": values})
        points, soft = situation.hand.total
        lines = [
            f"{' '.join(situation.cards)} ({'soft' if soft else 'hard'} {points}) "
            f"against {situation.upcard}: {best}",
            "Expected profit per unit of first stake, given that the dealer has no blackjack:",
        ]
        for move in sorted(values, key=values.__getitem__, reverse=True):
            lines.append(f"  {move:<10}{values[move]:+.4f}")
        return "\n".join(lines)


def _read(rules: Rules, typed: list[str], up: str) -> Situation:
    cards = tuple(read_card(word) for word in " ".join(typed).replace(",", " ").split())
    upcard = read_card(up)
    if len(cards) < 2:
        raise ValueError("a hand has at least two cards")
    card, count = Counter([*cards, upcard]).most_common(1)[0]
    if count > rules.decks:
        raise ValueError(f"{card} is named {count} times, but the shoe holds {rules.decks}")
    points = total_of(cards).points
    if points > 21:
        raise ValueError(f"the hand is bust at {points}, so it has no move to make")
    if points == 21:
        raise ValueError("a hand of 21 ends by itself, so it has no move to make")
    if not can_be_drawn(cards):
        raise ValueError("these cards pass through 21 in every order, and a hand ends there")
    return Situation(rules, cards, upcard)
