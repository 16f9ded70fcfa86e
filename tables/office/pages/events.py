from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from casino.players.models import Player
from tables.events.codes import read_code
from tables.models import Event, Table
from tables.office import columns
from tables.office.actions.tables import Close
from tables.office.columns import Column, column, link
from tables.office.lists import Search
from tables.office.pages.base import Pages
from tables.office.roles import staff_of


class EventSearch(Search):
    q = forms.CharField(label=_("Name or code"))

    def narrow(self, rows: QuerySet[Event], asked: dict[str, Any]) -> QuerySet[Event]:
        text = asked["q"]
        found = Q(code=read_code(text)) | Q(table__name__icontains=text) if text else Q()
        return rows.filter(found).order_by("-pk")


class CloseEvent(Close):
    label = _("Close the event")
    explanation = _(
        "A round that has been dealt is played to its end. Other stakes go back, and the "
        "standings are final. This cannot be undone."
    )
    done = _("The event is closed. A round in play finishes first.")

    def __init__(self, staff: Player, target: Any, data: Any = None) -> None:
        super().__init__(staff, target.table, data)


def _status(event: Event) -> str:
    if event.table.status == Table.Status.CLOSED:
        return columns.badge(gettext("Over"))
    return columns.badge(gettext("In play") if event.started_at else gettext("Not started"), "good")


class EventPages(Pages):
    search = EventSearch
    staff_actions = (CloseEvent,)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return columns.may_view(staff_of(request), Event)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return Event.objects.select_related("table__host").annotate(guests=Count("table__members"))

    def columns(self, staff: Player) -> list[Column]:
        return [
            column(gettext("Event"), str),
            column(gettext("Code"), lambda row: row.code),
            column(gettext("Status"), _status),
            column(gettext("Host"), lambda row: row.table.host and link(staff, row.table.host)),
            column(gettext("Guests"), lambda row: row.guests, figure=True),
            column(gettext("Rounds"), lambda row: f"{row.played} / {row.rounds}", figure=True),
            column(gettext("Opened"), lambda row: columns.moment(row.created_at)),
            column(gettext("Table"), lambda row: link(staff, row.table)),
        ]
