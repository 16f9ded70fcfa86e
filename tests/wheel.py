"""Builds the wheel, installs it away from the checkout, and plays a round on `casino serve`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from bs4 import BeautifulSoup

from tests.servers import ROOT, Server


def install(folder):
    def run(*command):
        subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL)

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    wheel = next(folder.glob("*.whl"))
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "-q"]
    run(*pip, "--no-compile", wheel, "-c", ROOT / "requirements.txt")
    return folder / "env/bin/casino"


def press(browser, *intents):
    """Press the first of these buttons that is open, as a browser without script would."""
    page = BeautifulSoup(browser.get("/tables/madrid/").text, "html.parser")
    for intent in intents:
        if button := page.select_one(f"button[name=intent][value={intent}]:not([disabled])"):
            form = button.find_parent("form")
            fields = {field["name"]: field.get("value", "") for field in form.select("input[name]")}
            assert browser.post(form["action"], data=fields | {"intent": intent}).is_redirect
            return page.select_one("[data-round]")["data-round"]
    return None


def check(server):
    with httpx.Client(base_url=server.url, timeout=30) as browser:
        assert "Borde" in browser.get("/", headers={"Accept-Language": "da"}).text
        for address in ("/", "/tables/madrid/", "/rules/", "/trainer/", "/admin/login/"):
            files = re.findall(r'"(/static/[^"#]+)', browser.get(address).raise_for_status().text)
            assert files
            for file in files:
                assert "immutable" in browser.get(file).raise_for_status().headers["Cache-Control"]
        assert press(browser, "sit")
        round_id = press(browser, "bet")
        while press(browser, "decline", "stand"):
            pass
        record = server.folder / "round.json"
        record.write_text(browser.get(f"/rounds/{round_id}.json").raise_for_status().text)
    for command in (["replay", str(record)], ["audit"]):
        done = server.command(*command)
        assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        # An installed command does not import from the folder that it is run in.
        program, data = [install(Path(name))], Path(name) / "data"
        with Server(data, program=program, CASINO_DEALER_PAUSE="0", PYTHONPATH="") as server:
            check(server)
    print("The wheel installs, serves and plays.")
