"""A club's room, and what a player is owed, in a browser."""

from playwright.sync_api import expect

from tests.browser.playing import expect_balance, online, press, table_url
from tests.browser.test_trainer import PHONE, fits

CLUB = """
Community.objects.create(
    pk=1, name_en="The Wednesday Evening Card Club of Århus", contact_en="Ask Bo at the bar",
    announcement_en="Quiz night on Friday", invited_only=True, others_watch=False,
)
print(Invitation.objects.create(name="Members").key)
"""


def test_a_member_is_let_in_moves_to_a_new_phone_and_is_told_when_shut_out(
    server, person, accessible
):
    key = server.shell(CLUB)
    page = person(server.url, **PHONE)
    expect(page.get_by_role("heading", name="For members only")).to_be_visible()
    accessible(page)
    page.goto(f"{server.url}/invite/{key}/")
    expect(page.locator("#announcement")).to_have_text("Quiz night on Friday")
    page.goto(table_url(server))
    press(online(page), "sit")
    for path in ("/privacy/", "/api/v1/", "/account/recover/", "/account/"):
        page.goto(server.url + path)
        for summary in page.locator("main summary").all():
            summary.click()
        assert fits(page), path
        accessible(page)
    page.get_by_role("button", name="Make a recovery code").click()
    code = page.locator("#recovery-code").inner_text()
    accessible(page)

    phone = person(f"{server.url}/account/recover/", locale="da", **PHONE)
    phone.locator("[name=code]").fill(code)
    phone.locator("[name=code]").press("Enter")
    expect_balance(phone, 1000)
    phone.goto(table_url(server))
    online(phone)
    server.shell(
        "from django.utils.timezone import now; Invitation.objects.update(withdrawn_at=now())"
    )
    expect(phone.locator("h1")).to_have_text("Kun for medlemmer")
