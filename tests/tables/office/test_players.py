import pytest

from casino.ledger.models import Transfer
from casino.players.accounts import erase
from casino.players.models import Player
from tables.live import hub
from tables.office.models import Entry
from tests.tables.office.staff import PASSWORD, at, table

LOG = "/admin/office/entry/"


@pytest.fixture
def reconnected(monkeypatch):
    players = []
    monkeypatch.setattr(hub, "reconnect", players.append)
    return players


@pytest.mark.parametrize(
    ("typed", "balance"), [("1.000", 200_000), (" +7,50 ", 100_750), ("-1,000", 0), ("−5", 99_500)]
)
def test_chips_are_adjusted_by_a_new_transfer(typed, balance, manager, ann):
    version = ann.felt.version
    manager.does(at(ann.player, "adjust"), amount=typed)
    transfer, entry = Transfer.objects.latest("pk"), Entry.objects.get()
    assert (ann.balance, transfer.balance, transfer.kind) == (balance, balance, "adjustment")
    assert (entry.before, entry.after) == ({"balance": 100_000}, {"balance": balance})
    assert ann.felt.version > version


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("0", "more than 0"),
        ("", "required"),
        ("-1000.01", "more than the player has"),
        ("20 000 000", "at most 10,000,000"),
        ("9" * 40, "too large"),
        ("1e3", "as a number"),
    ],
)
def test_a_bad_adjustment_changes_nothing(typed, told, manager, ann):
    assert told in manager.tries(at(ann.player, "adjust"), amount=typed)
    assert (ann.balance, Entry.objects.count()) == (100_000, 0)


def test_a_resent_adjustment_is_made_once(manager, ann):
    address = at(ann.player, "adjust")
    form = manager.form(address) | {"amount": "50"}
    assert manager.tries(address, form) == ""
    assert "sent before" in manager.tries(address, form)
    assert (ann.balance, Entry.objects.count()) == (105_000, 1)
    manager.does(address, amount="50")
    assert ann.balance == 110_000


def test_a_suspension_takes_every_seat_and_lets_the_hand_finish(manager, ann, stack, reconnected):
    stack("KS 9H QD 9C")
    elsewhere = ann.at("sevilla").sit()
    ann.bet(10)
    manager.does(at(ann.player, "suspend"))
    assert (ann.balance, ann.player.seats.count(), reconnected) == (101_000, 0, [ann.player.pk])
    assert elsewhere.post(intent="sit") == "suspended"
    manager.does(at(ann.player, "reinstate"))
    assert elsewhere.post(intent="sit") == ""


def test_a_new_name_shows_at_the_table_and_stays_text(manager, ann):
    name = "<b>Søren</b> & co"
    assert "Someone else" in manager.tries(at(ann.player, "rename"), name="the  MANAGER")
    assert "at most 24" in manager.tries(at(ann.player, "rename"), name="x" * 25)
    manager.does(at(ann.player, "rename"), name=f"  {name} ", reason="<i>Rude</i>")
    assert name in ann.page().text
    assert manager.rows("/admin/players/player/", q="SØREN")[0][0] == name
    assert manager.rows(LOG)[0][3:] == [name, f"Name: Ann → {name}", "<i>Rude</i>"]
    for address in (at(ann.player), at(ann.player, "adjust"), at(table())):
        assert name in manager.reads(address)


def test_a_deleted_account_has_no_name_in_the_log(manager, ann):
    player = ann.player
    manager.does(at(player, "rename"), name="Annabel")
    erase(player)
    assert f"Deleted player #{player.pk}" in manager.reads(LOG)
    assert "Ann" not in manager.reads(LOG) + manager.client.get(f"{LOG}export/").getvalue().decode()
    assert "has been deleted" in manager.tries(at(player, "password"), {})


def test_a_reset_password_signs_out_and_lifts_a_lockout(manager, ann, client, reconnected):
    player, new = ann.player, "a new long phrase"
    for _ in range(6):
        client.post("/account/sign-in/", {"username": "Ann", "password": "wrong"})
    address = at(player, "password")
    assert "differ" in manager.tries(address, password=new, again=PASSWORD)
    assert "too short" in manager.tries(address, password="abc", again="abc")
    manager.does(address, password=new, again=new)
    assert not ann.client.get("/").wsgi_request.user.is_authenticated
    assert reconnected == [player.pk]
    client.post("/account/sign-in/", {"username": "Ann", "password": new})
    assert client.session["_auth_user_id"] == str(player.pk)
    logged = str(list(Entry.objects.values()))
    assert new not in logged
    assert "md5" not in logged


def test_guests_and_bots_get_no_password_or_role(boss, visitor):
    guest, bot = visitor().sit().player, Player.objects.filter(is_bot=True).first()
    for player in (guest, bot):
        assert boss.tries(at(player, "password"), {}, password=PASSWORD, again=PASSWORD)
        assert boss.tries(at(player, "role"), {}, role="Floor")
    assert not Entry.objects.exists()
