"""Building the databases by retrograde analysis."""

from crownhead.endgames.building.builder import Build, Crew
from crownhead.endgames.building.costs import Estimate

__all__ = ["Build", "Crew", "Estimate"]
