from django.contrib import admin
from django.urls import include, path

from casino.coach.trainer.views import chart, trainer
from casino.server import errors
from tables.grading.statistics import recent_mistakes
from tables.views.rules import rule_sets

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("", include("tables.urls")),
    path("admin/", admin.site.urls),
    path("language/setlang/", errors.set_language, name="set_language"),
    # The coach may not import the tables, so it is handed what it needs of them.
    path("trainer/", trainer, {"rule_sets": rule_sets, "my_mistakes": recent_mistakes}, "trainer"),
    path("trainer/chart/", chart, {"rule_sets": rule_sets}, "chart"),
]
