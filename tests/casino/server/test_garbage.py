import asyncio
import gc
import sys
import weakref
from unittest import mock

import pytest
import uvicorn
from uvicorn.server import ServerState

from casino.server.garbage import Collector
from casino.server.protocol import SocketProtocol


@pytest.fixture(autouse=True)
def no_collections():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


class Knot:
    def __init__(self):
        self.itself = self


def objects(share_of_heap):
    return [object() for _ in range(int(sys.getallocatedblocks() * share_of_heap))]


@pytest.mark.parametrize(("growth", "collected"), [(0.5, False), (1.2, True)])
def test_garbage_is_collected_once_the_heap_has_grown(growth, collected):
    collector, knot = Collector(), weakref.ref(Knot())
    _crowd = objects(growth)
    collector.collect_if_grown()
    assert (knot() is None) is collected


def test_growth_is_counted_once_and_afresh_after_a_crowd_leaves():
    collector, crowd = Collector(), objects(1.2)
    collector.collect_if_grown()
    knot = weakref.ref(Knot())
    collector.collect_if_grown()
    crowd.clear()
    collector.collect_if_grown()
    assert knot() is not None

    crowd += objects(1.2)
    collector.collect_if_grown()
    assert knot() is None


def test_a_closed_socket_is_freed_with_no_collection():
    async def application(scope, receive, send):
        pass

    async def open_and_lose():
        protocol = SocketProtocol(uvicorn.Config(application, log_config=None), ServerState(), {})
        protocol.connection_made(mock.Mock(**{"get_extra_info.return_value": None}))
        protocol.connection_lost(None)
        return weakref.ref(protocol.conn)

    connection = asyncio.run(open_and_lose())
    assert connection() is None
