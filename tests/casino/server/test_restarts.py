import json
import signal
import time

import pytest
from websockets.exceptions import ConnectionClosed

from tests.people import eventually

_AN_HOUR_PASSES = """
from datetime import timedelta
from django.db.models import F
Round.objects.filter(status="playing").update(since=F("since") - timedelta(hours=1))
Table.objects.filter(slug="quick").update(deadline=F("deadline") - timedelta(hours=1))
"""


def test_a_killed_server_resumes_the_round_with_a_fresh_timer(serve, person):
    server = serve()
    ann = person(server, "quick").deal("KS 9H QD 8C")
    before = ann.page

    server.kill()
    server.shell(_AN_HOUR_PASSES)
    restarted_at = time.time()
    server.start()

    after = ann.socket().frame(before.version + 1)
    assert after.hook("round") == before.hook("round")
    assert "stand" in after.intents
    assert int(after.hook("deadline")) / 1000 >= restarted_at + 4
    assert ann.finish() == 101_000
    moves = json.loads(ann.get(f"/rounds/{before.hook('round')}.json").text)["moves"]
    assert [(move["move"], move["auto"]) for move in moves] == [("stand", True)]


def test_sigterm_closes_sockets_so_that_browsers_come_back(serve, person):
    server = serve()
    sockets = [person(server).socket(), person(server).socket(path="/ws/lobby/")]

    server.stop(signal.SIGTERM)

    for socket in sockets:
        with pytest.raises(ConnectionClosed) as closed:
            socket.until(lambda _: False)
        assert closed.value.rcvd.code == 1012
    assert server.process.returncode in (0, -signal.SIGTERM)


def test_a_second_server_on_one_embedded_folder_is_refused(start, person):
    first = start()

    second = first.command("serve", "--port", "0")

    assert second.returncode == 1
    assert f"Another server is already using {first.folder}" in second.stderr
    assert eventually(lambda: person(first).get("/healthz").text == "ok\n")


def test_beyond_loopback_it_answers_to_any_name_and_prints_a_real_address(start, person):
    server = start(arguments=["--host", "0.0.0.0"])

    assert "0.0.0.0" not in server.log
    assert person(server, Host="192.168.1.20:8000").look().status == 200
