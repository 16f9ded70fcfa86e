"""Telling tables of a change made outside them."""

import logging

from django.db import transaction
from django.db.models import QuerySet

from tables.models import Table
from tables.play.step import refresh

logger = logging.getLogger(__name__)


def republish(tables: QuerySet[Table]) -> None:
    """After commit, one table at a time, so that no lock waits on another and play goes on."""

    def go_round() -> None:
        for pk, slug in list(tables.order_by("private", "pk").values_list("pk", "slug")):
            try:
                refresh(slug)
            except Exception:
                logger.exception("Table %s could not take up a change by staff", pk)

    transaction.on_commit(go_round)


def unclosed() -> QuerySet[Table]:
    return Table.objects.exclude(status=Table.Status.CLOSED)
