from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from casino.rules.options import CASINO_RULES
from tests.casino.coach.ready import ready_coach


@pytest.fixture
def coach():
    ready_coach(CASINO_RULES)
    return ready_coach()


@pytest.fixture
def audit():
    """Runs `casino audit`, and returns the differences that it names."""

    def run():
        out = StringIO()
        try:
            call_command("audit", stdout=out)
        except CommandError as error:
            lines, summary = out.getvalue().splitlines(), str(error)
        else:
            assert out.getvalue().endswith(": no differences.\n")
            return []
        assert f": {len(lines)} difference" in summary
        return lines

    return run
