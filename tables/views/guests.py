"""Letting a visitor act as a player."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from casino.base import throttle
from casino.players import accounts
from casino.players.models import Player
from tables.play.refusals import Refused


@contextmanager
def as_player(request: HttpRequest) -> Iterator[Player]:
    """The signed-in player; or a new guest, who is kept only if the block is not refused."""
    if isinstance(request.user, Player):
        yield request.user
        accounts.renew_cookie(request)
        return
    if not throttle.allow("guests", request.META["REMOTE_ADDR"], settings.GUESTS_PER_MINUTE):
        raise Refused("too_many_guests")
    with transaction.atomic():
        guest = accounts.guest_for(request)
        yield guest
    accounts.sign_in(request, guest)
