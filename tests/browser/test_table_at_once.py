"""The quick tables, and the comforts round every table, as people meet them."""

import re

from playwright.sync_api import expect

from tests.browser.playing import (
    PHONE,
    Neighbour,
    bet,
    button,
    expect_balance,
    online,
    press,
    sit,
    table_url,
)
from tests.browser.test_proof import expect_verdict, play_round
from tests.stacking import in_lanes


def test_all_decide_at_once_while_a_watcher_follows_the_odds(serve, person, accessible):
    server = serve()
    url, ann = table_url(server, "reno"), Neighbour(server, 1, "reno")
    page, watcher = sit(online(person(url, viewport=PHONE)), 2), online(person(url))
    watcher.get_by_role("button", name="Show the odds").click()
    server.stack(in_lanes("6H KC 9D", "KS 5D 2C", "6S 7D 8C"))
    ann.post(intent="bet", stake=10)
    page.get_by_role("button", name=re.compile("Raise the side bet")).click()
    accessible(page)
    bet(page)
    expect(page.locator("#p2 .match")).to_have_text("Match +3")
    expect(page.locator("#places .turn")).to_have_count(2)
    expect(watcher.locator("#p1 .best")).to_have_attribute("data-worth", "stand")
    mine, dealers, theirs = (
        page.locator(f"{place} [data-card]").first.evaluate("card => card.offsetWidth")
        for place in ("#p2", "#dealer", "#p1")
    )
    assert mine > 1.3 * dealers > 1.3 * theirs

    press(page, "hit")
    expect(page.locator(".fanfare")).to_contain_text("Mixed 6-7-8")
    expect(page.locator("#places .turn")).to_have_attribute("id", "p1")
    expect(page.locator(".values, #watch-values:visible")).to_have_count(0)
    ann.play("hit")
    expect(watcher.locator("#p1 .wrong")).to_have_text("Hit Best: Stand")
    accessible(watcher)
    expect(online(watcher.reload() and watcher).locator("#p1 .wrong")).to_be_visible()
    watcher.get_by_role("button", name="Show the odds").click()
    expect(watcher.locator(".values")).to_have_count(0)
    ann.play("stand")
    expect_balance(page, 1018)
    watcher.get_by_role("button", name="Dismiss").click()  # A stacked shoe fails its proof.
    watcher.get_by_role("link", name="Round 1: dealer 25, players +28").click()
    expect(watcher.locator("#replay")).to_be_visible()


def test_rounds_in_lanes_are_verified(server, person):
    page = sit(online(person(table_url(server, "reno"))))
    page.locator("#match").fill("2")
    for _ in range(3):
        expect_verdict(page, play_round(page), "verified")


def test_halve_and_double_keep_within_the_limits_and_the_side_bet_within_the_stake(server, person):
    page = sit(online(person(table_url(server, "rapido"))))
    stake, match = page.locator("#stake"), page.locator("#match")
    stake.fill("300")
    match.fill("200")
    for press_, chips, side in (("twice", 500, 200), ("halve", 250, 200), ("halve", 125, 125)):
        page.locator(f"#{press_}").click()
        assert (stake.input_value(), match.input_value()) == (str(chips), str(side))
    stake.fill("7")
    page.locator("#halve").click()
    assert stake.input_value() == match.input_value() == "5"
    for side in ("", "1", "5", ""):
        page.locator("#raise-match").click()
        assert match.input_value() == side


def test_alone_a_tap_skips_the_dealer_and_leaving_sums_the_visit_up(serve, person, accessible):
    server = serve(CASINO_DEALER_PAUSE="30")
    page = sit(online(person(table_url(server), viewport=PHONE, has_touch=True)))
    server.stack("KS 2H QD 3C 4S 5D 9H")
    press(bet(page), "stand")
    expect(page.locator("#skip")).to_be_visible()
    accessible(page)
    page.locator("#p4").tap()
    expect_balance(page, 1010)
    expect(button(page, "bet")).to_be_visible()
    press(page, "leave")
    expect(page.locator("#farewell")).to_be_focused()
    expect(page.locator("#farewell dd")).to_contain_text(["1", "+10", "100%", "Win +10"])
    accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#farewell")).to_be_hidden()


def test_the_four_colour_deck_follows_me_from_page_to_page(shared_server, person):
    def rows(page):
        page.goto(f"{shared_server.url}/rules/")
        cards = (page.locator(f'[data-face$="{suit}"]').first for suit in "SHDC")
        return [c.evaluate("c => getComputedStyle(c).getPropertyValue('--suit')") for c in cards]

    page = person(shared_server.url)
    assert rows(page) == ["0", "1", "2", "3"]
    page.goto(table_url(shared_server))
    page.get_by_role("button", name="Rules and settings").click()
    page.get_by_label("Four-colour deck").check()
    assert rows(page) == ["0", "1", "5", "6"]


def test_chromium_would_put_the_room_on_a_home_screen(
    shared_server, browser_type, browser_type_launch_args, tmp_path
):
    # It installs nothing from a private window, which is what other tests have.
    with browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args) as context:
        (page := context.new_page()).goto(shared_server.url)
        session = context.new_cdp_session(page)
        manifest = session.send("Page.getAppManifest")
        assert (manifest["errors"], '"standalone"' in manifest["data"]) == ([], True)
        assert session.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
