"""A rule set: the options that a table may vary."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Tie(StrEnum):
    """Who wins when a player's 21 meets the dealer's."""

    BONUS_WINS = "bonus_wins"
    PUSH = "push"
    PLAYER_WINS = "player_wins"


_EITHER = (True, False)
CHOICES: dict[str, tuple[Any, ...]] = {
    "decks": (6, 8),
    "dealer_hits_soft_17": _EITHER,
    "tie_at_21": tuple(Tie),
    "double_any_cards": _EITHER,
    "max_hands": (2, 3, 4),
    "draw_to_split_aces": _EITHER,
    "surrender": _EITHER,
    "rescue": _EITHER,
    "max_doubles": (1, 2, 3),
}


@dataclass(frozen=True, slots=True)
class Rules:
    decks: int = 8
    dealer_hits_soft_17: bool = True
    tie_at_21: Tie = Tie.BONUS_WINS
    double_any_cards: bool = False
    max_hands: int = 4
    draw_to_split_aces: bool = True
    surrender: bool = True
    rescue: bool = True
    max_doubles: int = 1

    def __post_init__(self) -> None:
        for key in CHOICES:
            object.__setattr__(self, key, _choice(key, getattr(self, key)))

    @classmethod
    def from_dict(cls, options: object) -> "Rules":
        """Options left out have their defaults; a ValueError names any that is wrong."""
        if not isinstance(options, dict):
            raise ValueError('rules must be a JSON object, such as {"decks": 6}')
        for key in options:
            if key not in CHOICES:
                raise ValueError(f"unknown rule {key!r}; the rules are {', '.join(CHOICES)}")
        return cls(**options)

    def as_dict(self) -> dict[str, Any]:
        """Without redoubling, the eight keys that a record of format 1 has."""
        options = {key: getattr(self, key) for key in CHOICES}
        if self.max_doubles == 1:
            del options["max_doubles"]
        return options | {"tie_at_21": self.tie_at_21.value}


def _choice(key: str, value: object) -> Any:
    given = value.strip().lower() if isinstance(value, str) else value
    for choice in CHOICES[key]:
        # Python holds that 1 == True, but a rule set should not.
        if given == choice and isinstance(given, bool) == isinstance(choice, bool):
            return choice
    allowed = " or ".join(json.dumps(choice) for choice in CHOICES[key])
    raise ValueError(f"rule {key!r} must be {allowed}, not {json.dumps(value, default=str)}")


CASINO_RULES = Rules(tie_at_21=Tie.PLAYER_WINS, double_any_cards=True)
