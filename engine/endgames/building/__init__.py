"""Building the databases by retrograde analysis."""

from crownhead.endgames.building.builder import Build
from crownhead.endgames.building.plan import Estimate

__all__ = ["Build", "Estimate"]
