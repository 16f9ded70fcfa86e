import pytest

from tables.grading.queue import grade_rounds
from tests.casino.coach.ready import ready_coach
from tests.pages import page, texts


@pytest.fixture
def ann(visitor, stack, clock):
    """Has played before a break, and three rounds since."""
    ready_coach()
    ann = visitor().sit()
    stack("AS 9H KD 9C")
    ann.bet(500)
    clock.wait(31 * 60)
    ann.sit()
    for stake, cards, move in (
        (100, "KS 9H QD 9C", "stand"),
        (10, "6S 9H 7D 9C 8C", "hit"),
        (10, "5S 9H 6D 9C", "stand"),
    ):
        stack(cards)
        ann.bet(stake).do(move)
    return ann


@pytest.mark.parametrize("graded", [False, True])
def test_a_visit_has_its_rounds_result_accuracy_and_best_hand(ann, graded):
    assert not graded or grade_rounds()
    *figures, best = texts(page(ann.client, "/visit/"), "main dd")
    assert figures == ["3", "+105", "66.6% 3 decisions"]
    assert best.endswith("Mixed 6-7-8 · 3:2 +15")


def test_with_no_script_it_is_shown_once_on_leaving(ann):
    assert not ann.page().select("#farewell dd")
    ann.client.post("/tables/madrid/act/", {"intent": "leave"})
    assert texts(ann.page(), "#farewell:not([hidden]) dd")[:2] == ["3", "+105"]
    assert not ann.page().select("#farewell dd")


def test_there_is_none_for_a_visitor_or_after_a_break(ann, client, clock):
    clock.wait(31 * 60)
    for someone in (client, ann.client):
        assert not someone.get("/visit/", headers={"HX-Request": "true"}).text.strip()
        assert "no round in the last half hour" in someone.get("/visit/").text
