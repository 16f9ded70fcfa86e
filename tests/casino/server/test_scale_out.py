"""Two servers stand for two workers wherever a test must know which one it is talking to."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.casino.server.test_probes import figure
from tests.people import eventually
from tests.servers import Server

pytestmark = pytest.mark.services


def test_servers_that_start_at_once_make_one_room_with_one_key(postgres, redis, tmp_path, person):
    urls = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url()}
    servers = [Server(tmp_path / name, **urls) for name in "ab"]
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        one, other = threads.map(stack.enter_context, servers)
        ann = person(one).do("sit")

        ann.server = other

        assert ann.look().hook("balance") == "100000"
        assert one.shell("print(Table.objects.filter(slug='madrid').count())") == "1"


def test_a_server_with_another_key_is_refused_until_told(services, start):
    with pytest.raises(RuntimeError, match="secret key is not the room's"):
        start(**services, CASINO_SECRET_KEY="another")

    start(arguments=["--new-key"], **services, CASINO_SECRET_KEY="another")

    with pytest.raises(RuntimeError, match="secret key is not the room's"):
        start(**services)


def test_changes_counts_and_limits_cross_between_workers(services, start, person):
    limits = {"CASINO_ACTIONS_PER_MINUTE": "4", "CASINO_SOCKETS_PER_ADDRESS": "3"}
    one, other = start(**services, **limits), start(**services, **limits)
    sockets = [person(server).socket() for server in (one, one, other)]
    for socket in sockets:
        socket.counts(3)
    ann = person(one).do("sit").do("leave").do("sit")
    sockets[2].frame(ann.page.version)

    ann.server = other

    assert [ann.post("sit").status, ann.post("sit").status] == [200, 429]
    with pytest.raises(InvalidStatus, match="429"):
        ann.socket()


def test_a_dead_workers_table_carries_on_and_its_watchers_are_forgotten(services, start, person):
    slowly = services | {"CASINO_DEALER_PAUSE": "1"}
    doomed, other = start(**slowly), start(**slowly)
    person(doomed).socket()
    watcher = person(other).socket()
    watcher.counts(2)
    ann = person(doomed).deal("KS 2H QD 3C 4D 9S")
    watcher.frame(ann.page.version)

    ann.do("stand")
    doomed.kill()

    ann.server = other
    assert ann.finish() == 101_000
    watcher.counts(1)


def test_dead_and_hung_workers_are_replaced(services, start, person):
    server = start(workers=2, **services, CASINO_METRICS_TOKEN="let-me-see")
    eventually(lambda: len(server.workers()) == 2)
    person(server).do("sit").socket().frame()
    dead, hung = server.workers()

    dead.kill()
    hung.suspend()

    eventually(lambda: len(set(server.workers()) - {dead, hung}) == 2)
    assert not hung.is_running()
    reader = person(server)
    assert figure(reader, "casino_sockets") == 0
    assert figure(reader, "casino_moves_total") == 1


def test_workers_do_not_outlive_a_killed_parent(services, start):
    server = start(workers=2, **services)
    eventually(lambda: len(server.workers()) == 2)

    server.kill()

    with pytest.raises(httpx.ConnectError):
        httpx.get(server.url, trust_env=False)


def test_a_worker_that_hangs_holding_a_table_loses_it(services, start, postgres, person):
    hanging, other = start(**services), start(**services)
    ann = person(hanging).do("sit")
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    url = services["DATABASE_URL"]
    with (
        postgres.connect(url) as holder,
        postgres.connect(url) as looker,
        ThreadPoolExecutor() as t,
    ):
        # Catch the worker in its transaction: it has the table, and waits for the wallet.
        with holder.transaction():
            holder.execute("SELECT FROM ledger_wallet FOR UPDATE")
            bet = t.submit(ann.post, "bet", stake=10)
            eventually(lambda: looker.execute(waiting).fetchone())
            hanging.process.send_signal(signal.SIGSTOP)
        try:
            assert person(other, "sevilla").deal("KS 9H QD 8C", 50).do("stand").finish() == 105_000
            bob = person(other)
            eventually(lambda: bob.post("sit").taken)
        finally:
            hanging.process.send_signal(signal.SIGCONT)

        assert bet.result().status == 503
    assert ann.look().hook("balance") == "100000"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_play_goes_on_without_redis_and_workers_meet_again(services, start, redis, person, how):
    settings = services | {"CASINO_ACTIONS_PER_MINUTE": "20"}
    one, other = start(**settings), start(**settings)
    person(one).socket()
    watcher = person(other).socket()
    watcher.counts(2)

    redis.process.send_signal(how)
    try:
        ann = person(one).deal("KS 9H QD 8C")
        assert ann.do("stand").finish() == 101_000
        watcher.frame(ann.page.version)
        watcher.counts(1)
        bob = person(one, address="192.0.2.1")
        assert [bob.post("hit").status for _ in range(21)] == [200] * 20 + [429]
    finally:
        redis.process.send_signal(signal.SIGCONT)
        redis.start()

    watcher.counts(2)


def test_players_are_told_to_try_again_while_the_database_is_away(
    services, start, postgres, person
):
    server = start(**services)
    ann = person(server, "quick").deal("2S 9H 3D 8C 4S")
    socket, due = ann.socket(), int(ann.page.hook("deadline")) / 1000

    postgres.crash()

    partial = ann.post("hit")
    assert (partial.status, partial.hook("refusal")) == (503, "try_again")
    assert partial.html.startswith("<p ")
    for path in ("/", "/tables/quick/", "/no-such-page/"):
        page = ann.get(path)
        assert page.status_code == 503
        assert "Try again" in page.text
    assert ann.get("/healthz").text == "the database does not answer\n"
    with pytest.raises(InvalidStatus, match="503"):
        ann.socket()

    time.sleep(max(0, due - time.time()))
    postgres.start()

    # Her time ran out while she could not play, so she has it again.
    assert "hit" in socket.frame(ann.page.version + 1).intents
    assert 'data-card="4S"' in ann.do("hit").page.html
    assert ann.get("/healthz").status_code == 200


def test_a_frozen_database_gets_the_same_answer(services, start, postgres, person):
    ann = person(start(**services)).do("sit")
    master = psutil.Process(postgres.process.pid)
    master.suspend()
    frozen = [master, *master.children()]
    try:
        for process in frozen:
            with suppress(psutil.NoSuchProcess):
                process.suspend()

        assert ann.post("leave").hook("refusal") == "try_again"
        assert ann.get("/healthz").status_code == 503
    finally:
        for process in frozen:
            with suppress(psutil.NoSuchProcess):
                process.resume()

    eventually(lambda: ann.get("/healthz").status_code == 200)
    assert ann.look().hook("balance") == "100000"
