"""Time played and net result since the player's last long break."""

from datetime import datetime, timedelta

from casino.base import rows
from casino.players.models import Player

BREAK = timedelta(minutes=30)


def note_play(player: Player, now: datetime, net: int = 0) -> None:
    """The caller holds the lock on the player's wallet, which guards these fields too."""
    if player.is_bot:
        return
    if player.visit_seen_at is None or now - player.visit_seen_at > BREAK:
        player.visit_started_at, player.visit_net = now, 0
    player.visit_seen_at = now
    player.visit_net += net
    rows.update(player, ["visit_started_at", "visit_seen_at", "visit_net"])
