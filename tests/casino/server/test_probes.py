import math
import sqlite3
import sys
import threading
from contextlib import closing

import psutil
import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError, connection
from prometheus_client.parser import text_string_to_metric_families

from casino.server.health import Health
from casino.server.models import TrialWrite
from tables.models import Table
from tests.people import PATIENCE, eventually
from tests.servers import Server

TOKEN = {"Authorization": "Bearer let-me-see"}


def figure(someone, name, **labels):
    families = text_string_to_metric_families(someone.get("/metrics", headers=TOKEN).text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_metrics_count_moves_sockets_and_the_clock_in_every_worker(serve, person):
    server = serve(CASINO_METRICS_TOKEN="let-me-see")
    ann = person(server).deal("KS 9H QD 8C")
    for _ in range(5):
        person(server).socket().frame()
        assert not person(server).post("hit").taken
    ann.do("stand").finish()

    for reader in [person(server) for _ in range(4)]:
        assert figure(reader, "casino_moves_total", outcome="taken") == 3
        assert figure(reader, "casino_moves_total", action="hit", outcome="refused") == 5
        assert figure(reader, "casino_move_seconds_count") == 8
        assert figure(reader, "casino_sockets") == 5
        assert figure(reader, "casino_clock_lag_seconds_count") > 0
    assert ann.get("/metrics").status_code == 404
    assert ann.get("/metrics", headers={"Authorization": "Bearer guess"}).status_code == 404


def test_a_plain_probe_passes_the_https_settings_but_gets_no_metrics(start, person):
    probe = person(start(CASINO_HTTPS="yes", CASINO_HOSTS="cards.example"))

    assert probe.get("/healthz").text == "ok\n"
    assert probe.get("/metrics", headers={"Authorization": "Bearer"}).status_code == 400
    assert probe.get("/", headers={"Host": "cards.example"}).status_code == 301


def test_health_fails_while_the_clock_is_stopped(start, person):
    server = start()
    ann = person(server, "quick").deal("KS 9H QD 8C")

    # The database can still be read, but the clock cannot write the step that falls due.
    with closing(sqlite3.connect(server.folder / "casino.sqlite3", timeout=30)) as meddler:
        meddler.execute("BEGIN IMMEDIATE")
        eventually(lambda: ann.get("/healthz").text == "the clock has stopped\n")
        assert ann.get("/healthz").status_code == 503

    eventually(lambda: ann.get("/healthz").status_code == 200)
    assert ann.finish() == 101_000


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")
def test_health_fails_while_the_disk_is_full(start, person):
    server = start()
    probe, process = person(server), psutil.Process(server.process.pid)
    assert probe.get("/healthz").text == "ok\n"
    usual = process.rlimit(psutil.RLIMIT_FSIZE)

    # No file can be written past its first page, and all can be read.
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1]))
    eventually(lambda: probe.get("/healthz").text == "the database cannot be written to\n")
    assert probe.get("/healthz").status_code == 503
    process.rlimit(psutil.RLIMIT_FSIZE, usual)

    eventually(lambda: probe.get("/healthz").status_code == 200)


@pytest.mark.services
def test_health_fails_while_postgresql_is_read_only(folder, tmp_path, services, postgres, person):
    name = services["DATABASE_URL"].rpartition("/")[2]
    disconnect = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"

    with Server(tmp_path, folder, **services) as server, postgres.connect() as admin:
        probe = person(server)
        assert probe.get("/healthz").text == "ok\n"
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        admin.execute(disconnect, [name])

        eventually(lambda: probe.get("/healthz").text == "the database cannot be written to\n")


def test_health_neither_waits_for_other_writers_nor_adds_to_them(transactional_db, monkeypatch):
    tries, released = [], threading.Event()

    def queue_up(row):
        tries.append(row)
        assert released.wait(PATIENCE)
        raise OperationalError("database is locked")

    monkeypatch.setattr(TrialWrite, "save", queue_up)
    monkeypatch.setattr("casino.server.health.WRITE_EVERY_SECONDS", PATIENCE)
    with monkeypatch.context() as briefly:
        briefly.setattr(connection, "vendor", "sqlite")
        health = Health()

    async def probe():
        waiting = [await health.trouble(), await health.trouble()]
        released.set()
        await health._writing
        return [*waiting, await health.trouble()]

    assert async_to_sync(probe)() == ["", "", ""]
    assert len(tries) == 1


def test_stuck_tables_are_counted(serve, person):
    server = serve(CASINO_METRICS_TOKEN="let-me-see")
    reader = person(server)
    assert figure(reader, "casino_stuck_tables") == 0

    server.shell("Table.objects.filter(slug='table-1').update(failing_since='2020-01-01 00:00Z')")

    assert [figure(person(server), "casino_stuck_tables") for _ in range(4)] == [1] * 4


def test_the_count_is_unknown_while_the_database_is_away(monkeypatch):
    def away():
        raise OperationalError

    monkeypatch.setattr(Table.objects, "stuck", away)

    assert math.isnan(async_to_sync(Health().stuck_tables)())
