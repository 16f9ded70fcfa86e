"""Finished rounds, as players and watchers look them up."""
