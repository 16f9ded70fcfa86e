from django.urls import path

from tables.grading.statistics import statistics
from tables.history import exports, lists, rounds

urlpatterns = [
    path("rounds/<uuid:round_id>/", rounds.round_page, name="round"),
    path("rounds/<uuid:round_id>.json", rounds.round_record, name="round_record"),
    path("tables/<slug:slug>/rounds/", lists.table_rounds, name="table_rounds"),
    path("history/", lists.my_rounds, name="history"),
    path("history.csv", exports.my_rounds_csv, name="history_csv"),
    path("statement/", lists.statement, name="statement"),
    path("statement.csv", exports.statement_csv, name="statement_csv"),
    path("statistics/", statistics, name="statistics"),
]
