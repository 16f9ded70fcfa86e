"""Limits on how often something may happen."""

import threading
import time
from collections import Counter

_lock = threading.Lock()
_minute = 0
_counts: Counter[str] = Counter()


def allow(what: str, who: object, per_minute: int) -> bool:
    """Count one more of `what` by `who`, and say whether it is within this minute's limit."""
    global _minute
    key, minute = f"{what}:{who}", int(time.time() // 60)
    with _lock:
        if minute != _minute:
            _minute = minute
            _counts.clear()
        _counts[key] += 1
        return _counts[key] <= per_minute
