"""The trainer's routes. The wiring supplies what the coach may not import."""

from django.urls import URLPattern, path

from casino.coach.trainer import views
from casino.coach.trainer.choices import MyMistakes, RuleSets


def trainer_urls(rule_sets: RuleSets, my_mistakes: MyMistakes) -> list[URLPattern]:
    sources = {"rule_sets": rule_sets, "my_mistakes": my_mistakes}
    return [
        path("trainer/", views.trainer, sources, name="trainer"),
        path("trainer/chart/", views.chart, {"rule_sets": rule_sets}, name="chart"),
    ]
