from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from casino.players.models import Player
from tables.lobby.leaderboard import ROUNDS_TO_QUALIFY, rounds_towards, standings, week_of

SHOWN = 50


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    week, viewer = week_of(timezone.now()), request.user
    ranked = standings(week)
    context = {
        "first_day": week,
        "last_day": week + timedelta(days=6),
        "standings": ranked[:SHOWN] + [s for s in ranked[SHOWN:] if s.player_id == viewer.pk],
        "needed": ROUNDS_TO_QUALIFY,
        "played": rounds_towards(viewer, week) if isinstance(viewer, Player) else 0,
    }
    return render(request, "lobby/leaderboard.html", context)
