"""The weighted chance that a hit or a double ends in a win, or in a loss, with best play after."""

import numpy as np

from casino.coach.analyser.dealer import Floats
from casino.coach.analyser.plays import Plays


def drawing_chances(plays: Plays, sign: int) -> Floats:
    """Of a profit with this sign, after a hit and then after each double. A rescue is a loss."""
    profits, lost = plays.profits, float(sign < 0)
    stand = plays.expect((np.sign(profits.stand) == sign).astype(np.float64))
    ended = plays.expect((np.sign(profits.stand_doubled) == sign).astype(np.float64))
    rescued = np.append(profits.may_rescue, False)[:, None]
    rescued = rescued & (profits.rescue * plays.weight > plays.stand_doubled)
    ended = np.where(rescued, lost * plays.weight, ended)

    # As in `Plays`: for a hand that arrives at each holding by a hit, or by each double.
    arrived = [stand.copy(), *(ended.copy() for _ in plays.doubles)]
    drawn = np.zeros((len(arrived), *stand.shape))
    for rows in plays.order:
        next_card = plays.over_next_card(rows)
        for move, chances in enumerate(arrived):
            drawn[move, rows] = next_card(chances) + lost * plays.bust[rows]
        for had in range(1, len(plays.doubles)):
            again = plays.doubled_to[had - 1][rows] == plays.doubles[had, rows]
            arrived[had][rows] = np.where(again, drawn[had + 1, rows], arrived[had][rows])
        best = plays.hit_to[rows]
        taken = [best == plays.stand[rows], best == plays.hit[rows]]
        arrived[0][rows] = np.select(taken, [stand[rows], drawn[0, rows]], drawn[1, rows])
    return drawn
