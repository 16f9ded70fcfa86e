"""PostgreSQL and Redis of our own, on loopback. `python -m tests.services` runs the tests on them.

That run takes every test that uses the database, and every test marked `services`. Further
arguments go to pytest.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_DATABASE_FIXTURES = {"db", "transactional_db"}


def free_port():
    """Below the range that outgoing connections use, so that it stays free during a restart."""
    while True:
        with socket.socket() as trial, suppress(OSError):
            trial.bind(("127.0.0.1", port := random.SystemRandom().randrange(15_000, 32_000)))
            return port


def program(name, package):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([*map(str, debian), os.environ["PATH"], "/usr/sbin"])
    if found := shutil.which(name, path=path):
        return found
    raise RuntimeError(f"{name} is missing. On Debian: apt-get install {package}")


class Service:
    """A process with a folder and a port. Subclasses give `command` and `answers`."""

    user = None

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"casino-{type(self).__name__.lower()}-"))
        self.port = free_port()
        self.process = None

    def __enter__(self):
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def start(self):
        if self.process and self.process.poll() is None:
            return
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        patience = time.monotonic() + 120
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > patience:
                raise RuntimeError(f"it did not start:\n{(self.folder / 'log').read_text()}")
            time.sleep(0.05)

    def stop(self, how=signal.SIGINT):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
            try:
                self.process.wait(60)
            finally:
                self.process.kill()


class Postgres(Service):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    _numbers = count(1)

    def url(self, name="postgres"):
        return f"postgresql://casino@127.0.0.1:{self.port}/{name}"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = "-D data -U casino -A trust -E UTF8 --no-locale --no-sync"
        command = [program("initdb", "postgresql"), *options.split()]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        # Only processes are killed here, never the machine, so nothing needs to reach the disk.
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        return [program("postgres", "postgresql"), *options.split()]

    def connect(self, url=None):
        import psycopg

        return psycopg.connect(url or self.url(), autocommit=True)

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError), self.connect():
            return True
        return False

    def crash(self):
        """No checkpoint and no goodbye: the next start recovers from the log."""
        self.stop(signal.SIGQUIT)

    def new_database(self, like=None):
        name = f"room_{next(self._numbers)}"
        template = like.rpartition("/")[2] if like else "template1"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class Redis(Service):
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server", "redis-server"), *options]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 5) as line:
            line.sendall(b"PING\r\n")
            return line.recv(16).startswith(b"+PONG")
        return False

    def crash(self):
        self.stop(signal.SIGKILL)


def pytest_collection_modifyitems(config, items):
    """The other tests would only do again what `make test` has done."""

    def wanted(item):
        marks = {mark.name for mark in item.iter_markers()}
        return marks & {"services", "django_db"} or _DATABASE_FIXTURES & set(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


def pytest_runtest_setup(item):
    """No test inherits another's rate limits."""
    import redis
    from django.conf import settings

    with redis.Redis.from_url(os.environ["TEST_REDIS_URL"]) as client:
        for key in client.scan_iter(f"{settings.REDIS_PREFIX}:*"):
            client.delete(key)


def main(arguments):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the services are stopped.
    with Postgres() as postgres, Redis() as redis:
        urls = {"TEST_DATABASE_URL": postgres.url(), "TEST_REDIS_URL": redis.url()}
        options = ["-p", "tests.services", "-m", "", "-n", "auto", "--ignore=tests/browser"]
        command = [
            sys.executable,
            "-m",
            "pytest",
            *options,
            "--ignore=tests/casino/coach",
            *arguments,
        ]
        with subprocess.Popen(command, cwd=ROOT, env=os.environ | urls) as tests:
            try:
                return tests.wait()
            except KeyboardInterrupt:
                tests.send_signal(signal.SIGINT)  # It then stops what it has started.
                tests.wait()
                return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
