"""What Prometheus can read. Several workers keep their figures in files, and any sums them."""

import os
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from prometheus_client import Counter, Gauge, Histogram

# The library reads this as it is imported, which is why the imports below wait.
SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

INTENT = "casino.intent"  # In a request's META, for an action that is no form.


class Meters(NamedTuple):
    moves: "Counter"
    move_seconds: "Histogram"
    sockets: "Gauge"
    clock_lag: "Histogram"
    refusals: "Counter"
    stuck_tables: "Gauge"


@cache
def meters() -> Meters:
    from prometheus_client import Counter, Gauge, Histogram

    return Meters(
        Counter("casino_moves", "Actions posted to tables.", ["action", "outcome"]),
        Histogram(
            "casino_move_seconds", "From an action's arrival to its answer.", buckets=_SECONDS
        ),
        Gauge("casino_sockets", "Open WebSockets.", multiprocess_mode="livesum"),
        Histogram(
            "casino_clock_lag_seconds", "How late the clock took each due step.", buckets=_SECONDS
        ),
        Counter("casino_turned_away", "Requests and sockets that were turned away.", ["reason"]),
        Gauge(
            "casino_stuck_tables",
            "Tables whose next step is overdue or keeps failing.",
            multiprocess_mode="livemostrecent",
        ),
    )


def exposition() -> bytes:
    from prometheus_client import REGISTRY, CollectorRegistry, generate_latest, multiprocess

    if SHARED_FOLDER not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def forget_worker(pid: int) -> None:
    """A dead worker's sockets are closed; what it counted still counts."""
    from prometheus_client import multiprocess

    multiprocess.mark_process_dead(pid)  # type: ignore[no-untyped-call]
