"""Telling those who asked for it how long they have played."""

from datetime import datetime, timedelta

from django.utils import timezone

from casino.base import rows
from casino.players.models import Player
from tables.play import notices

STILL_PLAYING = timedelta(minutes=5)


def send_reminders() -> None:
    now = timezone.now()
    asked = Player.objects.filter(reminder_minutes__isnull=False)
    for player in asked.filter(visit_seen_at__gt=now - STILL_PLAYING):
        if _minutes_due(player, now):
            with notices.locked(player.pk) as stored:
                # Again, since another worker may have come first.
                if minutes := _minutes_due(stored, now):
                    notices.remind(stored, now, minutes)
                    stored.reminded_at = now
                    rows.update(stored, ["reminded_at"])


def _minutes_due(player: Player, now: datetime) -> int:
    """How long the visit has been, if it has passed another of their intervals; else 0."""
    if not (player.reminder_minutes and (began := player.visit_started_at)):
        return 0
    interval, last = timedelta(minutes=player.reminder_minutes), player.reminded_at or began
    due = (now - began) // interval > max(0, (last - began) // interval)
    return (now - began) // timedelta(minutes=1) if due else 0
