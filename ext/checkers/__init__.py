"""Rules, evaluation and endgames of English checkers."""
