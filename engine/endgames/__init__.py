"""Endgame databases: perfect play in checkers with few pieces."""

from crownhead.endgames.advice import Advice, Verdict
from crownhead.endgames.database import Endgames
from crownhead.endgames.worth import Probe, Worth

__all__ = ["Advice", "Endgames", "Probe", "Verdict", "Worth"]
