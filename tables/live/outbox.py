"""Carries news from the threads that change tables to the server's event loop."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from tables.scene import Scene


class Address(NamedTuple):
    loop: asyncio.AbstractEventLoop
    on_scene: Callable[[Scene, datetime | None], None]
    on_identity: Callable[[int], None]


# None outside a server, as in a command: sockets then catch up at their next resync.
address: Address | None = None


def post(scene: Scene, deadline: datetime | None) -> None:
    if to := address:
        to.loop.call_soon_threadsafe(to.on_scene, scene, deadline)


def reconnect(player_id: int) -> None:
    """Make the player's sockets prove again who they are, as after signing out."""
    if to := address:
        to.loop.call_soon_threadsafe(to.on_identity, player_id)
