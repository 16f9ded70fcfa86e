"""The first promise: a program written against a release works with every later one."""

from pathlib import Path

import pytest

from tests.releases.released import RELEASES, installed
from tests.servers import Server

HERE = Path(__file__).parent
PINNED = set((HERE / "surface.txt").read_text().splitlines())


def surface_of(server):
    code = f"import runpy; runpy.run_path({str(HERE / 'surface.py')!r}, run_name='__main__')"
    return set(server.shell(code).splitlines())


def test_the_public_surface_is_the_one_pinned(first_start, tmp_path):
    found = surface_of(Server(tmp_path, first_start, stacked=False))

    assert sorted(PINNED - found) == [], "programs rely on these"
    assert sorted(found - PINNED) == [], "if these are to be public, add them to surface.txt"


@pytest.mark.services
@pytest.mark.parametrize("commit", RELEASES)
def test_the_pinned_surface_holds_all_of_a_releases(commit, tmp_path):
    with Server(tmp_path, program=installed(commit)) as server:
        released = surface_of(server)

    # What was required may become optional, since a program that gives it still works.
    kept = PINNED | {fact.replace(") optional", ") required") for fact in PINNED}
    assert sorted(released - kept) == []
    known = {fact.partition("(")[0] for fact in released}
    demanded = [fact for fact in PINNED - released if fact.endswith(" required")]
    assert [fact for fact in demanded if fact.partition("(")[0] in known] == []
