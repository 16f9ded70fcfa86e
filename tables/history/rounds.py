"""A finished round's page and record. Anyone who has the address may read them."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from tables.models import Round

_FINISHED = Round.objects.exclude(finished_at=None)


@require_safe
def round_page(request: HttpRequest, round_id: UUID) -> HttpResponse:
    return render(
        request, "history/round.html", {"round": get_object_or_404(_FINISHED, pk=round_id)}
    )


@require_safe
def round_record(request: HttpRequest, round_id: UUID) -> HttpResponse:
    return JsonResponse(get_object_or_404(_FINISHED, pk=round_id).record())
