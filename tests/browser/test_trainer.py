import re

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 700}, "has_touch": True, "is_mobile": True}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_training_by_key(shared_server, person, accessible):
    page = person(f"{shared_server.url}/trainer/?drill=pairs")
    expect(page.get_by_text("It assumes best play")).to_be_visible()
    accessible(page)
    page.evaluate("window.samePage = true")
    for count, key in enumerate("pShd", 1):
        page.keyboard.press(key)
        expect(page.locator("#answered")).to_have_text(str(count))
        expect(page.locator(".bars tr")).to_have_count(5)
        expect(page.get_by_role("button", name="Next hand")).to_be_focused()
        if count == 1:
            expect(page.locator(".bars tr", has_text="your move")).to_contain_text("Split")
            accessible(page)
        page.keyboard.press("n" if count % 2 else "Enter")
        expect(page.locator("#situation")).to_be_focused()
    assert page.evaluate("window.samePage")

    page.get_by_label("Play by the keys").uncheck()
    page.reload()
    expect(page.get_by_label("Play by the keys")).not_to_be_checked()
    page.keyboard.press("h")
    page.get_by_role("button", name="Stand").click()
    expect(page.locator(".bars tr", has_text="your move")).to_contain_text("Stand")


@pytest.mark.parametrize("script", [True, False], ids=["with script", "without"])
def test_training_by_tap(shared_server, person, accessible, script):
    page = person(f"{shared_server.url}/trainer/", java_script_enabled=script, **PHONE)
    page.get_by_role("link", name="Rescue").tap()
    expect(page.get_by_text("You have doubled")).to_be_visible()
    expect(page.get_by_role("button", name="Hit")).to_be_disabled()
    page.get_by_role("button", name="Surrender").tap()
    expect(page.locator(".bars tr", has_text="your move")).to_contain_text("−100")
    assert fits(page)
    if script:
        accessible(page)
    page.get_by_role("button", name="Next hand").tap()
    expect(page.get_by_text("What is your move?")).to_be_visible()
    expect(page.get_by_text("You have doubled")).to_be_visible()
    expect(page.locator("#answered")).to_have_text("1")


def test_a_lost_answer_is_reported_and_can_be_sent_again(shared_server, person):
    page = person(f"{shared_server.url}/trainer/")
    stand = page.get_by_role("button", name="Stand")
    expect(stand).to_be_visible()
    page.context.set_offline(True)
    stand.click()
    expect(page.get_by_text("That did not get through")).to_be_visible()
    page.context.set_offline(False)
    stand.click()
    expect(page.locator("#answered")).to_have_text("1")
    expect(page.get_by_text("That did not get through")).to_be_hidden()


def test_a_new_rule_sets_chart_arrives_by_itself_and_prints_on_one_page(server, person, accessible):
    pk = server.shell("print(RuleSet.objects.create(name='Six', decks=6, rescue=False).pk)")
    page = person(f"{server.url}/trainer/chart/?rules={pk}")
    expect(page.get_by_role("table", name="Hard hands")).to_be_visible(timeout=120_000)
    expect(page.get_by_role("table", name="Rescue")).to_have_count(0)
    page.get_by_role("link", name="House rules").click()
    expect(page.get_by_role("row", name="7-7, one suit")).to_contain_text("Hit")
    expect(page.get_by_role("button", name="Print")).to_be_visible()
    accessible(page)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    page.set_viewport_size(PHONE["viewport"])
    assert fits(page)
