"""A break from play, which nothing ends early."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from casino.players.models import Player

LENGTHS = {"day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta(days=30)}
COOKIE = "break"


def take(request: HttpRequest, response: HttpResponse, player: Player, length: timedelta) -> None:
    """The browser keeps it too, or signing out and sitting down as a new guest would end it."""
    now = timezone.now()
    with transaction.atomic():
        stored = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        until = max(filter(None, [now + length, stored.break_until, ends(request)]))
        Player.objects.filter(pk=player.pk).update(break_until=until)
    response.set_signed_cookie(
        COOKIE,
        f"{int(now.timestamp())}.{until.timestamp():.0f}",
        max_age=until - now,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def ends(request: HttpRequest) -> datetime | None:
    """None unless they are on a break. One that a browser holds spares others' older accounts."""
    player = request.user if isinstance(request.user, Player) else None
    times = [player.break_until] if player else []
    if held := request.get_signed_cookie(COOKIE, ""):
        began, until = (datetime.fromtimestamp(int(each), UTC) for each in held.split("."))
        times += [until] if player is None or player.joined_at >= began else []
    return max((each for each in times if each and each > timezone.now()), default=None)
