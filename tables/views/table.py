"""The table's page, and the one address that takes every action at it."""

from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from casino.players.models import Player
from tables.felt.coaching import with_values
from tables.felt.frames import (
    Frames,
    now_ms,
    render_controls,
    render_felt,
    render_purse,
    token_input,
    with_token,
)
from tables.felt.from_table import purse_of, read_scene
from tables.felt.scene import Purse, Scene
from tables.history.visit import Visit, visit_of
from tables.live.counts import watchers
from tables.live.hub import publish
from tables.models import Table
from tables.play import commands, seating
from tables.play.refusals import Refused
from tables.play.step import step
from tables.play.talk import PHRASES
from tables.views.guests import as_player, refuse_if_no_seat
from tables.views.table_form import command_of

_LEFT = "left_table"


@require_safe
@never_cache
def table(request: HttpRequest, slug: str) -> HttpResponse:
    row = get_object_or_404(Table, slug=slug)
    scene, viewer = read_scene(slug), request.user.pk
    if viewer in scene.controls and scene.controls[viewer].away:
        scene = publish(step(slug, lambda state: seating.come_back(state, viewer)))
    felt, controls, now = scene.felt, scene.controls.get(viewer or 0, scene.watching), now_ms()
    values = request.GET.get("values") == "on"
    shown = with_values(felt, scene.choices) if values and not controls.seat else felt
    mine = (place.deadline for place in felt.spread.places if place.number == controls.seat)
    deadline = next(mine, 0) or felt.deadline
    row.name, told = row.title, list(messages.get_messages(request))
    context = {
        "table": row,
        "felt": felt,
        "controls": controls,
        "felt_html": render_felt(shown),
        "controls_html": with_token(render_controls(controls), get_token(request)),
        "purse_html": render_purse(_purse(request, scene)),
        "viewer": viewer or "",
        "now": now,
        "deadline": deadline,
        "seconds_left": max(0, (deadline - now) // 1000),
        "values": values,
        "visit": None if controls.seat else _farewell(request, slug),
        "watchers": watchers.total(slug),
        "refusal": " ".join(str(each) for each in told if each.level == messages.ERROR),
        "messages": [each for each in told if each.level != messages.ERROR],
        "share_url": request.build_absolute_uri(request.path) if row.private else "",
        "phrases": PHRASES,
    }
    return render(request, "tables/table.html", context)


def _farewell(request: HttpRequest, slug: str) -> Visit | None:
    """Once, for a player who has left with no script. A script asks for it by itself."""
    if isinstance(request.user, Player) and request.session.get(_LEFT) == slug:
        del request.session[_LEFT]
        return visit_of(request.user)
    return None


@require_POST
def act(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        try:
            scene, refused = _perform(request, slug), None
        except Refused as error:
            scene, refused = read_scene(slug), error
    except Table.DoesNotExist:
        raise Http404 from None
    if _is_scripted(request):
        response = _partial(request, scene, refused)
    else:
        response = redirect("table", slug)
        if refused and not refused.done:
            messages.error(request, refused.message)
    if refused:
        response["X-Refusal"] = refused.code
    return response


def _is_scripted(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def _partial(request: HttpRequest, scene: Scene, refused: Refused | None) -> HttpResponse:
    token = token_input(_token(request))
    frame = Frames(scene).frame(get_language(), request.user.pk, _purse(request, scene), token)
    code = refused.code if refused else ""
    words = refused.message if refused and not refused.done else ""
    return HttpResponse(
        frame + format_html('<p id="refusal" data-refusal="{}">{}</p>', code, words)
    )


def _token(request: HttpRequest) -> str:
    """Masking a new token is slow, and the posted one holds unless the cookie is being set."""
    posted = request.POST.get("csrfmiddlewaretoken", "")
    rotated = request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
    return posted if posted.isalnum() and not rotated else get_token(request)


def _perform(request: HttpRequest, slug: str) -> Scene:
    command = command_of(request.POST)
    if isinstance(command, commands.Sit):
        refuse_if_no_seat(request, slug, command.number)
    elif not request.user.is_authenticated:
        raise Refused("not_seated")
    with as_player(request) as player:
        state = commands.perform(slug, player, command)
    if isinstance(command, commands.Leave) and not _is_scripted(request):
        request.session[_LEFT] = slug
    if isinstance(command, commands.SwitchHints):
        others = player.seats.exclude(table__slug=slug).values_list("table__slug", flat=True)
        for other in list(others):
            with suppress(Refused):  # They have just got up there.
                publish(commands.perform(other, player, command))
    return publish(state)


def _purse(request: HttpRequest, scene: Scene) -> Purse | None:
    player = request.user
    if not isinstance(player, Player):
        return None
    return scene.purses.get(player.pk) or purse_of(player)
