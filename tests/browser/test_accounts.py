from playwright.sync_api import expect

from tests.browser.playing import press

SECRET = "tall-gold-9"


def test_a_guest_keeps_their_chips_on_another_device_and_then_deletes_the_account(
    server, person, accessible
):
    server.stack("AS 9H KD 9C")
    laptop = person(f"{server.url}/tables/madrid/")
    press(laptop, "sit")
    press(laptop, "bet")
    expect(laptop.locator("[data-balance]")).to_have_text("1,007.50")

    account = laptop.context.new_page()
    account.goto(f"{server.url}/account/")
    account.locator("#keepform-username").fill("Søren <b>李")
    for field in account.get_by_label("New password").all():
        field.fill(SECRET)
    account.get_by_role("button", name="Create my account").click()
    expect(laptop.locator("#felt")).to_contain_text("Søren <b>李")

    phone = person(f"{server.url}/account/sign-in/")
    phone.get_by_label("Name").fill("søren <B>李 ")
    phone.get_by_label("Password").fill("a guess")
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.locator("main")).to_contain_text("do not match")
    accessible(phone)
    phone.get_by_label("Password").fill(SECRET)
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.locator("[data-balance]")).to_have_text("1,007.50")

    account.get_by_role("button", name="Sign out").click()
    expect(laptop.locator("button[value=sit]")).to_be_enabled()
    expect(laptop.locator("[data-balance]")).to_have_count(0)

    phone.goto(f"{server.url}/account/")
    phone.get_by_text("Delete my account").click()
    phone.locator("#deleteaccountform-password").fill(SECRET)
    phone.get_by_label("I understand that my chips").check()
    phone.get_by_role("button", name="Delete for good").click()
    expect(phone.locator("body")).to_contain_text("Your account is deleted")
    expect(laptop.locator("#felt")).not_to_contain_text("Søren")
