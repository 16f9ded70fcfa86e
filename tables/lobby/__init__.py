"""The list of public tables, private tables, and the leaderboard."""
