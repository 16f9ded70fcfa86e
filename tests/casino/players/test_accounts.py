from django.contrib.auth.hashers import PBKDF2PasswordHasher

from casino import settings as real_settings
from casino.players.models import Player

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
