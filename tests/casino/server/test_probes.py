import sqlite3
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from tests.people import eventually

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
