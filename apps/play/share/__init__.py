"""A game between two people on two computers, which the host's server referees."""
