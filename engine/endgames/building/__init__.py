"""Building the databases by retrograde analysis."""

from crownhead.endgames.building.builder import Build
from crownhead.endgames.building.plan import Estimate
from crownhead.endgames.building.solving import measure_stretches

__all__ = ["Build", "Estimate", "measure_stretches"]
