"""The other browser tests run in Chromium."""

import time
from itertools import pairwise

import pytest

from tests.firefox import Firefox
from tests.people import eventually

pytestmark = pytest.mark.services
READY = "#dock[data-online=true]:not([aria-busy=true])"


def test_a_round_is_played_and_checked_in_firefox(start):
    server = start()
    server.stack("5S 9H 6D 8C 9C")

    with Firefox() as firefox, firefox.tab() as page:

        def press(intent, then):
            button = f"{READY} [name=intent][value={intent}]:enabled"
            eventually(lambda: page.has(button))
            time.sleep(1)  # The page takes a press on the heels of another for a double click.
            page.click(page.boxes(button)[0])
            eventually(lambda: page.has(then))

        page.open(f"{server.url}/tables/madrid/")
        press("sit", then="[value=bet]:enabled")
        stake = int(page.value("document.querySelector('[name=stake]').value"))
        press("bet", then="[value=hit]:enabled")
        press("hit", then="[data-card='9C']")

        def fanned_out():
            cards = page.boxes("[data-card='5S'], [data-card='6D'], [data-card='9C']")
            return all(b["x"] - a["x"] > 5 for a, b in pairwise(cards))

        eventually(fanned_out)
        press("stand", then="[data-card='8C']")
        eventually(lambda: page.has(f"[data-balance='{(1000 + stake) * 100}']"))
        # The stacked shoe is not the shuffle that was committed to, and the browser notices.
        eventually(lambda: page.has("#proof[data-proof=failed]"))
        assert page.errors == []
