"""The page and its server. The page edits a game; the server knows the rules, and keeps it."""
