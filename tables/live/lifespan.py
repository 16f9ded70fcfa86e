"""Starts the hub and the clock with the server, and stops them with it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

from casino.base.metrics import meters
from tables.live import outbox
from tables.live.chores import Chore
from tables.live.clock import Clock
from tables.live.hub import Hub
from tables.live.lobby_feed import LobbyFeed
from tables.live.sockets import Receive, Scope
from tables.live.viewers import Send
from tables.scene import Scene

logger = logging.getLogger(__name__)


class Lifespan:
    def __init__(self, chores: Sequence[Chore]) -> None:
        self._chores = chores

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        meters()  # Made once, before several threads can ask at the same moment.
        hub, lobby, clock = Hub(), LobbyFeed(), Clock()
        scope["state"].update(hub=hub, lobby=lobby, clock=clock)

        def on_scene(scene: Scene, deadline: datetime | None) -> None:
            clock.expect(deadline)
            hub.publish(scene)

        outbox.address = outbox.Address(asyncio.get_running_loop(), on_scene, hub.publish_identity)
        runs = [hub.run, hub.relay.run, lobby.run, clock.run, *(c.run for c in self._chores)]
        tasks = [asyncio.create_task(_for_ever(run)) for run in runs]
        await send({"type": "lifespan.startup.complete"})
        await receive()
        outbox.address = None
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=2)
        await send({"type": "lifespan.shutdown.complete"})


async def _for_ever(run: Callable[[], Awaitable[None]]) -> None:
    """A task that raises would otherwise stop without a word."""
    while True:
        try:
            await run()
        except Exception:
            logger.exception("%s failed, and starts again", run.__qualname__)
        await asyncio.sleep(1)
