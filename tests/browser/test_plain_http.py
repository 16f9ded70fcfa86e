"""On a LAN, over plain HTTP, a browser has no Web Crypto and no clipboard interface."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import bet, online, press, sit

HOST = "card-room.test"
CANNOT_CHECK = "This browser cannot check the shuffle here: Web Crypto needs HTTPS or localhost."


@pytest.fixture
def browser(launch_browser, browser_type_launch_args):
    """To it, the host's name leads to loopback, which by that name is no secure context."""
    mapping = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    own = launch_browser(args=[*browser_type_launch_args["args"], *mapping])
    yield own
    own.close()


def test_play_goes_on_and_the_proof_says_why_it_was_not_checked(serve, person):
    server = serve(CASINO_HOSTS=HOST)
    page = sit(online(person(f"http://{HOST}:{server.port}/tables/madrid/")))
    assert page.evaluate("isSecureContext") is False
    server.stack("KS 9H QD 9C")
    press(bet(page), "stand")
    page.get_by_role("button", name="Not checked").click()
    expect(page.get_by_text(CANNOT_CHECK)).to_be_visible()

    page.get_by_role("link", name="See round 1 and its proof").click()
    expect(page.locator("#round-proof [data-line]:visible")).to_have_text(CANNOT_CHECK)
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("The link is copied.")
