"""The exact calculation behind the coach. Only this package uses NumPy.

The peek is handled by *weighting*. The hole card is as random after the player's draws as before
them, so it is dealt last, and rounds in which it makes a blackjack count as nothing. A weighted
value divided by its hand's weight, the chance of no blackjack, is the value given the peek.
"""

import os

# The matrices are small: further threads gain little, and spin on cores that others need.
for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
