"""Starts the hub and the clock with the server, and stops them with it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from tables.live import outbox
from tables.live.chores import Chore
from tables.live.clock import Clock
from tables.live.hub import Hub
from tables.live.lobby_feed import LobbyFeed
from tables.live.sockets import Receive, Scope
from tables.live.viewers import Send
from tables.scene import Scene


class Lifespan:
    def __init__(self, chores: Sequence[Chore]) -> None:
        self._chores = chores

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        hub, lobby, clock = Hub(), LobbyFeed(), Clock()
        scope["state"].update(hub=hub, lobby=lobby, clock=clock)

        def on_scene(scene: Scene, deadline: datetime | None) -> None:
            clock.expect(deadline)
            hub.publish(scene)

        outbox.address = outbox.Address(asyncio.get_running_loop(), on_scene, hub.publish_identity)
        runners = (hub, hub.relay, lobby, clock, *self._chores)
        tasks = [asyncio.create_task(runner.run()) for runner in runners]
        await send({"type": "lifespan.startup.complete"})
        await receive()
        outbox.address = None
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await send({"type": "lifespan.shutdown.complete"})
