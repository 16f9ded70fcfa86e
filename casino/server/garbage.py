"""When the process stops to look through all of its objects for garbage.

With thousands of sockets that takes a third of a second. Python would do it every few seconds of a
busy room, because it counts each object that outlives a frame as growth, even after it is freed.
"""

import gc
import sys

_GROWTH = 1.25
# Python's own turn still comes, for garbage that is few objects and many bytes.
_YOUNG_COLLECTIONS_TO_A_FULL = 1000


def settle() -> None:
    """Call once everything is loaded: what exists by then is never looked through."""
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _YOUNG_COLLECTIONS_TO_A_FULL)


class Sweeper:
    def __init__(self) -> None:
        self._fewest = sys.getallocatedblocks()

    def sweep(self) -> None:
        """Collect only if the heap has really grown."""
        blocks = sys.getallocatedblocks()
        if blocks > self._fewest * _GROWTH:
            gc.collect()
            self._fewest = sys.getallocatedblocks()
        else:
            self._fewest = min(self._fewest, blocks)
