"""Sockets counted by table and by client address, in this worker and in the others."""

import time
from collections.abc import Callable

from django.conf import settings

from casino.base.metrics import meters

# Workers report more often than this, so a silent one is dead.
REPORT_LASTS = 4.0
Counts = dict[str, int]


class SharedCounts:
    def __init__(self) -> None:
        self.here: Counts = {}
        self._elsewhere: dict[str, tuple[float, Counts]] = {}

    def take_report(self, worker: str, counts: Counts) -> None:
        now = time.monotonic()
        # Replaced whole, because request threads read it.
        alive = {name: report for name, report in self._elsewhere.items() if report[0] > now}
        self._elsewhere = alive | {worker: (now + REPORT_LASTS, counts)}

    def total(self, key: str) -> int:
        return sum(self.each(key))

    def each(self, key: str) -> list[int]:
        now = time.monotonic()
        reports = (counts for until, counts in self._elsewhere.values() if until > now)
        return [counts.get(key, 0) for counts in (self.here, *reports)]


watchers = SharedCounts()  # By table.


class SocketLimit(SharedCounts):
    """By address. Only those that hold a hundredth of the limit are reported, to keep it short."""

    def __init__(self, send_report: Callable[[Counts], None]) -> None:
        super().__init__()
        self._send_report = send_report
        self._large: Counts = {}

    def acquire(self, address: str) -> bool:
        if self.total(address) >= settings.SOCKETS_PER_ADDRESS:
            meters().refusals.labels("too_many_sockets").inc()
            return False
        self._count(address, 1)
        return True

    def release(self, address: str) -> None:
        self._count(address, -1)

    def renew_report(self) -> None:
        if self._large:
            self._send_report(self._large)

    def _count(self, address: str, change: int) -> None:
        meters().sockets.inc(change)
        if count := self.here.pop(address, 0) + change:
            self.here[address] = count
        was_large = self._large.pop(address, 0)
        if settings.REDIS_URL and count > settings.SOCKETS_PER_ADDRESS // 100:
            self._large[address] = count
        if was_large or address in self._large:
            self._send_report(self._large)
