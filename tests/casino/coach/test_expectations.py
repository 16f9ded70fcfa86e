"""The distribution of a round's results, and of a balance, against rounds that are played."""

import math
from collections import Counter
from functools import cache
from itertools import islice

import pytest

from casino.coach import visitors
from casino.coach.analyser.bankroll import forecast
from casino.coach.analyser.results import round_results
from casino.coach.simulation import play_rounds
from casino.rules.options import Rules
from tests.casino.coach.ready import analysed
from tests.casino.coach.test_analyser import REDOUBLING, STRICT
from tests.pages import page, table_rows, texts

ROUNDS = 60_000


@cache
def results(rules):
    return round_results(analysed(rules))


@cache
def simulated():
    """As `casino simulate --rounds 60000 --seed 1` plays them."""
    return [net / 100 for net in play_rounds(analysed(Rules()), ROUNDS, "1")]


def within_chance(count, trials, chance):
    return abs(count - trials * chance) < 4 * math.sqrt(trials * chance * (1 - chance)) + 1


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), REDOUBLING, STRICT])
def test_the_results_add_up_to_the_house_edge(rules):
    assert sum(results(rules).values()) == pytest.approx(1)
    mean = sum(profit * chance for profit, chance in results(rules).items())
    assert mean == pytest.approx(-analysed(rules).house_edge, abs=3e-5)


@pytest.mark.slow
def test_each_result_comes_as_often_as_in_play():
    counts = Counter(simulated())
    assert counts.keys() <= results(Rules()).keys()
    for profit, chance in results(Rules()).items():
        assert within_chance(counts[profit], ROUNDS, chance), profit


@pytest.mark.slow
def test_sessions_go_broke_and_end_ahead_as_often_as_in_play():
    played, ends = iter(simulated()), []
    for _ in range(ROUNDS // 30):
        balance = 5
        for net in islice(played, 30):
            balance = max(0, balance + net) if balance >= 1 else balance
        ends.append(balance)
    found = forecast(list(results(Rules()).items()), 5, 30)
    _, broke, spread = found["checkpoints"][-1]
    assert within_chance(sum(end < 1 for end in ends), len(ends), broke)
    assert within_chance(sum(end > 5 for end in ends), len(ends), found["ahead"])
    assert spread[3] == pytest.approx(sorted(ends)[len(ends) * 3 // 4], abs=0.5)


def test_a_coin_is_forecast_exactly():
    found = forecast([(-1, 0.5), (1, 0.5)], 2.25, 4)
    assert [broke for _, broke, _ in found["checkpoints"]] == [0, 0, 0.25, 0.25, 0.375]
    assert (found["mean"], found["ahead"]) == (2.25, 5 / 16)
    assert forecast([(-2, 1)], 1, 100)["checkpoints"][-1] == [100, 1, [0] * 5]


@pytest.fixture
def coin(study):
    visitors.results.results[Rules()] = ((-1, 0.5), (1, 0.5))


def test_the_page_waits_and_then_plots_with_a_table(client, coin):
    address = "/expect/?chips=20,00&stake=+10&rounds=4"
    assert "Calculating" in page(client, address).text
    visitors.work_off()
    found = page(client, address)
    assert texts(found, ".stats dd") == ["37.5%", "31.2%", "0"]
    assert table_rows(found, "details tbody tr")[-1] == "4 0 0 20 40 60 37.5%"
    assert found.select(".plot path.band")
    assert "No way of staking beats the edge." in found.text

    # The same forecast, drawn for other chips and in another language.
    tenfold = page(client, "/expect/?chips=200&stake=100&rounds=4")
    assert table_rows(tenfold, "details tbody tr")[-1] == "4 0 0 200 400 600 37.5%"
    assert "37,5" in client.get(address, headers={"Accept-Language": "da"}).text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("rounds=10.001", "from 1 to 10,000"),
        ("rounds=2,5", "whole number"),
        ("stake=2000", "no more than you start with"),
        ("stake=0", "more than nothing"),
        ("chips=-5", "more than nothing"),
        ("chips=many", "as a number"),
    ],
)
def test_a_session_that_cannot_be_played_names_the_cause(client, coin, query, cause):
    assert cause in page(client, f"/expect/?{query}").select_one(".errorlist").text
    assert not visitors._waiting
