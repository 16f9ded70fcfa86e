import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.test import Client

from casino import settings as real_settings
from casino.players.models import Player
from tests.pages import page

PASSWORD = "olive grove at noon"


def test_new_passwords_use_argon2_and_stored_ones_still_work(db, settings):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    ann = Player.objects.create_user("Ann", PASSWORD)
    assert ann.password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert ann.check_password(PASSWORD)

    ann.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=10)
    assert ann.check_password(PASSWORD)
    assert not ann.check_password("another")


def test_the_account_link_leads_back_to_the_table_until_there_is_an_account(visitor):
    ann = visitor()

    def link():
        return ann.page().select_one("#menu a[href^='/account/']")["href"]

    assert link() == "/account/?next=/tables/madrid/"
    ann.sit()
    assert link() == "/account/?next=/tables/madrid/"
    passwords = {"new_password": PASSWORD, "repeated_password": PASSWORD}
    ann.client.post("/account/", {"change": "keep", "username": "Ann", **passwords})
    assert link() == "/account/"


def opened():
    """A browser, and a way to post with the token of the first page that it drew."""
    client = Client(enforce_csrf_checks=True)
    token = page(client, "/tables/madrid/").select_one("[name=csrfmiddlewaretoken]")["value"]

    def post(path, **fields):
        answer = client.post(path, fields | {"csrfmiddlewaretoken": token})
        assert (answer.status_code, answer.get("X-Refusal")) == (302, None)
        return client.session.get("_auth_user_id")

    return post


def test_a_form_outlives_becoming_a_guest_and_signing_in_or_out(room):
    carmen = Player.objects.create_superuser("Carmen", PASSWORD)
    post = opened()

    guest = post("/tables/madrid/act/", intent="sit")
    assert post("/language/setlang/", language="da") == guest
    for address in ("/account/sign-in/", "/admin/login/"):
        assert post(address, username="Carmen", password=PASSWORD) == str(carmen.pk)
        assert post("/account/sign-out/") is None
    assert post("/language/setlang/", language="en") is None


@pytest.mark.parametrize("signs_in", [False, True])
def test_the_next_to_sit_down_at_a_browser_is_not_its_last_guest(room, signs_in):
    Player.objects.create_user("Ann", PASSWORD)
    post = opened()
    first = post("/tables/madrid/act/", intent="sit")
    if signs_in:
        post("/account/sign-in/", username="Ann", password=PASSWORD)
    post("/account/sign-out/")

    assert post("/tables/madrid/act/", intent="sit") not in (first, None)


def test_a_deleted_guest_does_not_come_back(room):
    post = opened()
    first = post("/tables/madrid/act/", intent="sit")
    assert post("/account/", change="delete", sure="on") is None

    assert post("/tables/madrid/act/", intent="sit") not in (first, None)
