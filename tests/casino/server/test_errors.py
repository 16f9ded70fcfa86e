import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import PermissionDenied
from django.test import Client

from tables.urls import urlpatterns

TABLE = "http://testserver/tables/madrid/"


def switch_to_danish(client, answer):
    form = BeautifulSoup(answer.text, "html.parser").select_one("form.languages")
    fields = {each["name"]: each["value"] for each in form.select("input, button")}
    here = {"Referer": f"http://testserver{answer.request['PATH_INFO']}"}
    shown = client.post(form["action"], fields, headers=here, follow=True)
    assert '<html lang="da"' in shown.text
    return shown.status_code, shown.request["PATH_INFO"]


@pytest.fixture
def strict(room):
    return Client(enforce_csrf_checks=True, raise_request_exception=False)


@pytest.mark.parametrize(
    ("address", "status", "then"),
    [
        ("/nowhere/", 404, (404, "/nowhere/")),
        ("/tables/madrid/act/", 405, (200, "/")),
        ("/account/sign-out/", 405, (200, "/")),
        ("/trainer/?" + "a=1&" * 1001, 400, (200, "/trainer/")),
    ],
    ids=["missing", "act", "sign-out", "unreadable"],
)
def test_switching_language_on_an_error_page(strict, address, status, then):
    answer = strict.get(address)

    assert answer.status_code == status
    assert switch_to_danish(strict, answer) == then


@pytest.mark.parametrize("address", ["/tables/madrid/act/", "/language/setlang/", "/nowhere/"])
@pytest.mark.parametrize(("referrer", "then"), [(TABLE, "/tables/madrid/"), ("", "/")])
def test_after_a_failed_post_it_leads_back_to_the_form(strict, address, referrer, then):
    answer = strict.post(address, headers={"Referer": referrer})

    assert answer.status_code in (403, 404)
    assert switch_to_danish(strict, answer) == (200, then)


def test_a_second_failure_at_the_switch_itself_does_not_loop(strict):
    answer = strict.post(
        "/language/setlang/", headers={"Referer": "http://testserver/language/setlang/"}
    )

    assert switch_to_danish(strict, answer) == (200, "/")


def test_on_a_refused_form(strict):
    token = strict.get("/").cookies["csrftoken"].value
    answer = strict.post("/account/sign-in/", {"username": "Ann", "csrfmiddlewaretoken": token})

    assert switch_to_danish(strict, answer) == (200, "/account/sign-in/")


@pytest.mark.parametrize(("error", "status"), [(PermissionDenied, 403), (ZeroDivisionError, 500)])
def test_on_a_page_that_fails(strict, monkeypatch, error, status):
    def fail(request):
        raise error

    [route] = [each for each in urlpatterns if str(each.pattern) == "rules/"]
    monkeypatch.setattr(route, "callback", fail)
    answer = strict.get("/rules/")

    assert answer.status_code == status
    assert switch_to_danish(strict, answer) == (status, "/rules/")
