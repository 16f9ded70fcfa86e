"""Several workers on one socket. gunicorn forks them, and replaces one that dies or hangs."""

import logging
import os
import signal
import socket

import uvicorn
from gunicorn.app.base import BaseApplication
from uvicorn_worker import UvicornWorker

from casino.base import metrics

HUNG_SECONDS = 20


class Supervisor(BaseApplication):  # type: ignore[misc]
    def __init__(self, config: uvicorn.Config, listener: socket.socket, count: int) -> None:
        self.server_config = config
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": count,
            "worker_class": _Worker,
            "timeout": HUNG_SECONDS,
            "graceful_timeout": 10,
            "loglevel": "warning",
            "control_socket_disable": True,
            "child_exit": lambda arbiter, worker: metrics.forget_worker(worker.pid),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return self.server_config.app


class _Worker(UvicornWorker):  # type: ignore[misc]
    def run(self) -> None:
        # The room's own settings and log, which hides seeds, in place of gunicorn's.
        self.config = self.app.server_config
        self.config.callback_notify, self.config.timeout_notify = self.callback_notify, 0
        log = logging.getLogger("uvicorn.error")
        log.handlers, log.propagate = [], True
        super().run()

    async def callback_notify(self) -> None:
        self.notify()
        # The stock worker would outlive a killed parent, and keep the port.
        if not self.alive or os.getppid() != self.ppid:
            os.kill(os.getpid(), signal.SIGTERM)
