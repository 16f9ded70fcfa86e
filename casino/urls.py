from django.contrib import admin
from django.urls import include, path

from casino.coach.urls import trainer_urls
from tables.grading.mistakes import recent_mistakes
from tables.views.rules import rule_sets

urlpatterns = [
    path("", include("tables.urls")),
    path("admin/", admin.site.urls),
    path("language/", include("django.conf.urls.i18n")),
    *trainer_urls(rule_sets, recent_mistakes),
]
