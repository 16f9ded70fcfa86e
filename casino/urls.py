from django.contrib import admin
from django.urls import include, path

from casino.coach.urls import trainer_urls
from tables.grading.mistakes import recent_mistakes
from tables.rule_sets import rule_sets

urlpatterns = [
    path("", include("tables.urls")),
    path("admin/", admin.site.urls),
    path("language/", include("django.conf.urls.i18n")),
    *trainer_urls(rule_sets, recent_mistakes),
    path("", include("tables.history.urls")),
]
