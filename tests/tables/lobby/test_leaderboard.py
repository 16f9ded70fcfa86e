from datetime import UTC, datetime, timedelta

from casino.players.models import Player
from casino.players.visits import week_of
from tables.lobby import leaderboard
from tables.lobby.leaderboard import standings

WIN, LOSS = "KS 9H QD 9C", "KS 9H 7D KC"


def test_a_week_starts_on_monday_at_midnight_utc():
    monday = datetime(2026, 3, 2, tzinfo=UTC)
    assert week_of(monday) == week_of(monday + timedelta(days=7, seconds=-1)) == monday.date()


def test_fifty_rounds_qualify(visitor, stack, clock, client):
    ann = visitor().sit()
    fields = {"username": "Ann", "new_password": "tall-gold-9", "repeated_password": "tall-gold-9"}
    ann.client.post("/account/", {"change": "keep", **fields})
    for played in range(50):
        if played == 49:
            assert "49 of the 50 rounds" in ann.client.get("/leaderboard/").text
            assert standings(week_of(clock.now)) == ()
        stack(WIN)
        ann.bet().do("stand")
    assert "+500" in client.get("/leaderboard/").text
    assert standings(week_of(clock.now) + timedelta(days=7)) == ()


def test_accounts_are_ranked_by_net_winnings_alone(visitor, stack, clock, monkeypatch):
    monkeypatch.setattr(leaderboard, "ROUNDS_TO_QUALIFY", 2)
    results = {"Ann": [LOSS, LOSS], "Bob": [WIN, WIN], "Cy": [WIN, WIN], "": [WIN] * 3, "Di": [WIN]}
    for name, rounds in results.items():
        player = visitor().sit().hold(0)
        assert player.post(refill=1) == ""
        for cards in rounds:
            stack(cards)
            player.bet().do("stand")
        player.do("leave")
        if name:
            Player.objects.filter(pk=player.player.pk).update(username=name, password="hash")
    ranked = [(each.rank, each.name, each.net) for each in standings(week_of(clock.now))]
    assert ranked == [(1, "Bob", 2000), (1, "Cy", 2000), (3, "Ann", -2000)]
