"""The search that every game includes. contract.pxd says what a game must supply."""
