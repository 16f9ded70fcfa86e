"""The trainer and the strategy chart."""
