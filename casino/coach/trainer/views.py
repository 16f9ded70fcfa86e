"""The trainer's two pages. Each answers HTMX with the part that changes."""

from collections.abc import Mapping
from functools import lru_cache
from random import SystemRandom
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from casino.base.amounts import percent
from casino.coach.advice import Coach
from casino.coach.situations import Situation
from casino.coach.store import coach_for, wait_for
from casino.coach.trainer import answers
from casino.coach.trainer.chart_words import worded
from casino.coach.trainer.charts import Chart, draw_up
from casino.coach.trainer.choices import Choice, MyMistakes, RuleSets, read_choice
from casino.coach.trainer.drills import Drill, drills_for, next_hand, next_mistake
from casino.coach.trainer.progress import (
    Progress,
    keep_progress,
    read_progress,
    read_question,
    write_question,
)
from casino.rules.moves import Move
from casino.rules.options import Rules

_random = SystemRandom()


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def trainer(request: HttpRequest, rule_sets: RuleSets, my_mistakes: MyMistakes) -> HttpResponse:
    choice = read_choice(request, rule_sets)
    posted = request.method == "POST"
    progress = Progress() if "reset" in request.POST else read_progress(request)
    given = request.POST if posted else request.GET
    question = given.get("question", "")
    situation, move = _read_answer(question, given.get("move", ""), choice)
    address = f"{request.path}?{choice.query}"
    if situation and move:
        address += "&" + urlencode({"question": question, "move": move})
    mistakes = my_mistakes(request) if posted or choice.drill is Drill.MISTAKES else {}
    situation = situation or _ask(choice, progress, mistakes)
    coach = coach_for(situation.rules if situation else choice.rule_set.rules)

    answer = answers.judge(coach, situation, move) if coach and situation and move else None
    if posted and situation and answer:
        progress.count(question, situation, answer.right, mistakes.get(situation))
    if posted and not _is_partial(request) and not choice.complaints:
        response: HttpResponse = redirect(f"{address}#coach")
    else:
        context = _exercise(choice, progress, coach, situation)
        context |= {"answer": answer, "address": address, "had_mistakes": bool(mistakes)}
        response = _render(request, "trainer", context)
    if posted:
        keep_progress(response, progress)
    return response


@never_cache
@require_safe
def chart(request: HttpRequest, rule_sets: RuleSets) -> HttpResponse:
    choice = read_choice(request, rule_sets)
    context: dict[str, Any] = {"choice": choice, "address": f"{request.path}?{choice.query}"}
    if coach := coach_for(choice.rule_set.rules):
        context |= {"edge": percent(coach.house_edge, 2), **worded(_chart_for(coach.rules))}
    return _render(request, "chart", context | {"calculating": coach is None})


@lru_cache(maxsize=16)
def _chart_for(rules: Rules) -> Chart:
    return draw_up(wait_for(rules))


def _read_answer(question: str, move: str, choice: Choice) -> tuple[Situation | None, Move | None]:
    if not question and not move:
        return None, None
    situation = read_question(question)
    if situation is None:
        choice.complaints.append(gettext("That hand was not dealt here, so here is a new one."))
        return None, None
    played = next((each for each in situation.moves if each == move.strip().lower()), None)
    if played is None:
        choice.complaints.append(gettext("That move is not open to this hand."))
    return situation, played


def _ask(choice: Choice, progress: Progress, mistakes: Mapping[Situation, int]) -> Situation | None:
    """None while calculating, or if there is no mistake to replay."""
    rules = choice.rule_set.rules
    missed, last = progress.missed(rules), progress.last(rules)
    if choice.drill is Drill.MISTAKES:
        return next_mistake(progress.unmended(mistakes), last, _random)
    coach = coach_for(rules)
    return next_hand(coach, choice.drill, missed, last, _random) if coach else None


def _exercise(
    choice: Choice, progress: Progress, coach: Coach | None, situation: Situation | None
) -> dict[str, Any]:
    context = {
        "choice": choice,
        "drills": [(drill, answers.DRILLS[drill]) for drill in drills_for(choice.rule_set.rules)],
        "progress": progress,
        "accuracy": percent(progress.right / progress.answered) if progress.answered else "–",
        "calculating": (coach is None) if situation else (choice.drill is not Drill.MISTAKES),
    }
    if coach is None or situation is None:
        return context
    return context | {
        "situation": situation,
        "rules_title": choice.title_of(situation.rules),
        "edge": percent(coach.house_edge, 2),
        "total": answers.total_text(situation),
        "buttons": answers.buttons(situation),
        "question": write_question(situation, progress.answered),
    }


def _is_partial(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def _render(request: HttpRequest, page: str, context: dict[str, Any]) -> HttpResponse:
    partial = _is_partial(request)
    template = f"coach/{page}_body.html" if partial else f"coach/{page}.html"
    return render(request, template, context | {"partial": partial})
