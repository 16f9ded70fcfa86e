from django.contrib import admin
from django.urls import include, path

from casino.coach.trainer.views import chart, trainer
from tables.grading.statistics import recent_mistakes
from tables.views.rules import rule_sets

urlpatterns = [
    path("", include("tables.urls")),
    path("admin/", admin.site.urls),
    path("language/", include("django.conf.urls.i18n")),
    # The coach may not import the tables, so it is handed what it needs of them.
    path("trainer/", trainer, {"rule_sets": rule_sets, "my_mistakes": recent_mistakes}, "trainer"),
    path("trainer/chart/", chart, {"rule_sets": rule_sets}, "chart"),
]
