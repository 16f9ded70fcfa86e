from itertools import accumulate
from unittest import mock

import pytest

from casino.ledger.models import Wallet
from tables.history import paging


def test_a_download_rests_longer_the_slower_its_batches_but_never_long(db, monkeypatch):
    made = Wallet.objects.bulk_create(Wallet() for _ in range(350))
    time = mock.Mock(**{"monotonic.side_effect": accumulate([0, 0.01, 0, 0.05, 0, 30, 0])})
    monkeypatch.setattr(paging, "time", time)

    found = paging.batches(Wallet.objects.filter(pk__gte=made[0].pk))

    assert [wallet for batch in found for wallet in batch] == made[::-1]
    assert [rest for (rest,), _ in time.sleep.call_args_list] == pytest.approx([0.03, 0.15, 0.2])
