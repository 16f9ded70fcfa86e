"""When full garbage collections run.

With thousands of sockets one takes a third of a second. Python would run one every few seconds of a
busy room, because it counts each object that outlives a frame as growth, even after it is freed.
"""

import gc
import sys

_GROWTH = 2  # More than a crowd that reconnects adds to a full room.
# Python still runs one now and then, for garbage that is few objects and many bytes.
_YOUNG_COLLECTIONS_TO_A_FULL = 1000


def freeze() -> None:
    """Call once everything is loaded: what exists by then is never scanned."""
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _YOUNG_COLLECTIONS_TO_A_FULL)


class Collector:
    def __init__(self) -> None:
        self._fewest = sys.getallocatedblocks()

    def collect_if_grown(self) -> None:
        blocks = sys.getallocatedblocks()
        if blocks > self._fewest * _GROWTH:
            gc.collect()
            self._fewest = sys.getallocatedblocks()
        else:
            self._fewest = min(self._fewest, blocks)
