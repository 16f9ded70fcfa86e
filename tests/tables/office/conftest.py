from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import Group

from tests.tables.office.staff import Staff, account


@pytest.fixture
def hire(room):
    if not Group.objects.exists():  # A test with real transactions has emptied every table.
        migration = import_module("tables.office.migrations.0002_seal_log_and_add_groups")
        migration.add_groups(apps, None)
    return lambda role, name=None: Staff(account(name or f"The {role}", role))


@pytest.fixture
def floor(hire):
    return hire("Floor")


@pytest.fixture
def manager(hire):
    return hire("Manager")


@pytest.fixture
def boss(hire):
    return hire("Superuser")


@pytest.fixture
def ann(visitor):
    """An account that is seated at madrid."""
    return visitor(client=Staff(account("Ann")).client).sit()


@pytest.fixture
def dealt(ann, stack):
    """Ann has 19 against a 9, with 10 at stake. The hole card is the jack of clubs."""
    stack("KS 9H 9D JC")
    return ann.bet(10)
