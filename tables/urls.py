from django.urls import path

from tables.views import table

urlpatterns = [
    path("tables/<slug:slug>/", table.table, name="table"),
    path("tables/<slug:slug>/act/", table.act, name="act"),
]
