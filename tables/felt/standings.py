"""An event's two rankings. Those who tie share a place."""

from collections.abc import Iterable
from typing import NamedTuple

from tables.models import Event
from tables.models.crowds import SCORING_STAKE


class Guest(NamedTuple):
    player_id: int
    name: str
    bot: bool
    chips: int
    played: int
    saved: int


class Standing(NamedTuple):
    player_id: int
    name: str
    bot: bool
    chips: int
    place: int
    # For each chip staked. None for one who has played no round, and until the first is scored.
    given_up: float | None = None
    play_place: int | None = None


def standings_of(event: Event, guests: Iterable[Guest]) -> tuple[Standing, ...]:
    """Most chips first."""
    ranked = sorted(guests, key=lambda guest: (-guest.chips, -guest.saved, guest.name))
    places = _places(guest.chips for guest in ranked)
    play_places = _places(guest.saved for guest in ranked if guest.played)

    def standing(guest: Guest) -> Standing:
        by_chips = guest.player_id, guest.name, guest.bot, guest.chips, places[guest.chips]
        if not (guest.played and event.scored):
            return Standing(*by_chips)
        given_up = (event.worst - guest.saved) / event.scored / SCORING_STAKE
        return Standing(*by_chips, given_up, play_places[guest.saved])

    return tuple(map(standing, ranked))


def by_best_play(standings: Iterable[Standing]) -> list[Standing]:
    return sorted((each for each in standings if each.play_place), key=lambda s: s.play_place or 0)


def _places(figures: Iterable[int]) -> dict[int, int]:
    places: dict[int, int] = {}
    for place, figure in enumerate(sorted(figures, reverse=True), 1):
        places.setdefault(figure, place)
    return places
