"""Ordinary forms under an impatient hand."""

import pytest
from playwright.sync_api import expect

SECRET = "tall-gold-9"
# From inside the page, since Playwright's own second click would wait for the first's answer.
PRESS_TWICE = "button => { button.click(); setTimeout(() => button.click(), 30) }"


@pytest.mark.parametrize("guarded", [True, False], ids=["by the script", "by the server"])
def test_a_guest_who_presses_twice_gets_one_account(guarded, server, person, accessible):
    page = person(f"{server.url}/tables/madrid/")
    page.locator("button[value=sit]").click()
    expect(page.locator("button[value=bet]")).to_be_enabled()
    if not guarded:
        page.route("**/forms*.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.goto(f"{server.url}/account/")
    accessible(page)
    page.get_by_role("textbox", name="Name").fill("Bo")
    for field in page.get_by_label("New password").all():
        field.fill(SECRET)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.get_by_role("button", name="Create my account").evaluate(PRESS_TWICE)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    expect(page.locator(".notice:visible")).to_have_text(
        ["Your account is ready. Sign in with it on any device."]
    )
    assert len(posts) == 1 or not guarded
    page.goto(f"{server.url}/tables/madrid/")
    expect(page.locator("button[value=bet]")).to_be_enabled()


def test_only_a_hasty_second_press_of_a_posted_form_is_held_back(shared_server, person):
    page = person(f"{shared_server.url}/account/sign-in/")
    held = page.locator("main form").evaluate(
        """form => {
          const options = {bubbles: true, cancelable: true};
          const submit = () => !form.dispatchEvent(new SubmitEvent("submit", options));
          const after = (change) => { change(); return submit() };
          return [
            submit(),
            submit(),
            after(() => form.username.dispatchEvent(new Event("input", {bubbles: true}))),
            after(() => dispatchEvent(new Event("pageshow"))),
            after(() => form.method = "get"),
          ];
        }"""
    )
    assert held == [False, True, False, False, False]
