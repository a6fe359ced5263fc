"""`crownhead analyse`: running an analysis on many cores, resuming it, and writing it out."""
