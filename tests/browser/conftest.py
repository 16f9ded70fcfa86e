import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import chromium
from tests.servers import Server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    found = {"executable_path": path} if (path := chromium.on_path()) else {}
    return browser_type_launch_args | found | {"args": chromium.QUIET}


@pytest.fixture
def serve(tmp_path, first_start):
    """Starts a fresh room, with any settings given: `serve(CASINO_DEALER_PAUSE="0")`."""
    servers = []

    def start(**settings):
        servers.append(Server(tmp_path / f"room{len(servers)}", like=first_start, **settings))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()
    for server in servers:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, first_start):
    """For tests that take no seat at a public table, and change nothing that others would see."""
    with Server(tmp_path_factory.mktemp("shared"), first_start) as server:
        yield server
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def person(browser):
    """Opens an address in a browser of its own: `person(url, locale="da")`.

    The test fails if a script throws or breaks the Content-Security-Policy.
    """
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "en-GB"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", on_console)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def accessible():
    """Fails unless axe finds nothing on the page, by WCAG 2.2 AA and its own best practices."""

    def check(page):
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
        results = Axe().run(page, options={"runOnly": tags, "resultTypes": ["violations"]})
        assert results.violations_count == 0, results.generate_report()

    return check
