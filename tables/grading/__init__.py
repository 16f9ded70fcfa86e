"""The coach's grade for every decision, and the totals that statistics are read from."""
