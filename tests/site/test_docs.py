"""The examples in the manual are run, so that they stay true."""

import json
import re

from django.utils.text import slugify

from casino.rules.record import replay
from casino.rules.shuffle import ShuffledShoe
from tests.servers import ROOT


def example(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_documented_shuffle_is_the_rooms():
    names = {}
    exec(example("fairness.md", "python"), names)
    seed, message = bytes(range(32)), f"2:|7:{'c' * 32}"
    assert names["shuffle"](seed, message, 6) == list(ShuffledShoe(seed, message, 6))


def test_the_documented_record_replays():
    record = json.loads(example("records.md", "json"))
    assert replay(record | {"result": None}) == record


def test_the_documented_record_of_format_2_replays():
    text = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")
    record = json.loads(re.findall("```json\n(.*?)```", text, re.DOTALL)[1])
    assert record["dealing"] == "lanes"
    assert replay(record | {"result": None}) == record


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.is_file(), (page.name, path)
            if anchor:
                titles = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(slugify, titles), (page.name, path, anchor)
