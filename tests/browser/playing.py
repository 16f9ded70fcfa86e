"""What the table's browser tests do again and again."""

import httpx
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.people import eventually

PHONE = {"width": 390, "height": 664}


def table_url(server, slug="madrid"):
    return f"{server.url}/tables/{slug}/"


def button(page, intent):
    return page.locator(f'button[name="intent"][value="{intent}"]:enabled')


def online(page):
    expect(page.locator("#dock")).to_have_attribute("data-online", "true")
    return page


def until(page, check):
    """Playwright delivers a page's events only while it is called, so the wait goes through it."""
    return eventually(lambda: page.wait_for_timeout(20) or check())


def press(page, *intents):
    """Each press waits for its answer, as a person waits to see the card."""
    for intent in intents:
        with page.expect_response("**/act/"):
            button(page, intent).click()
        expect(page.locator("#dock")).not_to_have_attribute("aria-busy", "true")
    return page


def sit(page, seat=4):
    page.locator(f'button[name="seat"][value="{seat}"]').click()
    expect(page.locator("#controls")).to_have_attribute("data-seat", str(seat))
    return page


def bet(page, stake=10):
    page.locator('[name="stake"]').fill(str(stake))
    return press(page, "bet")


def expect_cards(page, cards, within="#felt"):
    """The cards of the round in play, in the page's order."""
    faces = page.locator(f"{within} [data-card]")
    expect(faces).to_have_count(len(cards.split()))
    assert faces.evaluate_all("all => all.map(card => card.dataset.card)") == cards.split()


def expect_balance(page, chips):
    expect(page.locator("[data-balance]")).to_have_attribute("data-balance", f"{chips * 100:.0f}")


def open_intents(page):
    buttons = page.locator('button[name="intent"]:enabled')
    return sorted(buttons.evaluate_all("all => all.map(button => button.value)"))


class Neighbour:
    """Another player, without the cost of a browser."""

    def __init__(self, server, seat, slug="madrid"):
        self.url = table_url(server, slug)
        self.client = httpx.Client(trust_env=False, timeout=30, headers={"Connection": "close"})
        self.post(seat=seat)

    def post(self, **fields):
        page = BeautifulSoup(self.client.get(self.url).text, "html.parser")
        form = {each["name"]: each["value"] for each in page.select("#controls input")}
        answer = self.client.post(
            f"{self.url}act/", data=form | fields, headers={"HX-Request": "true"}
        )
        assert 'data-refusal=""' in answer.text, answer.text[-200:]
        return answer

    def play(self, *intents):
        for intent in intents:
            self.post(intent=intent)
