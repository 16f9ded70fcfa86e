from django.conf import settings
from django.db import models


class Learner(models.Model):
    """What the learning pages remember of a player. A visitor has the same in cookies."""

    player = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    trainer = models.JSONField(default=dict)
    daily = models.JSONField(default=dict)
    # The cookies that were last carried over, in case a browser sends one again.
    carried = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Learner {self.pk}"


class Challenge(models.Model):
    """A day's hands. They are drawn when the first visitor asks, so nothing holds tomorrow's."""

    day = models.DateField(primary_key=True)
    hands = models.JSONField()
    chosen = models.JSONField()  # For each hand, how many finished attempts chose each move.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.day.isoformat()
