"""Connect-4. Each module is written once and compiled over narrow.pxi and over wide.pxi."""
