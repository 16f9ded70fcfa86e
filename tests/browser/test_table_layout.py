"""The table on small and large screens, and what it weighs."""

from itertools import combinations

from playwright.sync_api import expect

from tests.browser.playing import PHONE, Neighbour, bet, button, online, press, sit, table_url

SCREENS = [(1280, 720), (768, 1024), (390, 844), (390, 664)]
# The cards whose index is not the top thing at its own place on the screen.
COVERED = """cards => cards.filter(card => {
  card.scrollIntoView({block: innerWidth < 640 ? 'start' : 'nearest'});
  const {x, y, width} = card.getBoundingClientRect();
  return document.elementFromPoint(x + width * .14, y + width * .2) !== card;
}).map(card => card.closest('li, #dealer').id + ' ' + card.textContent)"""
SENDING = """() => [...document.querySelectorAll('#controls button:enabled')]
  .filter(button => button.type === 'submit' || button.id === 'repeat')
  .map(button => [button.id, button.getBoundingClientRect().toJSON()])"""


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 0 and down > 0


def test_seven_seats_with_four_long_hands_each_stay_readable_and_finish(server, person):
    server.shell("Table.objects.update(decision_seconds=120, betting_seconds=60)")
    others = [Neighbour(server, seat) for seat in (1, 2, 3, 4, 5, 6)]
    page = sit(person(table_url(server), reduced_motion="reduce"), 7)
    hand = "3D 4C 2D 5S "
    server.stack("2S " * 7 + "KH " + "2H " * 7 + "7C " + ("2C 2D " + hand * 4) * 7)
    moves = ["split"] * 3 + ["hit", "hit", "hit", "stand"] * 4
    for other in others:
        other.play("bet")
    bet(page, 5)
    for other in others:
        other.play(*moves)
    press(page, *moves[:-1])
    expect(page.locator("#places [data-card]")).to_have_count(7 * 4 * 5)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("[data-card]").evaluate_all(COVERED) == [], (width, height)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.evaluate("scrollTo(0, 0)")
        expect(button(page, "stand")).to_be_in_viewport(ratio=1)
        expect(page.locator("#p7 .on")).to_be_in_viewport(ratio=1)
    press(page, "stand")
    expect(page.locator("#places .sum em")).to_have_text(["Lose"] * 28)


def test_a_full_table_fits_a_phone_and_its_frames_are_small(server, person):
    others = [Neighbour(server, seat) for seat in (1, 2, 3, 4, 5, 6)]
    page = sit(person(table_url(server), viewport=PHONE, reduced_motion="reduce"), 7)
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.get_by_role("button", name="Hints").click()
    expect(page.locator("#hints")).to_have_attribute("aria-pressed", "true")
    page.reload()
    server.stack("2S " * 7 + "KH " + "3H " * 7 + "7C " + "4D QD " * 7)
    for other in others:
        other.post(intent="bet", stake="135")
    bet(online(page))
    for other in others:
        other.play("hit", "hit", "stand")
    expect(button(page, "hit")).to_be_visible()

    assert page.evaluate("document.documentElement.scrollHeight") == PHONE["height"]
    for part in page.locator("[data-card], #controls button, .pays, #places .who").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert not overlap(
        *(page.locator(s).evaluate("e => e.getBoundingClientRect()") for s in ("#p4", "#p7"))
    )
    mine, dealers, theirs = (
        page.locator(f"{place} [data-card]").first.bounding_box()["width"]
        for place in ("#p7", "#dealer", "#p1")
    )
    assert min(mine, dealers) > 1.7 * theirs

    press(page, "hit", "hit", "stand")
    expect(button(page, "bet")).to_be_visible()
    largest = max(len(frame.encode()) for frame in frames)
    print(largest, "bytes in the largest frame")
    assert 4000 < largest <= 12_000


def test_no_button_ever_lies_where_a_different_one_did(server, person):
    page = person(table_url(server))
    boxes = {screen: [] for screen in SCREENS}

    def measure():
        for (width, height), seen in boxes.items():
            page.set_viewport_size({"width": width, "height": height})
            seen += page.evaluate(SENDING)

    server.stack("KS 9H QD 9C")
    press(bet(sit(page)), "stand")
    expect(button(page, "bet")).to_be_visible()
    measure()
    server.stack("8S AH 8D 9C")
    bet(page)
    measure()
    press(page, "decline")
    measure()
    for screen, seen in boxes.items():
        assert {"bet", "repeat", "insure", "decline", "hit", "split"} <= {name for name, _ in seen}
        for (name, box), (other, other_box) in combinations(seen, 2):
            assert overlap(box, other_box) is (name == other), (screen, name, other)


def test_the_first_load_is_at_most_150_kb(server, person):
    for seat in range(1, 8):
        Neighbour(server, seat)
    page = online(person(table_url(server)))
    page.wait_for_load_state("networkidle")
    loads = page.evaluate(
        """() => ['navigation', 'resource']
          .flatMap(type => performance.getEntriesByType(type))
          .map(entry => [entry.name, entry.transferSize])"""
    )
    # A file that is used twice is listed twice, the second time from the cache.
    fetched = {name for name, size in loads if size}
    assert fetched == {name for name, _ in loads}
    assert any("/img/cards." in name for name in fetched)
    assert all(name.startswith(server.url) for name in fetched)
    total = sum(size for _, size in loads)
    print(total, "bytes in", len(fetched), "files")
    assert total <= 150_000
