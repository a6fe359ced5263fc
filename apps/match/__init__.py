"""Tournaments between engines: the referee, the schedule, the statistics and the reports."""
