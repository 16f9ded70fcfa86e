"""Sockets counted by table and by address, in this worker and in the others."""

import time

# Workers report more often than this, so a silent one is dead.
REPORT_LASTS = 4.0


class Tally:
    def __init__(self) -> None:
        self.here: dict[str, int] = {}
        self._elsewhere: dict[str, tuple[float, dict[str, int]]] = {}

    def hear(self, worker: str, counts: dict[str, int]) -> None:
        now = time.monotonic()
        # Replaced whole, because request threads read it.
        alive = {name: report for name, report in self._elsewhere.items() if report[0] > now}
        self._elsewhere = alive | {worker: (now + REPORT_LASTS, counts)}

    def total(self, key: str) -> int:
        now = time.monotonic()
        reports = (counts for until, counts in self._elsewhere.values() if until > now)
        return self.here.get(key, 0) + sum(counts.get(key, 0) for counts in reports)


class Audience(Tally):
    def watching(self, slug: str) -> int:
        return self.total(slug)


audience = Audience()
