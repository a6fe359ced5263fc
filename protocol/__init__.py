"""Text in, text out: the dialects that GUIs and scripts speak to the engine."""
