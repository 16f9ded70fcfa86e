import pytest

from tests.stacking import in_lanes
from tests.tables.crowd.playing import SLUG, Party


@pytest.fixture(autouse=True)
def _stopped(clock):
    pass


@pytest.fixture
def crowd(visitor, stack):
    """`crowd("9H 9C", "5S 4D KD", 10, 20)` deals these lanes to a player for each stake."""

    def deal(dealer, lane, *stakes):
        stack(in_lanes(dealer, lane))
        players = [visitor(SLUG).sit() for _ in stakes]
        return [player.bet(stake) for player, stake in zip(players, stakes, strict=True)]

    return deal


@pytest.fixture
def party(room, stack, coach):
    """`party("Ann", "Bob", rounds=2)` opens an event, and has these guests join it."""
    return lambda *names, **settings: Party(stack, names, settings)
