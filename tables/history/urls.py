from django.urls import path

from tables.history import rounds

urlpatterns = [
    path("rounds/<uuid:round_id>/", rounds.round_page, name="round"),
    path("rounds/<uuid:round_id>.json", rounds.round_record, name="round_record"),
]
