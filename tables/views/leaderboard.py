"""The leaderboard's two pages."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.players.models import Player
from casino.players.visits import week_of
from tables.lobby.leaderboard import (
    ROUNDS_TO_QUALIFY,
    rounds_in,
    skill_standings,
    standing_of,
    standings,
)
from tables.views.visitors import shared_by_visitors


@require_safe
@shared_by_visitors()
def leaderboard(request: HttpRequest) -> HttpResponse:
    week, viewer = week_of(timezone.now()), request.user
    ranked = standings(week)
    if isinstance(viewer, Player) and viewer.pk not in (each.player_id for each in ranked):
        ranked += tuple(filter(None, [standing_of(viewer, week)]))
    context = {
        "first_day": week,
        "last_day": week + timedelta(days=6),
        "standings": ranked,
        "needed": ROUNDS_TO_QUALIFY,
        "played": rounds_in(viewer, week) if isinstance(viewer, Player) else 0,
    }
    return render(request, "lobby/leaderboard.html", context)


@require_safe
@shared_by_visitors()
def skill_leaderboard(request: HttpRequest) -> HttpResponse:
    ranked = skill_standings(request.user.pk)
    return render(request, "lobby/leaderboard.html", {"standings": ranked, "by_skill": True})
