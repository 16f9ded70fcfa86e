"""The lobby, opening a private table from it, and the leaderboard."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from casino.base import throttle
from casino.players.models import Player
from casino.players.visits import week_of
from tables.felt.frames import render_felt
from tables.felt.from_table import read_scene
from tables.live.counts import watchers
from tables.lobby import private_tables
from tables.lobby.leaderboard import ROUNDS_TO_QUALIFY, rounds_in, standing_of, standings
from tables.lobby.listing import listing
from tables.models import Table
from tables.play import commands
from tables.play.refusals import Refused
from tables.views.guests import as_player


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    listed = listing(watchers.total)
    featured, viewer = listed.featured, request.user.pk
    context = {
        "listing": listed,
        "felt_html": featured and render_felt(read_scene(featured.slug).felt, hooks=False),
        "my_tables": Table.objects.filter(seats__player_id=viewer) if viewer else (),
        "form": private_tables.PrivateTableForm(),
    }
    return render(request, "lobby/lobby.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def private_table(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "lobby/private.html", {"form": private_tables.PrivateTableForm()})
    form, alone = private_tables.with_defaults(request.POST.dict()), "alone" in request.POST
    if alone and "rule_set" not in request.POST and (mine := _my_own_table(request)):
        return redirect(mine)
    if form.is_valid():
        try:
            return redirect(_open(request, form, alone))
        except Refused as refused:
            messages.error(request, refused.message)
            return redirect("lobby")
    return render(request, "lobby/private.html", {"form": form})


def _my_own_table(request: HttpRequest) -> Table | None:
    mine = Table.objects.filter(private=True, seat_count=1, seats__player_id=request.user.pk or 0)
    return mine.first()


def _open(request: HttpRequest, form: private_tables.PrivateTableForm, alone: bool) -> Table:
    address = request.META["REMOTE_ADDR"]
    if not throttle.allow("private tables", address, settings.PRIVATE_TABLES_PER_MINUTE):
        raise Refused("too_many_tables")
    with as_player(request) as host, transaction.atomic():
        table = form.open(alone)
        commands.perform(table.slug, host, commands.Sit())
    return table


@require_safe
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
