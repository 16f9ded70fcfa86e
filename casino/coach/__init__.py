"""Exact values of moves, the house edge and the trainer."""
