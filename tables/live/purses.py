"""Keeps viewers' purses current. A balance, a name or a notice can change away from a table."""

import json
from collections.abc import Iterable

from casino.base import rows
from casino.players.models import Player
from tables.felt.from_table import purse_of
from tables.felt.scene import Purse
from tables.live.feeds import CrowdFeed, TableFeed, lookups
from tables.play.notices import Notice

_Shown = tuple[int | None, Purse | None]
_PURSES = (
    "SELECT p.id, p.username, w.balance, p.notices FROM players_player p "
    "JOIN ledger_wallet w ON w.id = p.wallet_id WHERE p.id IN"
)


async def refresh_purses(feeds: Iterable[TableFeed | CrowdFeed]) -> set[str]:
    """Returns the tables to read again: a seated player's controls follow their balance."""
    shown = [(feed, viewer, viewer.purse) for feed in feeds for viewer in feed.signed_in()]
    purses = {(viewer.player_id, purse) for _, viewer, purse in shown}
    outdated = await lookups.run(_outdated, purses) if purses else {}
    tables = set()
    for feed, viewer, purse in shown:
        # Unless a frame has brought them a newer one meanwhile.
        if (current := outdated.get((viewer.player_id, purse))) and viewer.purse is purse:
            if viewer.player_id in feed.players:
                tables.add(feed.slug)
            else:
                viewer.purse = current
                viewer.want_frame()
    return tables


def _outdated(shown: set[_Shown]) -> dict[_Shown, Purse]:
    """Few have changed, so whole rows are read only for those."""
    now = {
        pk: (name, balance, _notices(notices))
        for pk, name, balance, notices in rows.among(_PURSES, {pk for pk, _ in shown})
    }
    changed = [
        (pk, purse)
        for pk, purse in shown
        if purse and pk in now and (purse.name, purse.balance, purse.notices) != now[pk]
    ]
    players = Player.objects.select_related("wallet").in_bulk([pk for pk, _ in changed])
    return {(pk, purse): purse_of(players[pk]) for pk, purse in changed if pk in players}


def _notices(stored: str) -> tuple[Notice, ...]:
    return () if stored == "[]" else tuple(Notice(*each) for each in json.loads(stored))
