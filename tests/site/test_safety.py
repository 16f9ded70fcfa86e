import os
import re
import stat
import subprocess
import sys

import pytest
from django.test import Client

from tests.servers import ROOT

PAGES = [
    "/",
    "/tables/madrid/",
    "/tables/madrid/rules/",
    "/rules/",
    "/trainer/",
    "/analyse/?up=7H&cards=7S+7S",
    "/daily/",
    "/expect/",
    "/lesson/",
    "/events/new/",
    "/leaderboard/skill/",
    "/private/",
    "/leaderboard/",
    "/account/",
    "/account/sign-in/",
    "/admin/login/",
]


@pytest.mark.parametrize("language", ["en", "da"])
@pytest.mark.parametrize("address", PAGES)
def test_every_page_renders_under_the_strict_policy(room, client, address, language):
    page = client.get(address, headers={"Accept-Language": language})
    assert page.status_code == 200
    assert f'lang="{language}"' in page.text
    policy = page["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert "sessionid" not in page.cookies


@pytest.mark.parametrize("address", ["/tables/madrid/act/", "/private/", "/account/"])
def test_a_post_needs_its_token(room, address):
    assert Client(enforce_csrf_checks=True).post(address, {"intent": "sit"}).status_code == 403


def test_each_answer_carries_a_token_that_works_for_the_next_post(room):
    client = Client(enforce_csrf_checks=True)
    answer = client.get("/tables/madrid/")
    for fields in ({"intent": "sit"}, {"hints": "on"}, {"intent": "leave"}):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', answer.text)[1]
        fields["csrfmiddlewaretoken"] = token
        answer = client.post("/tables/madrid/act/", fields, headers={"HX-Request": "true"})
        assert 'data-refusal=""' in answer.text


def manage(tmp_path, *arguments, **settings):
    env = os.environ | {
        "CASINO_DATA_DIR": str(tmp_path / "data"),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env=env | settings, capture_output=True, text=True)


def test_the_secret_key_is_generated_once_and_kept_private(tmp_path):
    show = "from django.conf import settings as s; print(s.DEBUG, s.SECRET_KEY)"
    first, again = (manage(tmp_path, "shell", "-v0", "-c", show).stdout for _ in range(2))
    stored = tmp_path / "data" / "secret-key"
    assert first == again == f"False {stored.read_text()}\n"
    assert len(stored.read_text()) >= 50
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600


def test_a_wrong_setting_is_named_without_a_traceback(tmp_path):
    done = manage(tmp_path, "check", CASINO_DEALER_PAUSE="slow")
    assert done.returncode == 1
    assert done.stderr == "casino: CASINO_DEALER_PAUSE must be 0 to 30 seconds, not 'slow'\n"
