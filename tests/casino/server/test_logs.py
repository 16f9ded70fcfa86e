import logging

import pytest
from django.db import DatabaseError, connection, transaction

from casino.server.logs import Formatter, Repeats
from tables.models import LiveSeed

SEED = bytes.fromhex("b203275c0a22e9ff41" + "7e91c4" * 7 + "00d8")


def record(message, *args, level=logging.ERROR, exc_info=None):
    return logging.LogRecord("tables", level, __file__, 1, message, args, exc_info)


@pytest.mark.parametrize("shown", [SEED, SEED.hex(), SEED.hex().upper()[:30], bytearray(SEED)])
def test_a_seed_is_hidden_in_any_form(shown):
    line = Formatter().format(record("round 7: %s.", shown))

    assert line in ("round 7: [hidden].", "round 7: bytearray([hidden]).")


def test_ids_and_words_stay():
    words = "Round 123e4567-e89b-12d3-a456-426614174000 at Bob's table can't be settled"
    assert Formatter().format(record(words)) == words


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO tables_liveseed (round_id, seed) VALUES (NULL, %s)",
        "UPDATE tables_liveseed SET seed = %s, nothing = 1",
    ],
)
def test_a_database_error_does_not_carry_the_seed_into_the_log(room, statement):
    seed = bytes(LiveSeed.objects.first().seed)
    with pytest.raises(DatabaseError) as failed, transaction.atomic():
        connection.cursor().execute(statement, [seed])

    log = Formatter().format(record("failed", exc_info=(failed.type, failed.value, failed.tb)))

    assert failed.type.__name__ in log
    assert not any(seed.hex()[at : at + 8] in log for at in range(56))


def test_a_repeated_warning_is_said_once_and_every_error_is_said():
    repeats = Repeats()

    warnings = [repeats.filter(record("away", level=logging.WARNING)) for _ in range(3)]
    errors = [repeats.filter(record("a bug")) for _ in range(3)]

    assert (warnings, errors) == ([True, False, False], [True] * 3)
