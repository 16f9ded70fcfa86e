"""Actions that have reached the room, but not yet their table. No timer runs out ahead of them."""

from collections.abc import Callable
from datetime import UTC, datetime

from django.utils import timezone

from tables.felt.from_table import milliseconds
from tables.live.counts import SharedCounts


class Backlog(SharedCounts):
    """By table, when the oldest one arrived, in milliseconds since the epoch."""

    def __init__(self) -> None:
        super().__init__()
        self._arrivals: dict[str, list[int]] = {}

    def add(self, slug: str) -> Callable[[], None]:
        """Returns the function that removes it again. For the event loop."""
        arrival = milliseconds(timezone.now())
        self._arrivals.setdefault(slug, []).append(arrival)
        self.here.setdefault(slug, arrival)

        def remove() -> None:
            self._arrivals[slug].remove(arrival)
            if left := self._arrivals[slug]:
                self.here[slug] = left[0]
            else:
                del self._arrivals[slug], self.here[slug]

        return remove

    def oldest(self, slug: str) -> datetime | None:
        arrival = min(filter(None, self.each(slug)), default=None)
        return datetime.fromtimestamp(arrival / 1000, UTC) if arrival else None


backlog = Backlog()
