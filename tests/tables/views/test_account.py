import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from casino.ledger.models import Transfer
from casino.players.models import Player
from tables.models import Seat

SECRET = "tall-gold-9"


def change(who, what, **fields):
    return who.client.post("/account/", {"change": what, **fields}, follow=True).text


def keep(who, name="Åse Li", password=SECRET, again=SECRET):
    return change(who, "keep", username=name, new_password=password, repeated_password=again)


def sign_in(client, name="Åse Li", password=SECRET, address="/account/sign-in/", **extra):
    return client.post(address, {"username": name, "password": password}, **extra)


@pytest.fixture
def ase(visitor):
    ase = visitor().sit().hold(1234)
    assert "Your account is ready" in keep(ase)
    return ase


def test_a_guests_name_reaches_the_table_as_text(visitor):
    ann = visitor().sit()
    version = ann.felt.version
    change(ann, "name", username=" <i>Ann</i>  Lee ")
    assert ann.felt.version > version
    for address in ("/", "/tables/madrid/", "/account/"):
        page = ann.client.get(address).text
        assert "&lt;i&gt;Ann&lt;/i&gt; Lee" in page
        assert "<i>Ann" not in page


def test_a_name_cannot_pass_for_anothers(ase, visitor):
    bob = visitor().sit()
    assert "looks just like it" in change(bob, "name", username="ÅSELI")
    assert "Your name is changed" in change(ase, "name", username="ÅSELI")


def test_a_password_keeps_the_chips_across_devices(ase, visitor):
    phone = visitor()
    assert sign_in(phone.client, " åse  li ").status_code == 302
    assert (phone.balance, phone.controls.seat) == (123_400, ase.controls.seat)
    phone.client.post("/account/sign-out/")
    assert phone.controls.seat == 0 < ase.controls.seat


def test_a_visitor_can_start_with_an_account(visitor):
    ann = visitor()
    keep(ann)
    assert (ann.player.is_guest, ann.balance) == (False, 100_000)


def test_a_weak_or_mistyped_password_changes_nothing(visitor):
    ann = visitor().sit()
    assert "too common" in keep(ann, password="password", again="password")
    assert "not the same" in keep(ann, again="other")
    assert ann.player.is_guest
    assert ann.player.username != "Åse Li"


def test_a_guest_is_warned_before_signing_in_and_gives_up_the_seat(ase, visitor):
    guest = visitor().sit()
    assert "1,000 chips and history stay behind" in guest.client.get("/account/sign-in/").text
    sign_in(guest.client)
    assert Seat.objects.get(table__slug="madrid").player == guest.player == ase.player


def test_changing_the_password_needs_the_old_one_and_signs_other_devices_out(ase):
    sign_in(phone := Client())
    new = {"new_password": "short-red-7", "repeated_password": "short-red-7"}
    assert "not your password" in change(ase, "password", password="guess", **new)
    change(ase, "keep", username="Åse Li", **new)
    assert ase.player.check_password(SECRET)
    assert "password is changed" in change(ase, "password", password=SECRET, **new)
    assert "Sign out" not in phone.get("/account/").text
    assert "Sign out" in ase.client.get("/account/").text


def test_deleting_an_account_takes_the_name_and_leaves_the_ledger_whole(ase, stack, visitor):
    stack("KS 9H QD 9C")
    player = ase.bet().player
    assert "not your password" in change(ase, "delete", password="guess", sure="on")
    assert "is deleted" in change(ase, "delete", password=SECRET, sure="on")
    player = Player.objects.get(pk=player.pk)
    assert (player.username, player.name_key) == (f"#{player.pk}",) * 2
    assert not player.seats.exists()
    transfers = Transfer.objects.filter(wallet=player.wallet)
    assert sum(each.amount for each in transfers) == player.wallet.balance == 124_400
    assert sign_in(Client()).status_code == 200
    assert "Your account is ready" in keep(visitor())


@pytest.mark.parametrize("address", ["/account/sign-in/", "/admin/login/"])
def test_failed_sign_ins_are_throttled_however_the_name_is_spelt(ase, address):
    Player.objects.update(is_staff=True)
    Player.objects.create_user("Bob", SECRET, is_staff=True)
    for name in ("Åse Li", "åse li", "ÅSE LI", "ÅseLi", "Å s e Li"):
        sign_in(Client(), name, "guess", address)
    refused = sign_in(Client(), address=address)
    assert (refused.status_code, "wait 15 minutes" in refused.text) == (429, True)
    assert sign_in(Client(), "Bob", address=address).status_code == 302, "a classmate is let in"
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in(Client(), address=address).status_code == 302


def test_one_address_cannot_try_name_after_name(db, client, settings):
    settings.PASSWORDS_PER_MINUTE = 2
    assert [sign_in(client, name).status_code for name in "abc"] == [200, 200, 429]


def test_playing_renews_the_cookie_for_a_year(visitor, monkeypatch):
    ann = visitor().sit()
    later = time.time() + 7200
    monkeypatch.setattr("time.time", lambda: later)
    assert ann.bet().answer.cookies["sessionid"]["max-age"] == 365 * 24 * 3600


def test_a_visit_starts_afresh_after_a_long_break(clock, visitor, stack):
    stack("KS 9H QD 9C")
    ann = visitor().sit().bet().do("stand")
    started = clock.now
    clock.wait(29 * 60)
    assert (ann.sit().player.visit_started_at, ann.player.visit_net) == (started, 1000)
    clock.wait(31 * 60)
    assert (ann.sit().player.visit_started_at, ann.player.visit_net) == (clock.now, 0)
