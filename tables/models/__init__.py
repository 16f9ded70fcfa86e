from tables.models.rounds import Bet, LiveSeed, Round
from tables.models.rule_sets import RuleSet
from tables.models.tables import Room, Seat, Table

__all__ = ["Bet", "LiveSeed", "Room", "Round", "RuleSet", "Seat", "Table"]
