import re
import socket

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from casino.base import environment
from tests.casino.server.manual import PAGE, documented_settings
from tests.servers import ROOT, Server

DATABASE, REDIS = "postgresql://casino@127.0.0.1/casino", "redis://127.0.0.1"


@pytest.mark.parametrize(
    ("database", "redis", "workers", "why"),
    [
        ("", "", 2, "Several workers need both DATABASE_URL and REDIS_URL"),
        (DATABASE, "", 2, "Several workers need both"),
        (DATABASE, "", 1, "DATABASE_URL is set but REDIS_URL is not"),
        ("", REDIS, 1, "REDIS_URL is set but DATABASE_URL is not"),
        ("", "", 0, "--workers must be 1 to"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(settings, database, redis, workers, why):
    settings.DATABASE_URL, settings.REDIS_URL = database, redis

    with pytest.raises(CommandError, match=why):
        call_command("serve", workers=workers, port=0)


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        server = Server(
            tmp_path,
            stacked=False,
            DATABASE_URL=f"postgresql://casino:hunter2@127.0.0.1:{port}/casino",
            REDIS_URL=f"redis://127.0.0.1:{port}",
        )

        refused = server.command("serve", "--port", "0")

    assert refused.returncode == 1
    [line] = refused.stderr.splitlines()
    assert "Cannot use the database that DATABASE_URL names" in line
    assert "hunter2" not in line


def test_the_deployment_check_is_clean_with_the_documented_settings(tmp_path):
    server = Server(tmp_path, stacked=False, **documented_settings())

    checked = server.command("check", "--deploy", "--fail-level", "WARNING")

    assert checked.returncode == 0, checked.stderr


def test_every_setting_is_documented_and_each_limit_with_its_default():
    source = (ROOT / "casino" / "settings.py").read_text()
    names = set(re.findall(r'env\.\w+\("(\w+)"', source))
    documented = dict(re.findall(r"^\| `([A-Z_]+)` \| (.+?) \|", PAGE, re.MULTILINE))

    assert names == documented.keys()
    for name, default in re.findall(r'env\.count\("(\w+)", (.+)\)', source):
        assert documented[name] == str(eval(default))


def test_proxies_as_people_type_them(monkeypatch):
    monkeypatch.setenv("PROXIES", " 10.1.2.3/8, ::1 ")
    assert environment.networks("PROXIES", "") == ["10.0.0.0/8", "::1/128"]

    monkeypatch.setenv("PROXIES", "nginx")
    with pytest.raises(ImproperlyConfigured, match="PROXIES must be addresses"):
        environment.networks("PROXIES", "")


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("postgres://ann:p%2Fw@db:6543/room", {"password": "p/w", "host": "db", "port": "6543"}),
        ("postgresql://ann:p@w@db/room", {"password": "p@w", "host": "db"}),
        (
            "postgresql://ann@/room?host=/run/pg&sslmode=allow",
            {"host": "/run/pg", "sslmode": "allow"},
        ),
    ],
)
def test_a_database_address_as_people_write_it(url, options):
    assert environment.libpq_options(url) == {"user": "ann", "dbname": "room"} | options


def test_a_bad_database_address_is_refused_without_its_password():
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must read") as refused:
        environment.libpq_options("postgresql://ann:hunter%zz@db/room")
    assert "hunter" not in str(refused.value)
