"""Where a balance goes over many rounds of one stake: every path is counted, and none sampled."""

from typing import Any

import numpy as np

PERCENTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_CHECKPOINTS = 50
_NEGLIGIBLE = 1e-15


def forecast(results: list[tuple[float, float]], stakes: float, rounds: int) -> dict[str, Any]:
    """From a balance of so many `stakes`, until the rounds are over or less than one is left.

    Balances in the answer are in stakes too. A loss is never more than the balance.
    """
    # Every profit is a whole number of half stakes, so those are what is counted.
    start, spare = int(2 * stakes), stakes % 0.5
    worst = round(2 * min(profit for profit, _ in results))
    moves = np.zeros(round(2 * max(profit for profit, _ in results)) - worst + 1)
    for profit, chance in results:
        moves[round(2 * profit) - worst] += chance
    moves /= moves.sum()

    # The chances of each balance from `lowest` up; and of having stopped with nothing, or a half.
    playing, lowest, broke = np.ones(1), start, np.zeros(2)
    wanted = {rounds * n // _CHECKPOINTS for n in range(_CHECKPOINTS + 1)}
    checkpoints = []
    for played in range(rounds + 1):
        if played and playing.size:
            playing, lowest = np.convolve(playing, moves), lowest + worst
            stopped = playing[: max(0, 2 - lowest)]
            np.add.at(broke, np.maximum(0, lowest + np.arange(len(stopped))), stopped)
            kept = len(stopped) + np.flatnonzero(playing[len(stopped) :] > _NEGLIGIBLE)
            first, last = (int(kept[0]), int(kept[-1]) + 1) if kept.size else (0, 0)
            playing, lowest = playing[first:last], lowest + first
        if played in wanted:
            halves = np.concatenate([[0, 1], lowest + np.arange(len(playing))])
            chances = np.concatenate([broke, playing])
            balances = halves / 2 + spare
            spread = balances[np.searchsorted(chances.cumsum(), PERCENTILES)]
            checkpoints.append([played, float(broke.sum()), spread.tolist()])
    return {
        "percentiles": PERCENTILES,
        "checkpoints": checkpoints,
        "ahead": float(chances[halves > start].sum()),
        "mean": float(chances @ balances),
    }
