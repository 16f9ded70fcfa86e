"""The limit on sockets from one address."""

from django.conf import settings

from casino.base.metrics import meters
from tables.live.audience import Tally
from tables.live.relay import ROOM, Relay


class Door:
    """Workers report only addresses that hold a hundredth of the limit, to keep reports small."""

    def __init__(self, relay: Relay) -> None:
        self.sockets = Tally()
        self._relay = relay
        self._crowds: dict[str, int] = {}

    def admit(self, address: str) -> bool:
        if self.sockets.total(address) >= settings.SOCKETS_PER_ADDRESS:
            meters().refusals.labels("too_many_sockets").inc()
            return False
        self._count(address, 1)
        return True

    def release(self, address: str) -> None:
        self._count(address, -1)

    def beat(self) -> None:
        if self._crowds:
            self._report()

    def _count(self, address: str, change: int) -> None:
        meters().sockets.inc(change)
        count = self.sockets.here.pop(address, 0) + change
        if count:
            self.sockets.here[address] = count
        was_crowd = self._crowds.pop(address, 0)
        if settings.REDIS_URL and count > settings.SOCKETS_PER_ADDRESS // 100:
            self._crowds[address] = count
        if was_crowd or address in self._crowds:
            self._report()

    def _report(self) -> None:
        self._relay.send(ROOM, {"type": "door", "counts": self._crowds}, about="door")
