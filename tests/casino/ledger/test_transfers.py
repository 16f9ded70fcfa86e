import pytest
from django.db import IntegrityError, transaction

from casino.ledger.models import Transfer, Wallet
from casino.ledger.transfers import NotEnoughChips, open_wallet, transfer


@pytest.fixture
def wallet(db):
    return open_wallet()


def balance(wallet):
    return Wallet.objects.get(pk=wallet.pk).balance


def test_each_transfer_carries_the_running_balance(wallet):
    assert transfer(wallet.pk, -100_000, "stake", "a") == 0
    assert transfer(wallet.pk, 750, "payout", "b") == 750 == balance(wallet)
    statement = wallet.transfers.order_by("pk").values_list("amount", "balance")
    assert list(statement) == [(100_000, 100_000), (-100_000, 0), (750, 750)]


def test_a_wallet_cannot_be_overdrawn(wallet):
    with pytest.raises(NotEnoughChips):
        transfer(wallet.pk, -100_001, "stake", "a")
    with pytest.raises(IntegrityError), transaction.atomic():
        Wallet.objects.update(balance=-1)
    assert (balance(wallet), Transfer.objects.count()) == (100_000, 1)


def test_a_key_moves_chips_once(wallet):
    transfer(wallet.pk, 500, "payout", "a")
    with pytest.raises(IntegrityError), transaction.atomic():
        transfer(wallet.pk, 500, "payout", "a")
    assert balance(wallet) == 100_500


@pytest.mark.parametrize("tamper", [lambda rows: rows.update(amount=1), lambda rows: rows.delete()])
def test_the_database_refuses_to_change_a_transfer(wallet, tamper):
    with pytest.raises(IntegrityError, match="sealed"), transaction.atomic():
        tamper(Transfer.objects.all())
