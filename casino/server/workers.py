"""Several workers on one socket, each replaced when it dies or hangs.

uvicorn's own supervisor takes seconds to start a worker, does not see a stuck event loop, and
leaves its workers running when it is killed. These are forked from a loaded application.
"""

import ctypes
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from multiprocessing.connection import wait

import uvicorn

from casino.base import metrics

logger = logging.getLogger(__name__)

HUNG_SECONDS = 20
_STOP_SECONDS = 10
_LOOK_SECONDS = 0.25
_STOPS = (signal.SIGINT, signal.SIGTERM)


def supervise(config: uvicorn.Config, listener: socket.socket, count: int) -> None:
    stopping: list[int] = []
    for stop in _STOPS:
        signal.signal(stop, lambda number, _: stopping.append(number))
    workers = [_Worker(config, listener) for _ in range(count)]
    while not stopping:
        time.sleep(_LOOK_SECONDS)
        for place, worker in enumerate(workers):
            if (trouble := worker.trouble()) and not stopping:
                logger.error("Worker %s %s, and is replaced", worker.process.pid, trouble)
                worker.bury()
                workers[place] = _Worker(config, listener)
    listener.close()
    for worker in workers:
        worker.process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for worker in workers:
        wait([worker.process.sentinel], deadline - time.monotonic())
        worker.bury()


class _Worker:
    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        fork = multiprocessing.get_context("fork")
        # Counted in looks, not by the time, so that a suspended machine does not seem hung.
        self._silence = fork.RawValue(ctypes.c_int, 0)
        self.process = fork.Process(target=self._work, args=(config, listener, os.getpid()))
        self.process.start()

    def trouble(self) -> str:
        if not self.process.is_alive():
            return f"ended with status {self.process.exitcode}"
        self._silence.value += 1
        return "hangs" if self._silence.value * _LOOK_SECONDS > HUNG_SECONDS else ""

    def bury(self) -> None:
        self.process.kill()
        self.process.join()
        metrics.forget_worker(self.process.pid or 0)
        self.process.close()

    def _work(self, config: uvicorn.Config, listener: socket.socket, parent: int) -> None:
        for stop in _STOPS:
            signal.signal(stop, signal.SIG_DFL)
        threading.Thread(target=_end_with, args=[parent], name="orphan", daemon=True).start()
        config.callback_notify, config.timeout_notify = self._speak, 0
        uvicorn.Server(config).run([listener])

    async def _speak(self) -> None:
        self._silence.value = 0


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_LOOK_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_STOP_SECONDS)
    os._exit(1)
