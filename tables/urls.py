from django.urls import path

from tables.views import account, leaderboard, lobby, rules, table

urlpatterns = [
    path("tables/<slug:slug>/act/", table.act, name="act"),
    path("tables/<slug:slug>/", table.table, name="table"),
    path("tables/<slug:slug>/rules/", rules.table_rules, name="table_rules"),
    path("", lobby.lobby, name="lobby"),
    path("private/", lobby.private_table, name="private_table"),
    path("rules/", rules.rules, name="rules"),
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("account/", account.account, name="account"),
    path("account/sign-in/", account.sign_in, name="sign_in"),
    path("account/sign-out/", account.sign_out, name="sign_out"),
]
