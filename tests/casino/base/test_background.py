import pytest
from django.db import OperationalError, ProgrammingError

from casino.base.background import logging_failure


@pytest.mark.parametrize(
    ("error", "level"),
    [(OperationalError, "WARNING"), (ProgrammingError, "ERROR"), (KeyError, "ERROR")],
)
def test_only_an_outage_is_blamed_on_the_database(caplog, error, level):
    with logging_failure("The clock"):
        raise error

    [record] = caplog.records
    assert record.levelname == level
    assert bool(record.exc_info) is ("database" not in record.message) is (level == "ERROR")
